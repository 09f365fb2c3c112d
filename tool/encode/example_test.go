package encode_test

import (
	"fmt"
	"time"

	"github.com/toolgen/toolgen/tool/encode"
)

// This is what toolgen writes for a struct.
func Example() {
	var tags []string
	wait := 45 * time.Second

	var e encode.Encoder
	e.Reset(1 << 20)
	object := e.Open()
	encode.List(e.Field("tags"), &tags, encode.String)
	encode.Duration(e.Field("wait"), &wait)
	e.Close(object)
	fmt.Println(string(e.Bytes()), e.Err())
	// Output: {"tags":[],"wait":"45s"} <nil>
}
