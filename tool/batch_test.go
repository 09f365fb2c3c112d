package tool_test

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

var silent = slog.New(slog.DiscardHandler)

func TestNewRegistryRejectsInvalidInput(t *testing.T) {
	read, write := testtool.New("a", tool.ReadOnly, nil), testtool.New("b", tool.Mutating, nil)
	for expected, test := range map[string]struct {
		tools   []tool.Tool
		options []tool.Option
	}{
		`duplicate tool name "a"`:   {tools: slices.Concat([]tool.Tool{read}, []tool.Tool{read})},
		"needs a store":             {tools: []tool.Tool{read, write}},
		"needs a name and an":       {tools: []tool.Tool{{Name: "a"}}},
		"its effect":                {tools: []tool.Tool{testtool.New("a", "", nil)}},
		"WithStore was given nil":   {options: []tool.Option{tool.WithStore(nil)}},
		"WithAllowFunc was given":   {options: []tool.Option{tool.WithAllowFunc(nil)}},
		"two allow-lists":           {options: []tool.Option{tool.WithAllowList(nil), tool.WithAllowList(nil)}},
		"WithKeyTTL was given 0s":   {options: []tool.Option{tool.WithKeyTTL(0)}},
		"WithMaxDepth was given -1": {options: []tool.Option{tool.WithMaxDepth(-1)}},
	} {
		_, err := tool.NewRegistry(test.tools, test.options...)
		expectText(t, fmt.Sprint(err), expected)
	}
}

func TestResultsKeepTheOrderOfCalls(t *testing.T) {
	r := newHarness(t)
	r.setHandler(func(_ context.Context, args testtool.Args) (any, error) { return args.ID, nil })
	calls := []tool.Call{newLookupCall("0"), newLookupCall("1"), newRefundCall("2", "k2"), newRefundCall("3", "k3"), newLookupCall("4")}
	for i, id := range []string{"c0", "c0", "c0", "c0", ""} {
		calls[i].ID = id
	}
	for i, result := range r.Turn(defaultCaller).Run(t.Context(), calls) {
		if result.ID != calls[i].ID || result.Name != calls[i].Name || string(result.JSON) != fmt.Sprintf(`{"ok":true,"data":"%d"}`, i) {
			t.Errorf("result %d is %s %s %s", i, result.ID, result.Name, result.JSON)
		}
	}
	if results := r.Turn(defaultCaller).Run(t.Context(), nil); len(results) != 0 {
		t.Errorf("%d results for no calls", len(results))
	}
}

func TestUnknownToolIsNeverGuessed(t *testing.T) {
	r := newHarness(t)
	for name, suggestions := range map[string]string{
		"Get_Invoice": "get_invoice", "functions.get_invoice": "get_invoice", "refund": "refund_invoice",
		"multi_tool_use.parallel": "", "": "", strings.Repeat("\xff", 1<<20): "",
	} {
		result := r.sendCall(newRawCall(name, `{"id":"a"}`))
		expectResults(t, "not_found+retry", result)
		got := append(parseEnvelope(t, result).Evidence["nearest"].([]any), "")[0]
		if result.Name != name || got != suggestions || len(result.JSON) > 400 {
			t.Errorf("%.30q gave %.400s", name, result.JSON)
		}
	}
	r.expectRuns("")
}

func listVisibleTools(t *testing.T, turn *tool.Turn) string {
	tools, err := turn.Tools(t.Context())
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return fmt.Sprint(names, err != nil)
}

func TestAllowList(t *testing.T) {
	lists := map[string][]string{"acme": {"refund_invoice", "get_invoice", "retired"}}
	r := newHarness(t, tool.WithAllowList(lists), tool.WithFanOut(1, 1, 1))
	lists["acme"][0] = "tag_invoice"
	turn, unlistedTurn := r.Turn(defaultCaller), r.Turn(tool.Caller{Tenant: "other", User: "u1"})
	if got := listVisibleTools(t, turn) + listVisibleTools(t, unlistedTurn); got != "[get_invoice refund_invoice] false[] false" {
		t.Errorf("visible: %s", got)
	}
	// A denied call is not decoded and does not count toward the fan-out cap.
	results := turn.Run(t.Context(), []tool.Call{newRawCall("tag_invoice", "{"), newRefundCall("a", "k"), newRawCall("tag_invoic", "")})
	expectResults(t, "auth_failed ok not_found+retry", results...)
	if strings.Contains(string(results[2].JSON), "tag_invoice") {
		t.Errorf("a hidden tool was suggested: %s", results[2].JSON)
	}
	expectResults(t, "auth_failed", unlistedTurn.Call(t.Context(), newLookupCall("a")))
	r.expectRuns("a")
}

func TestBuiltinNeedsOnlyANonEmptyAllowList(t *testing.T) {
	search := testtool.New("get_invoice", tool.ReadOnly, func(context.Context, testtool.Args) (any, error) { return nil, nil })
	search.Builtin = true
	reg, err := tool.NewRegistry([]tool.Tool{search}, tool.WithAllowList(map[string][]string{"acme": {"other"}}))
	if err != nil {
		t.Fatal(err)
	}
	expectResults(t, "ok auth_failed", reg.Turn(defaultCaller).Call(t.Context(), newLookupCall("a")), reg.Turn(tool.Caller{}).Call(t.Context(), newLookupCall("a")))
}

func TestAllowFuncThatFailsDenies(t *testing.T) {
	for _, allow := range []func(context.Context, tool.Caller) ([]string, error){
		func(context.Context, tool.Caller) ([]string, error) { return []string{"get_invoice"}, errHandler },
		func(context.Context, tool.Caller) ([]string, error) { panic(errHandler) },
	} {
		r := newHarness(t, tool.WithAllowFunc(allow))
		expectResults(t, "auth_failed auth_failed", r.sendCall(newLookupCall("a")), r.sendCall(newRawCall("get_invoic", "")))
		if got := listVisibleTools(t, r.Turn(defaultCaller)); got != "[] true" {
			t.Errorf("visible: %s", got)
		}
		r.expectRuns("")
	}
}

func TestWritesNeedAUser(t *testing.T) {
	r := newHarness(t)
	for _, user := range []string{"", " "} {
		calls := []tool.Call{newLookupCall("r"), newRefundCall("a", "k"), newTagCall("a"), newCancelCall("a", "k", "")}
		expectResults(t, "ok auth_failed auth_failed auth_failed", r.Turn(tool.Caller{User: user}).Run(t.Context(), calls)...)
	}
	r.expectRuns("r r")
}

func TestFanOut(t *testing.T) {
	r := newHarness(t, tool.WithApprover(approveAll))
	calls := slices.Concat([]tool.Call{newCancelCall("c", "1", ""), newCancelCall("c", "2", "")},
		slices.Repeat([]tool.Call{newLookupCall("r")}, 9), []tool.Call{newRefundCall("w", "1"), newTagCall("w"), newRefundCall("w", "2"), newRefundCall("w", "3")})
	expectResults(t, "ok quota_exceeded+retry ok ok ok ok ok ok ok ok quota_exceeded+retry ok ok ok quota_exceeded+retry", r.Turn(defaultCaller).Run(t.Context(), calls)...)
	r.expectRuns("c r r r r r r r r w w w")

	r = newHarness(t)
	r.Turn(defaultCaller).Run(t.Context(), slices.Repeat([]tool.Call{newLookupCall("r")}, 100_000))
	r.expectRuns("r r r r r r r r")
}

func TestOrderOfABatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newHarness(t, tool.WithFanOut(8, 8, 1))
		start := time.Now()
		r.setHandler(func(context.Context, testtool.Args) (any, error) {
			began := int(time.Since(start) / time.Second)
			time.Sleep(time.Second)
			return began, nil
		})
		var got []string
		for _, result := range r.Turn(defaultCaller).Run(t.Context(), []tool.Call{
			newLookupCall("a"), newRawCall("unknown", ""), newLookupCall("b"), newRefundCall("c", "1"), newRefundCall("d", "2"),
			newTagCall("e"), newTagCall("f"), newLookupCall("g"), newLookupCall("h"), newTagCall("i"),
		}) {
			got = append(got, string(parseEnvelope(t, result).Data))
		}
		if expected := []string{"0", "", "0", "1", "2", "3", "3", "4", "4", "5"}; !slices.Equal(got, expected) {
			t.Errorf("the calls began at seconds %q, expected %q", got, expected)
		}
	})
}

// failByID has a handler do as its id says.
func failByID(_ context.Context, args testtool.Args) (any, error) {
	switch args.ID {
	case "missing":
		return nil, &tool.Error{Code: tool.NotFound}
	case "flaky":
		return nil, &tool.Error{Code: tool.UpstreamFailed}
	case "broken":
		panic(errHandler)
	case "exits":
		runtime.Goexit()
	}
	return nil, nil
}

func TestPartialFailure(t *testing.T) {
	const skipped = "conflict+retry"
	for _, test := range []struct {
		calls    []tool.Call
		expected string
	}{
		{[]tool.Call{newLookupCall("broken"), newLookupCall("exits"), newLookupCall("a"), newRefundCall("a", "1"), newCancelCall("a", "2", "")}, "internal internal ok ok ok"},
		{[]tool.Call{newRawCall("unknown", ""), newCancelCall("a", "2", "")}, "not_found+retry ok"},
		{[]tool.Call{newRefundCall("missing", "1"), newRefundCall("a", "2"), newCancelCall("a", "3", ""), newLookupCall("a")}, "not_found ok " + skipped + " ok"},
		{[]tool.Call{newRefundCall("a", ""), newCancelCall("a", "3", "")}, "validation_failed+retry " + skipped},
		{[]tool.Call{newTagCall("a"), newTagCall("a"), newTagCall("a"), newTagCall("a"), newCancelCall("a", "3", "")}, "ok ok ok quota_exceeded+retry " + skipped},
		{[]tool.Call{newRefundCall("a", "1"), newRefundCall("a", "1"), newCancelCall("a", "3", "")}, "ok replayed ok"},
		{[]tool.Call{newRefundCall("broken", "1"), newLookupCall("a"), newRefundCall("a", "2"), newTagCall("a"), newCancelCall("a", "3", "")}, "internal ok " + skipped + " " + skipped + " " + skipped},
		{[]tool.Call{newTagCall("flaky"), newRefundCall("a", "2")}, "upstream_failed+retry " + skipped},
		{[]tool.Call{newCancelCall("missing", "1", ""), newRefundCall("a", "2")}, "not_found ok"},
	} {
		r := newHarness(t, tool.WithApprover(approveAll))
		r.setHandler(failByID)
		results := r.Turn(defaultCaller).Run(t.Context(), test.calls)
		expectResults(t, test.expected, results...)
		for _, result := range results {
			if result.Code == tool.Conflict {
				expectText(t, parseEnvelope(t, result).Hint, "did not run")
			}
		}
		if runs, oks := strings.Count(r.getRuns(), "a")-strings.Count(r.getRuns(), "flaky"), strings.Count(test.expected+" ", "ok "); runs != oks {
			t.Errorf("%s: ran %s", test.expected, r.getRuns())
		}
	}
}

func TestRepairCap(t *testing.T) {
	bad, flaky, good := newRawCall("get_invoice", "{}"), newLookupCall("flaky"), newLookupCall("a")
	type batch struct {
		expected string
		calls    []tool.Call
	}
	b := func(expected string, calls ...tool.Call) batch { return batch{expected, calls} }
	for name, batches := range map[string][]batch{
		"one retry": {b("validation_failed+retry", bad), b("upstream_failed ok", flaky, newTagCall("a")), b("quota_exceeded ok", good, newTagCall("a"))},
		"a batch counts once": {
			b("validation_failed+retry upstream_failed+retry validation_failed+retry", bad, flaky, bad),
			b("validation_failed validation_failed", bad, bad), b("quota_exceeded", good)},
		"a success clears": {
			b("validation_failed+retry", bad), b("ok", good), b("validation_failed+retry", bad),
			b("validation_failed+retry ok validation_failed+retry", bad, good, bad), b("validation_failed+retry", bad), b("ok", good)},
		"failures that are not retryable do not count": {
			b("validation_failed+retry", bad), b("not_found", newLookupCall("missing")), b("internal", newLookupCall("broken")), b("ok", good)},
		"nor does waiting for a person": {
			b("auth_failed", newCancelCall("a", "k", "")), b("auth_failed", newCancelCall("a", "k", "")), b("auth_failed", newCancelCall("a", "k", ""))},
		"nor does fan-out": {
			b("ok ok ok quota_exceeded+retry", newTagCall("a"), newTagCall("a"), newTagCall("a"), newRefundCall("a", "k")),
			b("ok ok ok quota_exceeded+retry", newTagCall("a"), newTagCall("a"), newTagCall("a"), newRefundCall("a", "k")), b("ok", newRefundCall("a", "k"))},
	} {
		t.Run(name, func(t *testing.T) {
			r := newHarness(t)
			r.setHandler(failByID)
			turn := r.Turn(defaultCaller)
			for _, batch := range batches {
				expectResults(t, batch.expected, turn.Run(t.Context(), batch.calls)...)
			}
			expectResults(t, "ok", r.sendCall(good))
		})
	}

	turn := newHarness(t, tool.WithMaxRetries(0)).Turn(defaultCaller)
	expectText(t, string(turn.Call(t.Context(), bad).JSON), `"retryable":false`, "Tell the user", `"path":"/id"`)

	results := newHarness(t, tool.WithMaxRetries(0), tool.WithFanOut(1, 1, 1)).Turn(defaultCaller).Run(t.Context(), []tool.Call{bad, good})
	expectText(t, string(results[1].JSON), `"retryable":false`, "did not run", "do not call it again")
}

func TestTurnEndsAfterFiftyBatches(t *testing.T) {
	r := newHarness(t)
	turn := r.Turn(defaultCaller)
	var running sync.WaitGroup
	for range 49 {
		running.Go(func() { turn.Call(t.Context(), newLookupCall("a")) })
	}
	running.Wait()
	if turn.Done() {
		t.Error("done after 49 batches")
	}
	expectResults(t, "ok", turn.Call(t.Context(), newLookupCall("a")))
	if !turn.Done() {
		t.Error("not done after 50 batches")
	}
	expectResults(t, "quota_exceeded quota_exceeded", turn.Run(t.Context(), []tool.Call{newLookupCall("b"), newRefundCall("b", "k")})...)
	r.expectRuns(strings.TrimSpace(strings.Repeat("a ", 50)))
}

func TestResponseWithNoCallsIsNoBatch(t *testing.T) {
	turn := newHarness(t, tool.WithMaxBatches(1)).Turn(defaultCaller)
	if results := turn.Run(t.Context(), nil); len(results) != 0 || turn.Done() {
		t.Errorf("got %d results; done is %v", len(results), turn.Done())
	}
}

// panickingObserver panics at the start of its work, or else at the end.
type panickingObserver struct{ atStart bool }

func (o panickingObserver) StartBatch(ctx context.Context, _ int) (context.Context, func()) {
	if o.atStart {
		panic("in the observer")
	}
	return ctx, func() { panic("in the observer") }
}

func (o panickingObserver) StartCall(ctx context.Context, _ tool.CallInfo) (context.Context, func(tool.Result)) {
	ctx, end := o.StartBatch(ctx, 1)
	return ctx, func(tool.Result) { end() }
}

func TestObserverThatPanicsAffectsNoCall(t *testing.T) {
	for _, observer := range []panickingObserver{{true}, {false}} {
		r := newHarness(t, tool.WithObserver(observer))
		expectResults(t, "ok ok ok", r.Turn(defaultCaller).Run(t.Context(), []tool.Call{newLookupCall("a"), newLookupCall("b"), newRefundCall("c", "k")})...)
		expectText(t, r.log.String(), "in the observer")
	}
}
