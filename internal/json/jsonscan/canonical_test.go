package jsonscan

import (
	"strings"
	"testing"
)

// Stored digests depend on these exact bytes.
func TestCanonical(t *testing.T) {
	for text, expected := range map[string]string{
		` { "b" : [ ] , "a" : { } } `:                           `{"a":{},"b":[]}`,
		`{"\u0062":{"z":1,"y":[{"d":0,"c":0}]},"a\n":2,"a":3}`:  `{"a":3,"a\n":2,"b":{"y":[{"c":0,"d":0}],"z":1}}`,
		`[-0, 0.0, 5.0, 1e2, -1.50, 12E-1, true, false, null]`:  `[0,0,5,100,-1.5,1.2,true,false,null]`,
		`[1000000000000000000000, 1e21, 100000000000000000000]`: `[1e21,1e21,100000000000000000000]`,
		`"\u00e9\/\ud83d\ude42\u0000"`:                          `"é/🙂\u0000"`,
	} {
		if got := Canonical(text); got != expected {
			t.Errorf("%s: got %s, expected %s", text, got, expected)
		}
	}
}

func TestCanonicalAllocatesNothingForEachValue(t *testing.T) {
	text := `{"b":[` + strings.Repeat(`{"y":1,"x":"a"},`, 10_000) + `1],"a":1}`
	if n := testing.AllocsPerRun(1, func() { Canonical(text) }); n > 10 {
		t.Errorf("%v allocations", n)
	}
}
