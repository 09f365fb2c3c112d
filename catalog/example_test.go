package catalog_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/toolgen/toolgen/catalog"
)

func ExampleParse() {
	reply := `{"jsonrpc": "2.0", "id": 1, "result": {"tools": [{
		"name": "get_forecast",
		"description": "Gives tomorrow's weather.",
		"inputSchema": {"type": "object", "properties": {"city": {"type": "string"}}},
		"annotations": {"readOnlyHint": true}
	}]}}`
	file, err := catalog.Parse("reply.json", strings.NewReader(reply))
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range file.Tools {
		fmt.Println(t.Name, t.Effect(), t.Input.At("/properties/city"))
	}
	// Output: get_forecast readonly {"type":"string"}
}

func ExampleParseValue() {
	input, err := catalog.ParseValue(`{"type": "object", "required": ["city"]}`)
	if err != nil {
		log.Fatal(err)
	}
	tool := catalog.Tool{Name: "get_forecast", Input: input}
	fmt.Println(tool.Input.Get("required").Is(catalog.KindArray), tool.Input)
	// Output: true {"type":"object","required":["city"]}
}
