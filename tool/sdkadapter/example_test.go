package sdkadapter_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
	"github.com/toolgen/toolgen/tool/sdkadapter"
)

// With Hold, all tools are sent and only the offered ones are allowed.
func ExampleSelectTools() {
	turn := newTurn(3) // the tools t0, t1 and t2
	selection, err := sdkadapter.SelectTools(context.Background(), turn, tool.OpenAI, glue.Offer{Tools: []string{"t1"}, Hold: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(selection.Definitions), "sent; allowed:", selection.Allowed)
	// Output: 3 sent; allowed: [t1]
}
