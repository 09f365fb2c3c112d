package frameworks

import (
	"context"
	"testing"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

// A handler that runs an agent must not wait for a lock that its own call holds.
func TestHandlerRunsNestedAgent(t *testing.T) {
	for loop, converse := range loops {
		t.Run(loop, func(t *testing.T) {
			innerLedger, innerRegistry := newLedgerRegistry(t)
			ledger, registry := newLedgerRegistry(t, tool.WithInterceptor(func(ctx context.Context, _ tool.Invocation, next func(context.Context) tool.Result) error {
				if _, err := converse(ctx, innerRegistry, numberCalls(newPostCalls(9))); err != nil {
					return err
				}
				next(ctx)
				return nil
			}))
			request, err := converse(glue.WithCaller(t.Context(), testCaller), registry, numberCalls(append(newPostCalls(1), newCall("get_entry", `{"index":0}`))))
			requireNoError(t, err)
			expectCodes(t, request, "ok ok")
			expectAmounts(t, ledger, 1)
			expectAmounts(t, innerLedger, 9) // the second run replays its key
		})
	}
}
