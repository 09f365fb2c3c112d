package load_test

import (
	"fmt"
	"log"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/internal/diag"
)

func Example() {
	var diags diag.List
	program, err := load.List(load.Config{Dir: "../../testdata/greeter", Patterns: []string{"."}}, &diags)
	if err != nil {
		log.Fatal(err)
	}
	if err := program.Read(program.Roots); err != nil {
		log.Fatal(err)
	}
	greeter := program.Roots[0]
	handler := greeter.Info.Defs[greeter.Handlers[0].Name]
	fmt.Println(handler.Name(), program.Comment(handler).Directives[0].Name)
	// Output: Greet readonly
}
