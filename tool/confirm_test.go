package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

func approveAll(context.Context, tool.Caller, tool.Confirmation) (bool, error) { return true, nil }

func (r *harness) requireConfirmation(asked tool.Result) *tool.Confirmation {
	r.t.Helper()
	if asked.Code != tool.Conflict { // the rerun of an unresolved write
		expectResults(r.t, "auth_failed", asked)
	}
	if asked.Confirmation == nil {
		r.t.Fatalf("no confirmation with %s", asked.JSON)
	}
	return asked.Confirmation
}

func (r *harness) approveResult(asked tool.Result) string {
	r.t.Helper()
	token, err := r.Approve(context.Background(), defaultCaller, r.requireConfirmation(asked).ID)
	if err != nil {
		r.t.Fatal(err)
	}
	return token
}

func (r *harness) resumeConfirmation(id string, expectedErr error) tool.Result {
	r.t.Helper()
	result, err := r.Resume(context.Background(), defaultCaller, id)
	expectError(r.t, err, expectedErr)
	return result
}

func expectError(t testing.TB, got, expected error) {
	t.Helper()
	if !errors.Is(got, expected) {
		t.Errorf("got the error %v, expected %v", got, expected)
	}
}

func TestOnlyAValidTokenRuns(t *testing.T) {
	r := newHarness(t)
	asked := r.sendCall(newCancelCall("a", "k", ""))
	token := r.approveResult(asked)
	if id := asked.Confirmation.ID; strings.Contains(string(asked.JSON)+token, id) {
		t.Error("the model can see the confirmation's id")
	}
	otherTool := newCancelCall("a", "k", token)
	otherTool.Name = "delete_invoice"
	for _, call := range []tool.Call{
		newRawCall("cancel_invoice", `{"id":"a","idempotency_key":"k"}`),
		newCancelCall("a", "k", "yes"), newCancelCall("a", "k", asked.Confirmation.ID), newCancelCall("a", "k", strings.Repeat("}\n", 50)),
		newCancelCall("a", "k", token[:len(token)-1]), newCancelCall("a", "k", token+"A"), newCancelCall("a", "k", strings.ToUpper(token)),
		newCancelCall("b", "k", token), otherTool,
	} {
		r.requireConfirmation(r.sendCall(call))
	}
	for _, other := range []tool.Caller{
		{Tenant: "other", User: "u1", Conversation: "c1"}, {Tenant: "acme", User: "u2", Conversation: "c1"}, {Tenant: "acme", User: "u1"},
	} {
		r.requireConfirmation(r.Turn(other).Call(t.Context(), newCancelCall("a", "k", token)))
		_, err := r.Approve(t.Context(), other, asked.Confirmation.ID)
		expectError(t, err, tool.ErrNoConfirmation)
		_, err = r.Resume(t.Context(), other, asked.Confirmation.ID)
		expectError(t, err, tool.ErrNoConfirmation)
		expectError(t, r.Deny(t.Context(), other, asked.Confirmation.ID), tool.ErrNoConfirmation)
	}
	r.expectRuns("")

	// No rejected call has consumed the token or claimed the key.
	expectResults(t, "ok replayed replayed auth_failed",
		r.sendCall(newCancelCall("a", "k", token)), r.sendCall(newCancelCall("a", "k", token)), r.sendCall(newCancelCall("a", "k", "")), r.sendCall(newCancelCall("a", "k2", token)))
	r.expectRuns("a")
	if strings.Contains(r.log.String(), token) {
		t.Error("the token was logged")
	}
}

func TestRejectedCallKeepsItsToken(t *testing.T) {
	r := newHarness(t)
	expectResults(t, "ok", r.sendCall(newCancelCall("first", "taken", r.approveResult(r.sendCall(newCancelCall("first", "taken", ""))))))
	token := r.approveResult(r.sendCall(newCancelCall("a", "k", "")))
	expectResults(t, "conflict+retry", r.sendCall(newCancelCall("a", "taken", token)))
	expectResults(t, "validation_failed+retry conflict+retry", r.Turn(defaultCaller).Run(t.Context(), []tool.Call{newRefundCall("a", ""), newCancelCall("a", "k", token)})...)
	r.store.QueueFaults(testtool.ReplyLost)
	expectResults(t, "upstream_failed+retry ok", r.sendCall(newCancelCall("a", "k", token)), r.sendCall(newCancelCall("a", "k", token)))
	r.expectRuns("first a")
}

func TestTokenIsConsumedByARunThatFails(t *testing.T) {
	r := newHarness(t)
	asked := r.sendCall(newCancelCall("a", "k", ""))
	token := r.approveResult(asked)
	r.failWith(&tool.Error{Code: tool.NotFound})
	expectResults(t, "not_found auth_failed", r.sendCall(newCancelCall("a", "k", token)), r.sendCall(newCancelCall("a", "k", token)))
	expectResults(t, "auth_failed", r.resumeConfirmation(asked.Confirmation.ID, tool.ErrConfirmationSpent))
	r.expectRuns("a")
}

func TestTokensAndConfirmationsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newHarness(t)
		a, b, c := r.sendCall(newCancelCall("a", "ka", "")), r.sendCall(newCancelCall("b", "kb", "")), r.sendCall(newCancelCall("c", "kc", ""))
		time.Sleep(time.Hour - time.Second)
		tokenA, againA, tokenB := r.approveResult(a), r.approveResult(a), r.approveResult(b)
		time.Sleep(time.Second)
		expectResults(t, "auth_failed", r.resumeConfirmation(c.Confirmation.ID, tool.ErrNoConfirmation))
		time.Sleep(5*time.Minute - 2*time.Second)
		expectResults(t, "ok auth_failed", r.sendCall(newCancelCall("a", "ka", tokenA)), r.sendCall(newCancelCall("a", "new", againA)))
		time.Sleep(time.Second)
		expectResults(t, "auth_failed", r.sendCall(newCancelCall("b", "kb", tokenB)))
		r.expectRuns("a")
	})
}

func TestDoubleClickRunsOnce(t *testing.T) {
	for range 50 {
		store := tool.NewMemoryStore()
		replicas := []*harness{newHarnessWithStore(t, store), newHarnessWithStore(t, store)}
		id := replicas[0].sendCall(newCancelCall("a", "k", "")).Confirmation.ID
		var clicks sync.WaitGroup
		for i := range 4 {
			r := replicas[i%2]
			clicks.Go(func() { _, _ = r.Resume(t.Context(), defaultCaller, id) })
			clicks.Go(func() {
				if token, err := r.Approve(t.Context(), defaultCaller, id); err == nil {
					r.sendCall(newCancelCall("a", fmt.Sprint("k", i), token))
				}
			})
		}
		clicks.Wait()
		if runs := replicas[0].getRuns() + replicas[1].getRuns(); runs != "a" {
			t.Fatalf("ran %q", runs)
		}
	}
}

func TestRepeatedCallKeepsItsConfirmation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newHarness(t)
		ask := func() string { return r.requireConfirmation(r.sendCall(newCancelCall("a", "k", ""))).ID }
		denied := ask()
		expectError(t, r.Deny(t.Context(), defaultCaller, denied), nil)

		ids := make([]string, 8)
		var askers sync.WaitGroup
		for i := range ids {
			askers.Go(func() { ids[i] = ask() })
		}
		askers.Wait()
		time.Sleep(59 * time.Minute)
		ids = slices.Compact(append(ids, ask()))
		if len(ids) != 1 || ids[0] == denied {
			t.Fatalf("after %s was denied, the call got %q", denied, ids)
		}
		r.resumeConfirmation(denied, tool.ErrConfirmationDenied)
		expectError(t, r.Deny(t.Context(), defaultCaller, denied), nil)
		r.resumeConfirmation(ids[0][:len(ids[0])-1], tool.ErrNoConfirmation)

		time.Sleep(59 * time.Minute)
		first, err := r.Approve(t.Context(), defaultCaller, ids[0])
		expectError(t, err, nil)
		second := r.approveResult(r.sendCall(newCancelCall("a", "k", "")))
		expectResults(t, "ok auth_failed", r.sendCall(newCancelCall("a", "k", first)), r.sendCall(newCancelCall("a", "k2", second)))
		r.expectRuns("a")
	})
}

func TestResumeThatLosesToADenial(t *testing.T) {
	store := tool.NewMemoryStore()
	other := newHarnessWithStore(t, store)
	id := other.sendCall(newCancelCall("a", "k", "")).Confirmation.ID
	r := newHarnessWithStore(t, store, tool.WithInterceptor(func(ctx context.Context, _ tool.Invocation, next func(context.Context) tool.Result) error {
		expectError(t, other.Deny(ctx, defaultCaller, id), nil)
		next(ctx)
		return nil
	}))
	expectResults(t, "auth_failed", r.resumeConfirmation(id, tool.ErrConfirmationDenied))
	r.expectRuns("")
}

func TestResumeOnAnotherReplica(t *testing.T) {
	store := tool.NewMemoryStore()
	first, second := newHarnessWithStore(t, store), newHarnessWithStore(t, store)
	call := newCancelCall("a", "k", "")
	call.ID = "call\n1"
	id := first.requireConfirmation(first.sendCall(call)).ID
	clear(call.Args)
	second.setHandler(func(ctx context.Context, _ testtool.Args) (any, error) { return tool.CallerFrom(ctx).User, nil })

	result := second.resumeConfirmation(id, nil)
	if result.ID != call.ID || result.Name != "cancel_invoice" || string(result.JSON) != `{"ok":true,"data":"u1"}` {
		t.Errorf("got %s: %s", result.Name, result.JSON)
	}
	expectResults(t, "replayed replayed", first.resumeConfirmation(id, nil), first.sendCall(newCancelCall("a", "k", "")))
	_, err := first.Approve(t.Context(), defaultCaller, id)
	expectError(t, err, tool.ErrConfirmationSpent)
	expectError(t, first.Deny(t.Context(), defaultCaller, id), tool.ErrConfirmationSpent)
	first.expectRuns("")
	second.expectRuns("a")
}

func TestResumePassesTheGuards(t *testing.T) {
	store := tool.NewMemoryStore()
	r := newHarnessWithStore(t, store)
	id := r.sendCall(newCancelCall("a", "k", "")).Confirmation.ID
	revoked := newHarnessWithStore(t, store, tool.WithAllowList(nil))
	expectResults(t, "auth_failed", revoked.resumeConfirmation(id, nil))
	revoked.expectRuns("")
	r.store.QueueFaults(testtool.Rejected)
	expectResults(t, "upstream_failed+retry ok", r.resumeConfirmation(id, testtool.ErrStore), r.resumeConfirmation(id, nil))
}

func TestDenyInvalidatesTokens(t *testing.T) {
	r := newHarness(t)
	asked := r.sendCall(newCancelCall("a", "k", ""))
	id, token := asked.Confirmation.ID, r.approveResult(asked)
	expectError(t, r.Deny(t.Context(), defaultCaller, id), nil)
	expectError(t, r.Deny(t.Context(), defaultCaller, id), nil)
	_, err := r.Approve(t.Context(), defaultCaller, id)
	expectError(t, err, tool.ErrConfirmationDenied)
	expectResults(t, "auth_failed auth_failed", r.resumeConfirmation(id, tool.ErrConfirmationDenied), r.sendCall(newCancelCall("a", "k", token)))
	r.expectRuns("")
}

func TestApprover(t *testing.T) {
	var asked []string
	r := newHarness(t, tool.WithApprover(func(_ context.Context, caller tool.Caller, c tool.Confirmation) (bool, error) {
		asked = append(asked, caller.User+" "+strings.Fields(c.Prompt)[1])
		switch {
		case strings.Contains(c.Prompt, "broken"):
			return true, errHandler
		case strings.Contains(c.Prompt, "wild"):
			panic(errHandler)
		}
		return strings.Contains(c.Prompt, "yes"), nil
	}))
	for _, id := range []string{"no", "broken", "wild"} {
		result := r.sendCall(newCancelCall(id, "k", ""))
		expectResults(t, "auth_failed", result)
		if result.Confirmation != nil {
			t.Error("a confirmation is waiting too")
		}
	}
	expectResults(t, "ok replayed conflict+retry", r.sendCall(newCancelCall("yes", "k", "invented")), r.sendCall(newCancelCall("yes", "k", "")), r.sendCall(newCancelCall("yes2", "k", "")))
	if got := strings.Join(asked, ", "); got != "u1 no, u1 broken, u1 wild, u1 yes" {
		t.Errorf("asked about: %s", got)
	}
	r.expectRuns("yes")
}

func TestPromptShowsEveryArgumentAsText(t *testing.T) {
	r := newHarness(t)
	for _, test := range []struct{ name, args, expected string }{
		{"delete_invoice", `"id":"in_1","cents":"7"`, "Run delete_invoice?\n  id: \"in_1\"\n  cents: 7"},
		{"cancel_invoice", `"id":"in_1"`, "Cancel in_1 ((not given))?\n  id: \"in_1\"\n  cents: 100"},
		{"cancel_invoice", `"id":"{note}","note":"日本"`, "Cancel \"{note}\" (日本)?\n  id: \"{note}\"\n  note: \"日本\"\n  cents: 100"},
	} {
		got := r.requireConfirmation(r.sendCall(newRawCall(test.name, `{`+test.args+`,"idempotency_key":"k"}`))).Prompt
		if got != test.expected {
			t.Errorf("got\n%s\nexpected\n%s", got, test.expected)
		}
	}
	for _, breaker := range []string{"\n", "\r", "\v", "\f", "\u0085", "\u2028", "\u2029", "\x1b", "\x7f", "\u202e", "\u200b", "\u3164", "\U000e0041"} {
		id, _ := json.Marshal("a" + breaker + "cents")
		got := r.requireConfirmation(r.sendCall(newRawCall("cancel_invoice", `{"id":`+string(id)+`,"idempotency_key":"k"}`))).Prompt
		lines := strings.Split(got, "\n")
		if len(lines) != 3 || strings.Contains(strings.Join(lines, ""), breaker) {
			t.Errorf("%q reached the prompt %q", breaker, got)
		}
	}
}
