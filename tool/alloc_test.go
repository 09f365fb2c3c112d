//go:build !race

package tool_test

import (
	"context"
	"testing"

	"github.com/toolgen/toolgen/tool"
)

// The race detector empties pools at random, so these counts hold only without it.
func TestAllocations(t *testing.T) {
	listed := tool.WithAllowList(map[string][]string{"acme": {"get_invoice"}})
	for _, test := range []struct {
		name           string
		reg            *tool.Registry
		code           tool.Code
		maxAllocations float64
	}{
		// The turn, the envelope and the arguments, whose address Validate takes.
		{"a read", newEchoRegistry(t), tool.OK, 3},
		{"a read under an allow-list", newEchoRegistry(t, listed), tool.OK, 3},
		{"a rejected read", newEchoRegistry(t, tool.WithAllowList(nil)), tool.AuthFailed, 5},
	} {
		ctx, cancelContext := context.WithCancel(context.Background())
		call := newRawCall("get_invoice", smallArgs)
		var result tool.Result
		if got := testing.AllocsPerRun(200, func() { result = test.reg.Turn(defaultCaller).Call(ctx, call) }); got > test.maxAllocations || result.Code != test.code {
			t.Errorf("%s took %v allocations, expected at most %v; it gave %s", test.name, got, test.maxAllocations, result.JSON)
		}
		cancelContext()
	}
}
