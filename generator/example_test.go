package generator_test

import (
	"fmt"
	"log"
	"path/filepath"

	"github.com/toolgen/toolgen/generator"
)

func Example() {
	result, err := generator.Load(generator.Config{Dir: "testdata/greeter"})
	if err != nil {
		log.Fatal(err)
	}
	changes, err := result.Plan() // generator.Apply would write them
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range changes {
		fmt.Println(filepath.Base(change.Path))
	}
	// Unordered output:
	// tools_gen.go
	// tools_schema_gen.go
	// tools_dialects_gen.go
	// tools_decode_gen.go
	// tools_gen_test.go
	// tools.json
}
