package diag_test

import (
	"fmt"
	"go/token"

	"github.com/toolgen/toolgen/internal/diag"
)

func ExampleList() {
	var diags diag.List
	diags.Errorf(token.Position{Filename: "tools.go", Line: 9, Column: 1}, "%s has no effect; add one", "Refund")
	diags.Warnf(token.Position{Filename: "tools.go", Line: 4, Column: 2}, "this tag is not read")
	fmt.Println(diags.Sorted())
	// Output:
	// tools.go:4:2: warning: this tag is not read
	// tools.go:9:1: Refund has no effect; add one
}
