package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

var (
	defaultCaller = tool.Caller{Tenant: "acme", User: "u1", Conversation: "c1"}

	errHandler = errors.New("secret: password=hunter2")
)

// harness is a registry with a tool of each kind, all served by one handler.
type harness struct {
	*tool.Registry
	t     testing.TB
	store *testtool.FaultyStore
	log   *syncBuffer

	mu      sync.Mutex
	handler testtool.Handler
	ran     []string // the id argument of each run, in the order of starting
}

func newHarness(t testing.TB, options ...tool.Option) *harness {
	return newHarnessWithStore(t, tool.NewMemoryStore(), options...)
}

// newHarnessWithStore returns one replica of a service that may share store with others.
func newHarnessWithStore(t testing.TB, store tool.Store, options ...tool.Option) *harness {
	t.Helper()
	r := &harness{t: t, store: &testtool.FaultyStore{Store: store}, log: new(syncBuffer)}
	tools := testtool.All(func(ctx context.Context, args testtool.Args) (any, error) {
		r.mu.Lock()
		r.ran = append(r.ran, args.ID)
		handler, n := r.handler, len(r.ran)
		r.mu.Unlock()
		if handler == nil {
			return n, nil
		}
		return handler(ctx, args)
	})
	options = append([]tool.Option{tool.WithStore(r.store), tool.WithLogger(slog.New(slog.NewTextHandler(r.log, nil)))}, options...)
	var err error
	r.Registry, err = tool.NewRegistry(tools, options...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *harness) setHandler(handler testtool.Handler) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.handler = handler
}

// failWith has every handler return err.
func (r *harness) failWith(err error) {
	r.setHandler(func(context.Context, testtool.Args) (any, error) { return nil, err })
}

// blockHandlers has every handler ignore its context and wait for release.
func (r *harness) blockHandlers() (release func()) {
	released := make(chan struct{})
	r.setHandler(func(context.Context, testtool.Args) (any, error) {
		<-released
		return "late", nil
	})
	return sync.OnceFunc(func() { close(released) })
}

// sendCall makes one call in a turn of its own.
func (r *harness) sendCall(call tool.Call) tool.Result {
	return r.Turn(defaultCaller).Call(context.Background(), call)
}

func (r *harness) getRuns() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.ran, " ")
}

func (r *harness) expectRuns(expected string) {
	r.t.Helper()
	if got := r.getRuns(); got != expected {
		r.t.Errorf("the handlers ran for %q, expected %q", got, expected)
	}
}

func newRawCall(name, args string) tool.Call { return tool.Call{Name: name, Args: []byte(args)} }
func newLookupCall(id string) tool.Call {
	return newRawCall("get_invoice", fmt.Sprintf(`{"id":%q}`, id))
}
func newTagCall(id string) tool.Call { return newRawCall("tag_invoice", fmt.Sprintf(`{"id":%q}`, id)) }

var (
	newRefundCall = testtool.Refund
	newCancelCall = testtool.Cancel
)

type envelope struct {
	OK        bool
	Data      json.RawMessage
	Replayed  bool
	Note      string
	Code      tool.Code
	Retryable bool
	Hint      string
	Evidence  map[string]any
}

// parseEnvelope parses a result's envelope, and checks what holds for every one.
func parseEnvelope(t testing.TB, result tool.Result) envelope {
	t.Helper()
	var e envelope
	var keys map[string]any
	if err := errors.Join(json.Unmarshal(result.JSON, &e), json.Unmarshal(result.JSON, &keys)); err != nil {
		t.Fatalf("%s: %v", result.JSON, err)
	}
	isValid := result.Code == tool.OK && result.Err == nil && result.Confirmation == nil
	if !e.OK {
		isValid = len(keys) == 5 && e.Code == result.Code && e.Hint != "" && e.Evidence != nil && result.Err != nil
	}
	if !isValid || result.Replayed != e.Replayed || strings.Contains(string(result.JSON), "hunter2") {
		t.Fatalf("invalid result: code %s, error %v, envelope %s", result.Code, result.Err, result.JSON)
	}
	return e
}

// summarizeResults returns "ok", "replayed", or a failure's code followed by "+retry" if it is retryable.
func summarizeResults(t testing.TB, results ...tool.Result) string {
	t.Helper()
	var words []string
	for _, result := range results {
		switch e := parseEnvelope(t, result); {
		case e.Replayed:
			words = append(words, "replayed")
		case e.Retryable:
			words = append(words, string(result.Code)+"+retry")
		default:
			words = append(words, string(result.Code))
		}
	}
	return strings.Join(words, " ")
}

func expectResults(t testing.TB, expected string, results ...tool.Result) {
	t.Helper()
	if got := summarizeResults(t, results...); got != expected {
		t.Errorf("got %s, expected %s; the last envelope is %s", got, expected, results[len(results)-1].JSON)
	}
}

func expectText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %s", part, text)
		}
	}
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
