package decode_test

import (
	"fmt"

	"github.com/toolgen/toolgen/tool/decode"
)

// This is what toolgen writes for a struct.
func Example() {
	fields := decode.NewFieldSet([]decode.Field{{Name: "email", Required: true}, {Name: "limit", Default: "20"}})
	var email string
	var limit int

	var d decode.Decoder
	d.Reset([]byte(`{"limit":"500"}`), decode.Options{MaxDepth: 64, MaxProblems: 20})
	for key := range d.Object(fields) {
		switch key {
		case "email":
			decode.String(&d, &email)
		case "limit":
			decode.Int(&d, &limit)
			decode.Maximum(&d, limit, 100)
		}
	}
	for _, problem := range d.Finish() {
		fmt.Println(problem.Path, problem.Text)
	}
	// Output:
	// /limit must be at most 100, not 500
	// /email is required
}
