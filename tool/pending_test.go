package tool_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

func TestTurnThatFoundAWriteRunningNeedsItsResultBeforeANewKey(t *testing.T) {
	for _, test := range []struct {
		name                      string
		handlerErr                error
		keysDuring, keysAfter     []string
		expected, expectedRunList string
	}{
		{"same key", nil, []string{"k"}, []string{"new", "old", "new", "k", "new"}, "conflict+retry conflict replayed conflict replayed ok", "a"},
		{"other key", nil, []string{"new"}, []string{"new", "third", "k", "new"}, "conflict conflict conflict replayed ok", "a"},
		{"declared error", &tool.Error{Code: tool.NotFound}, []string{"k", "new"}, []string{"new", "k", "new"}, "conflict+retry conflict conflict ok ok", "a a"},
		{"unknown outcome", errHandler, []string{"k"}, []string{"new"}, "conflict+retry conflict", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				store, released := tool.NewMemoryStore(), make(chan struct{})
				first, second := newHarnessWithStore(t, store), newHarnessWithStore(t, store)
				expectResults(t, "ok", first.sendCall(newRefundCall("a", "old")))
				first.setHandler(func(context.Context, testtool.Args) (any, error) {
					<-released
					return 1, test.handlerErr
				})
				go first.sendCall(newRefundCall("a", "k"))
				synctest.Wait()
				turn := second.Turn(defaultCaller)
				var results []tool.Result
				for _, key := range test.keysDuring {
					results = append(results, turn.Call(t.Context(), newRefundCall("a", key)))
				}
				close(released)
				synctest.Wait()
				for _, key := range test.keysAfter {
					results = append(results, turn.Call(t.Context(), newRefundCall("a", key)))
				}
				expectResults(t, test.expected, results...)
				second.expectRuns(test.expectedRunList)
				if test.expectedRunList == "" {
					second.approveResult(results[len(results)-1])
					expectResults(t, "ok", turn.Call(t.Context(), newRefundCall("a", "new")))
				}
			})
		})
	}
}
