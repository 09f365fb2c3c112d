package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestVersionNamesTheCodeThatWasBuilt(t *testing.T) {
	for expected, module := range map[string]debug.Module{
		"v1.2.3":                  {Version: "v1.2.3"},
		"(devel) from ../toolgen": {Version: "v1.2.3", Replace: &debug.Module{Path: "../toolgen", Version: "(devel)"}},
	} {
		if got := moduleVersion(module); got != expected {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
	var out strings.Builder
	if code := runCommand([]string{"version", "./..."}, &out, &out); code != 2 {
		t.Errorf("with an argument: exit %d, %s", code, &out)
	}
}
