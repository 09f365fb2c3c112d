package tool_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

// confirmLarge requires a confirmation for the id "large", in any tool.
var confirmLarge = tool.WithConfirmationPolicy(func(_ context.Context, call tool.Invocation) (bool, error) {
	return call.Args.(testtool.Args).ID == "large", nil
})

func TestPolicyDecidesEveryKindOfWrite(t *testing.T) {
	for name, newCall := range map[string]func(id string) tool.Call{
		"mutating":    func(id string) tool.Call { return newRefundCall(id, id) },
		"destructive": func(id string) tool.Call { return newCancelCall(id, id, "") },
		"idempotent":  newTagCall,
	} {
		t.Run(name, func(t *testing.T) {
			r := newHarness(t, confirmLarge)
			held, again := r.sendCall(newCall("large")), r.sendCall(newCall("large"))
			expectResults(t, "ok auth_failed auth_failed", r.sendCall(newCall("small")), held, again)
			r.expectRuns("small")
			if held.Confirmation.ID != again.Confirmation.ID || strings.Contains(string(held.JSON), "capability_token") != (name == "destructive") {
				t.Errorf("got %+v with %s, then %+v", held.Confirmation, held.JSON, again.Confirmation)
			}
			respelled := newCall("large")
			respelled.Args = append([]byte(" "), respelled.Args...)
			_, err := r.CheckRetry(t.Context(), defaultCaller, held.Confirmation.ID, respelled)
			expectError(t, err, nil)
			for _, expected := range []string{"ok", "replayed"} {
				result, err := r.Resume(t.Context(), defaultCaller, held.Confirmation.ID)
				expectError(t, err, nil)
				expectResults(t, expected, result)
			}
			r.expectRuns("small large")
		})
	}
}

func TestApprovalOfAnIdempotentCallAllowsOneRun(t *testing.T) {
	r := newHarness(t, confirmLarge)
	_, err := r.Approve(t.Context(), defaultCaller, r.sendCall(newTagCall("large")).Confirmation.ID)
	expectError(t, err, nil)
	expectResults(t, "ok auth_failed", r.sendCall(newTagCall("large")), r.sendCall(newTagCall("large")))
	r.expectRuns("large")
}

func TestApproverReceivesWhatThePolicyHoldsBack(t *testing.T) {
	var asked []string
	r := newHarness(t, confirmLarge, tool.WithApprover(func(_ context.Context, _ tool.Caller, c tool.Confirmation) (bool, error) {
		asked = append(asked, c.Tool+string(c.Args))
		return c.Tool == "refund_invoice", nil
	}))
	expectResults(t, "ok ok auth_failed", r.sendCall(newRefundCall("small", "k1")), r.sendCall(newRefundCall("large", "k2")), r.sendCall(newTagCall("large")))
	if expected := []string{`refund_invoice{"id":"large","cents":100}`, `tag_invoice{"id":"large","cents":100}`}; !slices.Equal(asked, expected) {
		t.Errorf("asked %q, expected %q", asked, expected)
	}
}

func TestPolicyFailureDeniesButDoesNotHideAReplay(t *testing.T) {
	var decide func() error
	r := newHarness(t, tool.WithConfirmationPolicy(func(context.Context, tool.Invocation) (bool, error) { return false, decide() }))
	decide = func() error { return nil }
	expectResults(t, "ok", r.sendCall(newRefundCall("a", "k1")))
	for _, decide = range []func() error{func() error { return errHandler }, func() error { panic(errHandler) }} {
		expectResults(t, "replayed auth_failed auth_failed ok",
			r.sendCall(newRefundCall("a", "k1")), r.sendCall(newRefundCall("b", "k2")), r.sendCall(newTagCall("b")), r.sendCall(newLookupCall("read")))
	}
	decide = func() error { return &tool.Error{Code: tool.AuthFailed, Hint: "Ask a manager."} }
	expectText(t, string(r.sendCall(newRefundCall("b", "k2")).JSON), "Ask a manager.")
	r.expectRuns("a read read")
}

func newPreviewHarness(t *testing.T, preview func(ctx context.Context, id string) (string, error), options ...tool.Option) *harness {
	r := &harness{t: t}
	cancel := testtool.New("cancel_invoice", tool.Destructive, func(_ context.Context, args testtool.Args) (any, error) {
		r.ran = append(r.ran, args.ID)
		return nil, nil
	})
	cancel.Preview = func(ctx context.Context, args any) (string, error) { return preview(ctx, args.(testtool.Args).ID) }
	var err error
	r.Registry, err = tool.NewRegistry([]tool.Tool{cancel}, append(options, tool.WithStore(tool.NewMemoryStore()), tool.WithLogger(silent))...)
	expectError(t, err, nil)
	return r
}

func TestPreviewJoinsThePromptAsText(t *testing.T) {
	var r *harness
	r = newPreviewHarness(t, func(ctx context.Context, id string) (string, error) {
		if r.getRuns() != "" {
			return "", &tool.Error{Code: tool.Conflict, Hint: "It is already cancelled."}
		}
		return tool.CallerFrom(ctx).User + " loses {id}\r\n  id: \"other\"\u202e\rx\n", nil
	})
	confirmation := r.sendCall(newCancelCall("a", "k1", "")).Confirmation
	if expected := "Run cancel_invoice?\n> u1 loses {id}\n>   id: \"other\"\\u202e\\u000dx\n  id: \"a\"\n  cents: 100"; confirmation.Prompt != expected {
		t.Errorf("the prompt is %q, expected %q", confirmation.Prompt, expected)
	}
	resumed, _ := r.Resume(t.Context(), defaultCaller, confirmation.ID)
	expectResults(t, "ok replayed conflict", resumed, r.sendCall(newCancelCall("a", "k1", "")), r.sendCall(newCancelCall("a", "k2", "")))
}

func TestFailedPreviewAsksNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		preview := func(_ context.Context, id string) (string, error) {
			switch id {
			case "missing":
				return "", &tool.Error{Code: tool.NotFound}
			case "panics":
				panic(errHandler)
			case "slow":
				time.Sleep(time.Minute)
				return "late", nil
			case "long":
				return strings.Repeat("x", 1<<20), nil
			}
			return "", errHandler
		}
		approver := tool.WithApprover(func(context.Context, tool.Caller, tool.Confirmation) (bool, error) { return true, nil })
		for _, options := range [][]tool.Option{nil, {approver}} {
			r := newPreviewHarness(t, preview, append(options, tool.WithTimeout(time.Second))...)
			for id, expected := range map[string]tool.Code{"missing": tool.NotFound, "panics": tool.Internal, "fails": tool.Internal, "slow": tool.Timeout, "long": tool.Internal} {
				result := r.sendCall(newCancelCall(id, "k1", ""))
				if parseEnvelope(t, result).Evidence["outcome"] != nil || result.Code != expected || result.Confirmation != nil {
					t.Errorf("%s: got %s and %+v", id, result.JSON, result.Confirmation)
				}
			}
			if waiting, err := r.ListConfirmations(t.Context(), defaultCaller); waiting != nil || err != nil {
				t.Errorf("%+v wait, with %v", waiting, err)
			}
			r.expectRuns("")
		}
		time.Sleep(time.Minute)
	})
}

func TestListReturnsWhatTheCallReturned(t *testing.T) {
	r := newPreviewHarness(t, func(_ context.Context, id string) (string, error) { return "Cancels " + id, nil })
	expected := *r.sendCall(newCancelCall("a", "k1", "")).Confirmation
	listed, err := r.ListConfirmations(t.Context(), defaultCaller)
	if err != nil || fmt.Sprint(listed) != fmt.Sprint([]tool.Confirmation{expected}) || time.Until(expected.ExpiresAt).Round(time.Minute) != time.Hour {
		t.Errorf("listed %+v (%v), expected %+v", listed, err, expected)
	}
}

func TestWaitingConfirmationsAreLimited(t *testing.T) {
	const limit, workerCount = 1000, 8
	r := newHarness(t)
	var workers sync.WaitGroup
	for worker := range workerCount {
		workers.Go(func() {
			for i := worker; i < limit; i += workerCount {
				r.sendCall(newCancelCall(strconv.Itoa(i), strconv.Itoa(i), ""))
			}
		})
	}
	workers.Wait()
	listed, err := r.ListConfirmations(t.Context(), defaultCaller)
	if err != nil || len(listed) != limit {
		t.Fatalf("listed %d confirmations, with %v", len(listed), err)
	}
	expectResults(t, "quota_exceeded", r.sendCall(newCancelCall("extra", "extra", "")))
	expectError(t, r.Deny(t.Context(), defaultCaller, listed[0].ID), nil)
	expectResults(t, "auth_failed", r.sendCall(newCancelCall("extra", "extra", "")))
}

func TestConfirmationArgsMaskSecrets(t *testing.T) {
	cancel := testtool.New("cancel_invoice", tool.Destructive, nil)
	cancel.Schemas = &tool.Schemas{Canonical: `{"properties":{"id":{"writeOnly":true}}}`}
	registry, err := tool.NewRegistry([]tool.Tool{cancel}, tool.WithStore(tool.NewMemoryStore()))
	expectError(t, err, nil)
	got := registry.Turn(defaultCaller).Call(t.Context(), newCancelCall("secret", "k1", "")).Confirmation.Args
	if expected := `{"id":"(hidden)"}`; string(got) != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
}
