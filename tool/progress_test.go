package tool_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

func TestProgressReachesCallbackUntilCallReturns(t *testing.T) {
	r := newHarness(t)
	handlerContexts := make(chan context.Context, 3)
	r.setHandler(func(ctx context.Context, args testtool.Args) (any, error) {
		tool.ReportProgress(ctx, tool.Progress{Done: 1, Total: 2, Message: args.ID})
		handlerContexts <- ctx
		return nil, nil
	})
	var reports []string // needs no lock, because the callback is serialized
	ctx := tool.ContextWithProgress(t.Context(), func(call tool.Call, progress tool.Progress) {
		reports = append(reports, fmt.Sprint(call.ID, " ", call.Name, " ", progress))
	})
	calls := []tool.Call{newLookupCall("a"), newLookupCall("b"), newRefundCall("c", "k")}
	for i := range calls {
		calls[i].ID = fmt.Sprint(i)
	}
	r.Turn(defaultCaller).Run(ctx, calls)
	for range calls {
		tool.ReportProgress(<-handlerContexts, tool.Progress{Message: "late"})
	}
	slices.Sort(reports)
	if expected := []string{"0 get_invoice {1 2 a}", "1 get_invoice {1 2 b}", "2 refund_invoice {1 2 c}"}; !slices.Equal(reports, expected) {
		t.Errorf("got %q, expected %q", reports, expected)
	}
}

func TestProgressCallbackPanicDoesNotFailWrite(t *testing.T) {
	r := newHarness(t)
	r.setHandler(func(ctx context.Context, _ testtool.Args) (any, error) {
		tool.ReportProgress(ctx, tool.Progress{Done: 1})
		return nil, nil
	})
	ctx := tool.ContextWithProgress(t.Context(), func(tool.Call, tool.Progress) { panic("in the callback") })
	expectResults(t, "ok", r.Turn(defaultCaller).Call(ctx, newRefundCall("a", "k")))
	expectText(t, r.log.String(), "in the callback")
}

func TestProgressWithoutListenerDoesNotAllocate(t *testing.T) {
	ctx := t.Context()
	if count := testing.AllocsPerRun(100, func() { tool.ReportProgress(ctx, tool.Progress{Done: 1, Message: "a"}) }); count != 0 {
		t.Errorf("ReportProgress made %v allocations", count)
	}
}
