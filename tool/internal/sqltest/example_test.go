package sqltest

import (
	"context"
	"database/sql"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/sqlstore"
)

func Example() {
	ctx := context.Background()
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // each connection to :memory: is a database of its own
	tools := newTransactionalTools(func(ctx context.Context, _ testtool.Args) (any, error) {
		_, err := sqlstore.TxFrom(ctx).ExecContext(ctx, "CREATE TABLE created_once (id TEXT)")
		return "created", err
	})

	store := sqlstore.New(db, sqlstore.SQLite)
	if err := store.Migrate(ctx); err != nil {
		log.Fatal(err)
	}
	reg, err := tool.NewRegistry(tools, tool.WithStore(store))
	if err != nil {
		log.Fatal(err)
	}
	for range 2 {
		result := reg.Turn(caller).Call(ctx, testtool.Refund("a", "key"))
		fmt.Println(result.Code, result.Replayed)
	}
	// Output:
	// ok false
	// ok true
}
