package tool_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

var errNoRows = errors.New("no rows")

func mapNoRows(err error) *tool.Error {
	if errors.Is(err, errNoRows) {
		return &tool.Error{Code: tool.NotFound, Hint: "Search first."}
	}
	return nil
}

func TestEnvelopes(t *testing.T) {
	r := newHarness(t)
	check := func(call tool.Call, expected string) {
		t.Helper()
		if got := r.sendCall(call).JSON; string(got) != expected {
			t.Errorf("got  %s\nexpected %s", got, expected)
		}
	}
	check(newLookupCall("a"), `{"ok":true,"data":1}`)
	check(newRawCall("get_invoice", `{"note":1}`), `{"ok":false,"code":"validation_failed","retryable":true,"hint":"Fix the listed arguments and call again.",`+
		`"evidence":{"problems":[{"path":"/note","problem":"must be a string, not 1"},{"path":"/id","problem":"is required"}]}}`)
	r.failWith(&tool.Error{Code: tool.Conflict, Hint: `Say "paid".`, Retryable: new(true), Evidence: map[string]any{"state": "paid", "n": 2}, Err: errHandler})
	check(newLookupCall("a"), `{"ok":false,"code":"conflict","retryable":true,"hint":"Say \"paid\".","evidence":{"n":2,"state":"paid"}}`)
}

func TestErrorMapping(t *testing.T) {
	tests := []struct {
		err      error
		expected string
	}{
		{&tool.Error{Code: tool.AuthFailed}, "auth_failed"},
		{&tool.Error{Code: tool.QuotaExceeded}, "quota_exceeded+retry"},
		{&tool.Error{Code: tool.ValidationFailed}, "validation_failed+retry"},
		{&tool.Error{Code: tool.NotFound, Err: context.DeadlineExceeded}, "not_found"},
		{&tool.Error{Code: tool.Conflict, Evidence: map[string]any{"bad": panickingMarshaler{}}}, "conflict"},
		{&tool.Error{Code: tool.Timeout, Retryable: new(false)}, "timeout"},
		{&tool.Error{Code: tool.UpstreamFailed}, "upstream_failed+retry"},
		{&tool.Error{Code: tool.OK}, "internal"},
		{&tool.Error{}, "internal"},
		{(*tool.Error)(nil), "internal"},
		{(*fs.PathError)(nil), "internal"},
		{errNoRows, "not_found"},
		{context.DeadlineExceeded, "timeout+retry"},
		{context.Canceled, "timeout+retry"},
		{&net.OpError{Op: "read", Err: os.ErrDeadlineExceeded}, "timeout+retry"},
		{&fs.PathError{Op: "open", Path: "hunter2", Err: syscall.ENOENT}, "not_found"},
		{&fs.PathError{Op: "open", Path: "hunter2", Err: syscall.EACCES}, "auth_failed"},
		{&fs.PathError{Op: "write", Path: "hunter2", Err: syscall.ENOSPC}, "internal"},
		{&net.OpError{Op: "dial", Net: "unix", Err: syscall.ENOENT}, "upstream_failed+retry"},
		{&net.DNSError{Name: "hunter2", IsNotFound: true}, "upstream_failed+retry"},
		{&url.Error{Op: "Post", URL: "hunter2", Err: io.EOF}, "upstream_failed+retry"},
		{&url.Error{Op: "parse", URL: "hunter2", Err: errHandler}, "internal"},
		{syscall.ECONNRESET, "upstream_failed+retry"},
		{errHandler, "internal"},
	}
	r := newHarness(t, tool.WithErrorMapper(mapNoRows))
	for _, test := range tests {
		for _, err := range []error{test.err, fmt.Errorf("hunter2: %w", test.err)} {
			r.failWith(err)
			result := r.sendCall(newLookupCall("a"))
			if got := summarizeResults(t, result); got != test.expected || !errors.Is(result.Err, err) {
				t.Errorf("%#v gave %s and the cause %v, expected %s", test.err, got, result.Err, test.expected)
			}
		}
	}
}

func TestPackageMappingTakesPrecedenceOverTheHost(t *testing.T) {
	get := testtool.New("get_invoice", tool.ReadOnly, func(context.Context, testtool.Args) (any, error) { return nil, errNoRows })
	get.Errors = func(error) *tool.Error { return &tool.Error{Code: tool.Conflict} }
	reg, err := tool.NewRegistry([]tool.Tool{get}, tool.WithErrorMapper(mapNoRows))
	if err != nil {
		t.Fatal(err)
	}
	expectResults(t, "conflict", reg.Turn(defaultCaller).Call(t.Context(), newLookupCall("a")))
}

func TestInternalErrorsAreLoggedUnderTheirID(t *testing.T) {
	r := newHarness(t, tool.WithErrorMapper(func(err error) *tool.Error {
		if errors.Is(err, errNoRows) {
			panic("in the mapper")
		}
		return nil
	}))
	r.setHandler(func(_ context.Context, args testtool.Args) (any, error) {
		switch args.ID {
		case "error":
			return nil, errHandler
		case "mapper":
			return nil, errNoRows
		case "nan":
			return math.NaN(), nil
		case "marshaler":
			return panickingMarshaler{}, nil
		}
		panic(errHandler)
	})
	for id, cause := range map[string]string{
		"error": "hunter2", "mapper": "in the mapper", "nan": "NaN", "marshaler": "hunter2", "handler": "invoke_test.go", "panic": "in Validate",
	} {
		result := r.sendCall(newLookupCall(id))
		expectResults(t, "internal", result)
		_, entry, _ := strings.Cut(r.log.String(), fmt.Sprint("id=", parseEnvelope(t, result).Evidence["id"]))
		expectText(t, entry, cause)
	}
}

func TestTruncatedOrRejectedCallNeverRuns(t *testing.T) {
	r := newHarness(t)
	truncated, rejected := newRefundCall("a", "k"), newRefundCall("a", "k")
	truncated.Truncated, rejected.Rejection = true, &tool.Error{Code: tool.AuthFailed}
	result := r.sendCall(truncated)
	expectResults(t, "validation_failed+retry auth_failed", result, r.sendCall(rejected))
	expectText(t, string(result.JSON), "cut off")
	r.expectRuns("")
}

func TestLimits(t *testing.T) {
	r := newHarness(t)
	ofSize := func(n int) tool.Call { return newLookupCall(strings.Repeat("x", n-len(`{"id":""}`))) }
	expectResults(t, "ok validation_failed+retry validation_failed+retry", r.sendCall(ofSize(4<<20)), r.sendCall(ofSize(4<<20+1)), r.sendCall(newRawCall("get_invoice", strings.Repeat("[", 64<<20))))

	r.setHandler(func(_ context.Context, args testtool.Args) (any, error) {
		return strings.Repeat("x", int(args.Cents)-2), nil
	})
	yielding := func(n int) tool.Result {
		return r.sendCall(newRawCall("get_invoice", fmt.Sprintf(`{"id":"a","cents":%d}`, n)))
	}
	expectResults(t, "ok quota_exceeded+retry quota_exceeded+retry", yielding(32<<20), yielding(32<<20+1), yielding(64<<20))

	var many strings.Builder
	for i := range 100 {
		fmt.Fprintf(&many, `,"extra%d":0`, i)
	}
	manyProblems := newRawCall("get_invoice", `{"id":"a"`+many.String()+`}`)
	for limit, r := range map[int]*harness{20: r, 3: newHarness(t, tool.WithMaxProblems(3))} {
		if problems := parseEnvelope(t, r.sendCall(manyProblems)).Evidence["problems"].([]any); len(problems) != limit {
			t.Errorf("%d problems, expected %d", len(problems), limit)
		}
	}

	nested := func(depth int) tool.Call {
		return newRawCall("get_invoice", `{"id":`+strings.Repeat("[", depth-1)+strings.Repeat("]", depth-1)+`}`)
	}
	expectText(t, string(r.sendCall(nested(64)).JSON), "must be a string")
	expectText(t, string(r.sendCall(nested(65)).JSON), "64")
	expectText(t, string(r.sendCall(nested(1_000_000)).JSON), "64")

	small := newHarness(t, tool.WithMaxArgumentBytes(20), tool.WithMaxResultBytes(math.MaxInt), tool.WithMaxDepth(2))
	expectResults(t, "ok validation_failed+retry", small.sendCall(ofSize(20)), small.sendCall(ofSize(21)))
	expectText(t, string(small.sendCall(nested(3)).JSON), "2")
}

func TestTimeouts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ignoring := func(context.Context, testtool.Args) (any, error) { time.Sleep(time.Hour); return nil, nil }
		cloned := testtool.New("own", tool.ReadOnly, ignoring)
		cloned.Timeout = 7 * time.Second
		tools := []tool.Tool{cloned, testtool.New("plain", tool.ReadOnly, ignoring)}
		for _, test := range []struct {
			name                     string
			registry, caller, waited time.Duration
			expected                 string
		}{
			{"own", 5 * time.Second, 0, 7 * time.Second, "timeout+retry"},
			{"plain", 5 * time.Second, 0, 5 * time.Second, "timeout+retry"},
			{"own", 0, 2 * time.Second, 2 * time.Second, "timeout+retry"},
			{"plain", 0, 2 * time.Second, 2 * time.Second, "timeout+retry"},
			{"plain", 0, 0, time.Hour, "ok"},
		} {
			reg, err := tool.NewRegistry(tools, tool.WithTimeout(test.registry))
			if err != nil {
				t.Fatal(err)
			}
			ctx, stop := context.WithCancel(t.Context())
			if test.caller > 0 {
				ctx, stop = context.WithTimeout(t.Context(), test.caller)
			}
			start := time.Now()
			expectResults(t, test.expected, reg.Turn(defaultCaller).Call(ctx, newRawCall(test.name, `{"id":"a"}`)))
			if waited := time.Since(start); waited != test.waited {
				t.Errorf("%+v: waited %v", test, waited)
			}
			stop()
		}
	})
}

func TestCancelledCallerStartsNothing(t *testing.T) {
	r := newHarness(t)
	ctx, cancelContext := context.WithCancel(t.Context())
	cancelContext()
	expectResults(t, "timeout+retry timeout+retry timeout+retry", r.Turn(defaultCaller).Run(ctx, []tool.Call{newLookupCall("a"), newRefundCall("a", "k"), newTagCall("a")})...)
	expectResults(t, "ok", r.sendCall(newRefundCall("b", "k")))
	r.expectRuns("b")
}

func TestHandlersSeeTheContext(t *testing.T) {
	type key struct{}
	r := newHarness(t)
	r.setHandler(func(ctx context.Context, _ testtool.Args) (any, error) {
		return fmt.Sprint(ctx.Value(key{}), tool.CallerFrom(ctx), len(tool.IdempotencyKey(ctx))), nil
	})
	turn := r.Turn(defaultCaller)
	for i, test := range []struct {
		call      tool.Call
		keyLength int
	}{{newLookupCall("a"), 0}, {newRefundCall("a", "k"), 64}, {newTagCall("a"), 0}} {
		got := parseEnvelope(t, turn.Call(context.WithValue(t.Context(), key{}, i), test.call)).Data
		if expected := fmt.Sprintf(`"%d {acme u1 c1} %d"`, i, test.keyLength); string(got) != expected {
			t.Errorf("got %s, expected %s", got, expected)
		}
	}
	if caller := tool.CallerFrom(t.Context()); caller != (tool.Caller{}) {
		t.Errorf("outside a call the caller is %v", caller)
	}
}

func TestDeprecatedToolRunsAndIsLogged(t *testing.T) {
	r := newHarness(t)
	expectResults(t, "ok ok", r.sendCall(newRawCall("find_invoice", `{"id":"a"}`)), r.sendCall(newRawCall("find_invoice", `{"id":"a"}`)))
	if log := r.log.String(); strings.Count(log, "tool=find_invoice use=get_invoice") != 2 {
		t.Errorf("logged: %s", log)
	}
}

func TestInterceptor(t *testing.T) {
	var audit []string
	r := newHarness(t,
		tool.WithInterceptor(func(ctx context.Context, call tool.Invocation, next func(context.Context) tool.Result) error {
			result := next(ctx)
			audit = append(audit, fmt.Sprint(call.Caller.User, " ", call.Tool.Name, " ", call.Args, " ", call.CoercionCount, " ", result.Code))
			return result.Err
		}),
		tool.WithInterceptor(func(ctx context.Context, call tool.Invocation, next func(context.Context) tool.Result) error {
			switch call.Args.(testtool.Args).ID {
			case "foreign":
				return &tool.Error{Code: tool.AuthFailed}
			case "busy":
				return &tool.Error{Code: tool.QuotaExceeded}
			case "forgotten":
				return nil
			case "after":
				next(ctx)
				panic(errHandler)
			}
			next(ctx)
			next(ctx)
			return nil
		}))
	expectResults(t, "ok auth_failed", r.sendCall(newRawCall("get_invoice", `{"id":"a","cents":"7"}`)), r.sendCall(newCancelCall("foreign", "k", "")))
	if expected := []string{"u1 get_invoice {a 7 } 1 ok", "u1 cancel_invoice {foreign 100 } 0 auth_failed"}; !slices.Equal(audit, expected) {
		t.Errorf("audited %q", audit)
	}
	if r.store.TakeSwapCount() != 0 {
		t.Error("a rejected call reached the store")
	}
	expectResults(t, "internal internal ok replayed",
		r.sendCall(newRefundCall("forgotten", "k")), r.sendCall(newLookupCall("after")), r.sendCall(newRefundCall("after", "k")), r.sendCall(newRefundCall("after", "k")))
	turn := r.Turn(defaultCaller)
	for range 3 {
		expectResults(t, "quota_exceeded+retry", turn.Call(t.Context(), newLookupCall("busy")))
	}
	r.expectRuns("a after after")
	r.failWith(context.DeadlineExceeded)
	expectResults(t, "timeout+retry timeout", turn.Call(t.Context(), newLookupCall("a")), turn.Call(t.Context(), newLookupCall("a")))
}

// synctest fails the test if any of its goroutines is left, so this checks
// goroutines as well as memory.
func TestCallsLeakNoGoroutineOrMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reg, err := tool.NewRegistry(testtool.All(func(ctx context.Context, args testtool.Args) (any, error) {
			switch args.ID {
			case "panics":
				panic(errHandler)
			case "heeds":
				<-ctx.Done()
				return nil, ctx.Err()
			}
			time.Sleep(time.Minute)
			return args.Note, nil
		}), tool.WithStore(tool.NewMemoryStore()), tool.WithTimeout(5*time.Second), tool.WithLogger(silent))
		if err != nil {
			t.Fatal(err)
		}
		note := strings.Repeat("x", 8<<10)
		load := func() int {
			for i := range 600 {
				id := []string{"panics", "heeds", "ignores"}[i%3]
				read := newRawCall("get_invoice", fmt.Sprintf(`{"id":%q,"note":%q}`, id, note))
				write := newRawCall("refund_invoice", fmt.Sprintf(`{"id":%q,"note":%q,"idempotency_key":"%d"}`, id, note, i))
				ctx, cancelContext := context.WithCancel(t.Context())
				time.AfterFunc(time.Duration(1+i%20)*time.Second, cancelContext)
				reg.Turn(defaultCaller).Run(ctx, []tool.Call{read, read, write})
			}
			time.Sleep(25 * time.Hour)
			reg.Turn(defaultCaller).Call(t.Context(), newRefundCall("panics", "sweep"))
			return liveBytes()
		}
		if before, after := load(), load(); after > before+100<<10 {
			t.Errorf("1,800 calls left %d bytes behind", after-before)
		}
	})
}
