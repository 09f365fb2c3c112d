package emit_test

import (
	"fmt"
	"log"

	"github.com/toolgen/toolgen/generator/internal/emit"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/diag"
)

// A package with no tools of its own can still ask for glue.
func ExampleFiles() {
	files, err := emit.Files(&emit.Package{Package: &model.Package{}, Name: "server", SDKs: []string{"mcp"}}, new(diag.List))
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range files {
		fmt.Println(file.Name)
	}
	// Output:
	// tools_mcp_gen.go
	// tools_mcp_gen_test.go
}
