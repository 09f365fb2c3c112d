package decode_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/tool/decode"
)

var nodeFields = decode.NewFieldSet([]decode.Field{{Name: "kind"}, {Name: "nodes", Grouped: true}, {Name: "numbers", Grouped: true}})

// readNode reads a recursive type with each rule that inspects a whole value.
func readNode(d *decode.Decoder, _ *struct{}) {
	if d.Variant("kind", "node") == "" {
		return
	}
	for key := range d.Object(nodeFields) {
		switch key {
		case "kind":
			d.Tag("node")
		case "nodes":
			decode.List(d, new([]struct{}), readNode)
			d.UniqueItems()
		case "numbers":
			decode.List(d, new([]int), decode.Int)
		}
	}
	d.RequireOneGroup([]string{"nodes"}, []string{"numbers"})
}

func nodeProblems(text string) []decode.Problem {
	var d decode.Decoder
	d.Reset([]byte(text), options)
	readNode(&d, nil)
	return d.Finish()
}

func buildNested(depth int, inner string) string {
	return strings.Repeat(`{"nodes":[{"numbers":[],"kind":"node"},`, depth) + inner + strings.Repeat(`],"kind":"node"}`, depth)
}

var largeNode = `{"numbers":[` + strings.Repeat("1,", 50_000) + `1],"kind":"node"}`

func TestDepthDoesNotMultiplyMemory(t *testing.T) {
	allocated := func(text string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if problems := nodeProblems(text); problems != nil {
			t.Fatal(problems)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if flat, deep := allocated(buildNested(1, largeNode)), allocated(buildNested(30, largeNode)); deep > 2*flat {
		t.Errorf("30 levels take %d bytes, and one takes %d", deep, flat)
	}
}

func TestRulesHoldAtDepth(t *testing.T) {
	respelled := strings.NewReplacer("1,", ` "1" , `, `"kind":"node"`, `"nodes":null,"kind":"NODE"`).Replace(largeNode)
	for inner, expected := range map[string]string{
		largeNode + "," + respelled:                 "must not repeat an item, but items 1 and 2 are the same",
		largeNode + `,{"nodes":null,"kind":"node"}`: "must have exactly one of: nodes; numbers",
		largeNode + `,{"nodes":[]}`:                 "is required, and must be one of: node",
	} {
		if got := nodeProblems(buildNested(5, inner)); len(got) != 1 || got[0].Text != expected {
			t.Errorf("got %+v, expected %q", got, expected)
		}
	}
}
