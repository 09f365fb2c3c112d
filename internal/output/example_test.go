package output_test

import (
	"fmt"

	"github.com/toolgen/toolgen/internal/output"
)

func ExampleIsGenerated() {
	fmt.Println(output.IsGenerated("tools_gen.go", []byte("<<<<<<< ours\n"+output.Header+"\n\npackage billing\n")))
	fmt.Println(output.IsGenerated("tools_gen.go", []byte("package billing\n")))
	// Output:
	// true
	// false
}
