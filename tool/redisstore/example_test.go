package redisstore_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/redisstore"
)

// A retry that reaches another replica gets the stored result.
func Example() {
	server, err := miniredis.Run()
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	for _, replica := range []string{"first", "second"} {
		// In a service these come from the generated Tools function.
		tools := testtool.All(func(context.Context, testtool.Args) (any, error) { return "refunded by the " + replica, nil })

		client := redis.NewClient(&redis.Options{Addr: server.Addr()})
		defer client.Close()
		reg, err := tool.NewRegistry(tools, tool.WithStore(redisstore.New(client)))
		if err != nil {
			log.Fatal(err)
		}

		result := reg.Turn(tool.Caller{Tenant: "acme", User: "u1"}).Call(context.Background(),
			tool.Call{Name: "refund_invoice", Args: []byte(`{"id":"in_7","idempotency_key":"k1"}`)})
		var envelope struct{ Data string }
		if err := json.Unmarshal(result.JSON, &envelope); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s (replayed: %t)\n", envelope.Data, result.Replayed)
	}
	// Output:
	// refunded by the first (replayed: false)
	// refunded by the first (replayed: true)
}
