package lint_test

import (
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/lint"
)

func ExampleCheck() {
	file, err := catalog.Parse("tools.json", strings.NewReader(`[{
		"name": "refund_order",
		"description": "Gives money back.",
		"inputSchema": {"properties": {"amount": {"type": "integer", "description": "How much."}}}
	}]`))
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range lint.Check(file.Tools, time.Now()) {
		fmt.Println(finding)
	}
	// Output:
	// tools.json:1:2: refund_order /amount: does not name its unit; put it in the name, as in amount_cents, or in the description (unit)
}
