package tool_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

// failWrite leaves call with an unknown outcome.
func (r *harness) failWrite(call tool.Call) {
	r.t.Helper()
	r.failWith(errHandler)
	expectResults(r.t, "internal", r.sendCall(call))
	r.setHandler(nil)
}

// requestRerun sends call, which must be blocked by an unresolved attempt.
func (r *harness) requestRerun(call tool.Call) tool.Result {
	r.t.Helper()
	result := r.sendCall(call)
	if summarizeResults(r.t, result) != "conflict" || result.Confirmation == nil {
		r.t.Fatalf("expected a conflict with a Confirmation, got %s", result.JSON)
	}
	return result
}

func TestRunningWriteBlocksOtherKeysOnEveryReplica(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := tool.NewMemoryStore()
		first, second := newHarnessWithStore(t, store), newHarnessWithStore(t, store, tool.WithApprover(approveAll))
		release := first.blockHandlers()
		go first.sendCall(newRefundCall("a", "k"))
		for _, delay := range []time.Duration{time.Millisecond, 2 * time.Hour} {
			time.Sleep(delay)
			result := second.sendCall(newRefundCall("a", "new"))
			expectResults(t, "conflict", result)
			expectText(t, parseEnvelope(t, result).Hint, "still running")
		}
		otherUser := second.Turn(tool.Caller{Tenant: "acme", User: "u2", Conversation: "c1"})
		expectResults(t, "ok ok", second.sendCall(newRefundCall("b", "k2")), otherUser.Call(t.Context(), newRefundCall("a", "k")))
		release()
		synctest.Wait()
		expectResults(t, "ok", second.sendCall(newRefundCall("a", "new")))
	})
}

func TestIdenticalWritesThatSucceedAllRun(t *testing.T) {
	r := newHarness(t)
	expectResults(t, "ok ok", r.Turn(defaultCaller).Run(t.Context(), []tool.Call{newRefundCall("a", "k1"), newRefundCall("a", "k2")})...)
	// The outcome of the third is still in the retry queue when the fourth arrives.
	r.store.QueueFaults(testtool.None, testtool.Rejected)
	expectResults(t, "ok ok", r.sendCall(newRefundCall("a", "k3")), r.sendCall(newRefundCall("a", "k4")))
	r.expectRuns("a a a a")
}

func TestUnknownOutcomeBlocksOtherKeysForAnHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newHarness(t)
		r.failWrite(newRefundCall("a", "k"))
		time.Sleep(time.Hour - time.Second)
		blocked := r.requestRerun(newRefundCall("a", "new"))
		expectText(t, blocked.Confirmation.Prompt, "2000-01-01T00:00:00Z", "outcome is unknown", "twice", "\nRun refund_invoice?\n")
		time.Sleep(time.Second)
		expectResults(t, "conflict ok", r.sendCall(newRefundCall("a", "k")), r.sendCall(newRefundCall("a", "new")))
	})
}

func TestCrashBlocksOtherKeysForAnHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := tool.NewMemoryStore()
		crashed, other := newHarnessWithStore(t, store), newHarnessWithStore(t, store)
		defer crashed.blockHandlers()()
		go crashed.sendCall(newRefundCall("a", "k"))
		synctest.Wait()
		crashed.store.SetDefaultFault(testtool.Rejected)
		time.Sleep(time.Hour)
		other.requestRerun(newRefundCall("a", "new"))
		time.Sleep(10 * time.Second)
		expectResults(t, "ok", other.sendCall(newRefundCall("a", "new")))
	})
}

func TestLateSuccessBlocksOtherKeysUntilItIsReplayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newHarness(t, tool.WithTimeout(time.Second))
		release := r.blockHandlers()
		expectResults(t, "timeout", r.sendCall(newRefundCall("a", "k")))
		release()
		synctest.Wait()
		expectText(t, string(r.requestRerun(newRefundCall("a", "new")).JSON), `"outcome":"succeeded"`)
		expectResults(t, "replayed ok", r.sendCall(newRefundCall("a", "k")), r.sendCall(newRefundCall("a", "new")))
	})
}

func TestRerunThatExceedsThePromptLimitHasNoConfirmation(t *testing.T) {
	r, longID := newHarness(t), strings.Repeat("x", 2<<20)
	r.failWrite(newRefundCall(longID, "k"))
	if result := r.sendCall(newRefundCall(longID, "new")); summarizeResults(t, result) != "conflict" || result.Confirmation != nil {
		t.Errorf("expected a conflict with no Confirmation, got %s", result.JSON)
	}
}

func TestRerunsShareOneConfirmation(t *testing.T) {
	r := newHarness(t)
	r.failWrite(newRefundCall("a", "k"))
	id := r.requestRerun(newRefundCall("a", "k2")).Confirmation.ID
	if other := r.requestRerun(newRefundCall("a", "k3")).Confirmation.ID; other != id {
		t.Errorf("two confirmations wait: %s and %s", id, other)
	}
	expectResults(t, "ok replayed replayed", r.resumeConfirmation(id, nil), r.resumeConfirmation(id, nil), r.sendCall(newRefundCall("a", "k3")))
	r.expectRuns("a a")
}

func TestApprovedRerunOfAMutatingToolRunsOnce(t *testing.T) {
	r := newHarness(t)
	r.failWrite(newRefundCall("a", "k"))
	blocked := r.requestRerun(newRefundCall("a", "k2"))
	r.approveResult(blocked)
	r.approveResult(blocked)
	// A declared failure consumes the approval and resolves nothing.
	r.failWith(&tool.Error{Code: tool.NotFound})
	expectResults(t, "not_found", r.sendCall(newRefundCall("a", "k2")))
	r.setHandler(nil)
	r.approveResult(r.requestRerun(newRefundCall("a", "k2")))
	expectResults(t, "ok", r.sendCall(newRefundCall("a", "k2")))
	r.expectRuns("a a a")
}

func TestApprovalWithoutTheWarningOverridesNothing(t *testing.T) {
	r := newHarness(t)
	first, second := r.sendCall(newCancelCall("a", "k1", "")), r.sendCall(newCancelCall("a", "k2", ""))
	secondToken := r.approveResult(second)
	r.failWrite(newCancelCall("a", "k1", r.approveResult(first)))
	expectResults(t, "conflict", r.resumeConfirmation(second.Confirmation.ID, nil))
	rerunToken := r.approveResult(r.requestRerun(newCancelCall("a", "k2", secondToken)))
	r.requestRerun(newCancelCall("a", "k2", secondToken))
	r.requestRerun(newCancelCall("a", "k2", ""))
	expectResults(t, "ok", r.sendCall(newCancelCall("a", "k2", rerunToken)))
	r.expectRuns("a a")
}

func TestApproverIsAskedOnceForARerun(t *testing.T) {
	for _, buildCall := range []func(key string) tool.Call{
		func(key string) tool.Call { return newRefundCall("a", key) },
		func(key string) tool.Call { return newCancelCall("a", key, "") },
	} {
		approves, warningCount := true, 0
		r := newHarness(t, tool.WithApprover(func(_ context.Context, _ tool.Caller, c tool.Confirmation) (bool, error) {
			warningCount += strings.Count(c.Prompt, "outcome is unknown")
			return approves, nil
		}))
		r.failWrite(buildCall("k"))
		approves = false
		expectResults(t, "conflict", r.sendCall(buildCall("new")))
		approves = true
		expectResults(t, "ok", r.sendCall(buildCall("new")))
		if warningCount != 2 {
			t.Errorf("the approver saw %d warnings, expected 2", warningCount)
		}
	}
}

func TestConcurrentNewKeysRunAnUnknownWriteOnce(t *testing.T) {
	store := tool.NewMemoryStore()
	replicas := []*harness{newHarnessWithStore(t, store), newHarnessWithStore(t, store)}
	var running sync.WaitGroup
	for index, key := range strings.Split("abcdefghijklmnop", "") {
		r := replicas[index%2]
		r.failWith(errHandler)
		running.Go(func() { r.sendCall(newRefundCall("a", key)) })
	}
	running.Wait()
	if runs := replicas[0].getRuns() + replicas[1].getRuns(); runs != "a" {
		t.Errorf("the handlers ran for %q, expected one run", runs)
	}
}

func TestKeyWithoutAConversationReplaysForTenMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, caller := newHarness(t), tool.Caller{Tenant: "acme", User: "u1"}
		send := func(key string) tool.Result { return r.Turn(caller).Call(t.Context(), newRefundCall("a", key)) }
		expectResults(t, "ok ok", send("key-1"), r.sendCall(newRefundCall("a", "key-1")))
		time.Sleep(10*time.Minute - time.Second)
		expectText(t, parseEnvelope(t, send("key-1")).Note, "ran at 2000-01-01T00:00:00Z (9m59s ago)", "A new key runs it again")
		time.Sleep(time.Second)
		stale := send("key-1")
		expectText(t, string(stale.JSON), `"ran_at":"2000-01-01T00:00:00Z"`, "new key")
		expectResults(t, "conflict+retry ok replayed", stale, send("key-2"), r.sendCall(newRefundCall("a", "key-1")))
	})
}
