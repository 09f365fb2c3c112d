package tool_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

type swapFunc func(context.Context, tool.Partition, []tool.Change) ([]string, error)

func (f swapFunc) Swap(ctx context.Context, p tool.Partition, changes []tool.Change) ([]string, error) {
	return f(ctx, p, changes)
}

func TestStoreWithAMalformedReplyRunsNothing(t *testing.T) {
	for expected, found := range map[string][]string{"upstream_failed+retry": nil, "internal": {"not a record", ""}} {
		r := newHarnessWithStore(t, swapFunc(func(context.Context, tool.Partition, []tool.Change) ([]string, error) { return found, nil }))
		expectResults(t, expected, r.sendCall(newRefundCall("a", "k")))
		r.expectRuns("")
	}
}

func TestCancellationDuringTheClaimConsumesNothing(t *testing.T) {
	store, cancelContext := tool.NewMemoryStore(), func() {}
	r := newHarnessWithStore(t, swapFunc(func(ctx context.Context, p tool.Partition, changes []tool.Change) ([]string, error) {
		defer cancelContext()
		return store.Swap(ctx, p, changes)
	}))
	token := r.approveResult(r.sendCall(newCancelCall("a", "k", "")))
	var ctx context.Context
	ctx, cancelContext = context.WithCancel(t.Context())
	defer cancelContext()
	expectResults(t, "timeout+retry", r.Turn(defaultCaller).Call(ctx, newCancelCall("a", "k", token)))
	r.expectRuns("")
	expectResults(t, "ok", r.sendCall(newCancelCall("a", "k", token)))
}

// A failover can promote a replica that has not received the claim.
func TestRecordThatTheStoreLostIsRestored(t *testing.T) {
	var primary atomic.Pointer[tool.MemoryStore]
	primary.Store(tool.NewMemoryStore())
	r := newHarnessWithStore(t, swapFunc(func(ctx context.Context, p tool.Partition, changes []tool.Change) ([]string, error) {
		return primary.Load().Swap(ctx, p, changes)
	}))
	r.setHandler(func(context.Context, testtool.Args) (any, error) {
		primary.Store(tool.NewMemoryStore())
		return "done", nil
	})
	expectResults(t, "ok replayed", r.sendCall(newRefundCall("a", "k")), r.sendCall(newRefundCall("a", "k")))
}

func TestDecisionThatTheStoreRejectsIsAnError(t *testing.T) {
	r := newHarness(t)
	id := r.sendCall(newCancelCall("a", "k", "")).Confirmation.ID
	r.store.QueueFaults(testtool.None, testtool.Rejected, testtool.None, testtool.Rejected)
	_, err := r.Approve(t.Context(), defaultCaller, id)
	expectError(t, err, testtool.ErrStore)
	expectError(t, r.Deny(t.Context(), defaultCaller, id), testtool.ErrStore)
	r.resumeConfirmation("no id at all {or} anything like one", tool.ErrNoConfirmation)
	expectResults(t, "ok", r.resumeConfirmation(id, nil))
}

func TestDrainWaitsForTheStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newHarness(t)
		r.store.QueueFaults(testtool.None)
		r.store.SetDefaultFault(testtool.Rejected)
		expectResults(t, "ok", r.sendCall(newRefundCall("a", "k")))
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		expectError(t, r.Drain(ctx), context.DeadlineExceeded)
		r.store.SetDefaultFault(testtool.None)
		expectError(t, r.Drain(t.Context()), nil)
		expectResults(t, "replayed", newHarnessWithStore(t, r.store).sendCall(newRefundCall("a", "k")))
	})
}

func TestTimesAreOptions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newHarness(t, tool.WithTokenTTL(time.Second), tool.WithConfirmationTTL(time.Minute),
			tool.WithStoreTimeout(2*time.Second), tool.WithGracePeriod(3*time.Second))
		asked := r.sendCall(newCancelCall("a", "k", ""))
		token := r.approveResult(asked)
		time.Sleep(time.Minute)
		r.resumeConfirmation(asked.Confirmation.ID, tool.ErrNoConfirmation)
		expectResults(t, "auth_failed", r.sendCall(newCancelCall("a", "k", token)))

		start := time.Now()
		r.store.QueueFaults(testtool.Hangs)
		expectResults(t, "upstream_failed+retry", r.sendCall(newRefundCall("a", "k")))
		defer r.blockHandlers()()
		ctx, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		expectResults(t, "timeout", r.Turn(defaultCaller).Call(ctx, newRefundCall("b", "k2")))
		if took := time.Since(start); took != 6*time.Second {
			t.Errorf("the store's timeout, the caller's and the grace period took %v", took)
		}
	})
}
