package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
	"github.com/toolgen/toolgen/tool/route"
	"github.com/toolgen/toolgen/tool/tooltest/loopback"
)

// fixedOffer is a Selection that never changes.
type fixedOffer glue.Offer

func (o fixedOffer) Offer() glue.Offer   { return glue.Offer(o) }
func (fixedOffer) Observe([]tool.Result) {}

// A harness is an agent with a scripted model, and tools that echo their arguments.
type harness struct {
	*testing.T
	dialect  tool.Dialect
	server   *loopback.Server
	agent    Agent
	registry *tool.Registry

	mu           sync.Mutex
	receivedArgs []testtool.Args
}

func (r *harness) echoArgs(_ context.Context, args testtool.Args) (any, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.receivedArgs = append(r.receivedArgs, args)
	return map[string]any{args.ID: args.Cents}, nil
}

func newRegistry(t testing.TB, tools []tool.Tool) *tool.Registry {
	t.Helper()
	registry, err := tool.NewRegistry(tools, tool.WithStore(tool.NewMemoryStore()))
	if err != nil {
		t.Fatal(err)
	}
	return registry
}

// runForEachProvider runs a test on every API, with and without streaming.
func runForEachProvider(t *testing.T, script []loopback.Reply, test func(*harness)) {
	runForDialects(t, script, test)
}

// runForDialects is runForEachProvider for the given dialects, or for all if there are none.
func runForDialects(t *testing.T, script []loopback.Reply, test func(*harness), dialects ...tool.Dialect) {
	providers := append(slices.Clone(Providers),
		Provider{Dialect: tool.BedrockNova, Model: "us.amazon.nova-pro-v1:0", New: newBedrock})
	for _, provider := range providers {
		if len(dialects) > 0 && !slices.Contains(dialects, provider.Dialect) {
			continue
		}
		for _, stream := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/stream=%v", provider.Dialect, stream), func(t *testing.T) {
				r := &harness{T: t, dialect: provider.Dialect, server: loopback.NewServer(script...)}
				defer r.server.Close()
				var err error
				r.agent, err = provider.New(t.Context(), Endpoint{URL: r.server.URL, Key: "scripted", Model: provider.Model, Stream: stream})
				if err != nil {
					t.Fatal(err)
				}
				r.registry = newRegistry(t, testtool.All(r.echoArgs))
				test(r)
			})
		}
	}
}

// sendMessage sends one user message and returns the last resulting request.
func (r *harness) sendMessage(tools Selection) loopback.Request {
	r.Helper()
	if _, err := r.agent.Answer(r.Context(), r.registry.Turn(tool.Caller{User: "ada"}), tools, "Hello."); err != nil {
		r.Fatal(err)
	}
	requests := r.server.Requests()
	return requests[len(requests)-1]
}

func (r *harness) hasDialect(dialects ...tool.Dialect) bool {
	return slices.Contains(dialects, r.dialect)
}

var done = loopback.Reply{Text: "Done."}

func newCallReply(name string, args ...string) (reply loopback.Reply) {
	for _, text := range args {
		reply.Calls = append(reply.Calls, loopback.Call{Name: name, Args: text})
	}
	return reply
}

func listCodes(results []loopback.Result) (list []string) {
	for _, result := range results {
		code := "ok"
		if envelope := jsontree.MustParse(result.Envelope); !envelope.Get("ok").IsTrue() {
			code = envelope.Get("code").Str()
		}
		list = append(list, code)
	}
	return list
}

func joinToolNames(tools []loopback.Tool, keep func(loopback.Tool) bool) string {
	var list []string
	for _, t := range tools {
		if keep == nil || keep(t) {
			list = append(list, t.Name)
		}
	}
	return strings.Join(list, " ")
}

func isCallable(t loopback.Tool) bool { return !t.Held }
func isCached(t loopback.Tool) bool   { return t.Cached }

func TestResultsAreSentInOneMessageInOrder(t *testing.T) {
	batch := newCallReply("get_invoice", `{"id":"a<é>"}`, `{"id":7}`, `{"id":"c","cents":0}`)
	batch.Text = "Looking."
	batch.Calls = append(batch.Calls, loopback.Call{Name: "multi_tool_use.parallel", Args: `{}`})
	runForEachProvider(t, []loopback.Reply{batch, done}, func(r *harness) {
		results := r.sendMessage(fixedOffer{}).Results
		if got, expected := listCodes(results), []string{"ok", "validation_failed", "ok", "not_found"}; !slices.Equal(got, expected) {
			r.Fatalf("got %v, expected %v", got, expected)
		}
		if got := jsontree.MustParse(results[0].Envelope); !got.Equal(jsontree.MustParse(`{"ok":true,"data":{"a<é>":100}}`)) {
			r.Errorf("the first result is %s", got)
		}
		if flags := !r.hasDialect(tool.OpenAI, tool.OpenAIResponses); results[0].IsError || results[1].IsError != flags {
			r.Errorf("the error flags are wrong: %+v", results)
		}
	})
}

func TestTruncatedCallsNeverRun(t *testing.T) {
	truncated := newCallReply("get_invoice", `{"id":"whole"}`, `{"id":"half of this is lost"}`)
	truncated.CutOff = true
	runForEachProvider(t, []loopback.Reply{truncated, done}, func(r *harness) {
		results := r.sendMessage(fixedOffer{}).Results
		if len(r.receivedArgs) > 0 || len(results) != 2 || !strings.Contains(results[1].Envelope, "cut off") {
			r.Errorf("ran %v, with results %+v", r.receivedArgs, results)
		}
	})
}

// Arguments that are not a JSON object must be rejected, not decoded as {}, and must
// not invalidate the history.
func TestMalformedArgumentsAreRejected(t *testing.T) {
	runForEachProvider(t, []loopback.Reply{newCallReply("get_invoice", `{"id":"a",,}`), done}, func(r *harness) {
		request := r.sendMessage(fixedOffer{})
		if got := listCodes(request.Results); len(r.receivedArgs) > 0 || !slices.Equal(got, []string{"validation_failed"}) {
			r.Errorf("ran %v, with results %v", r.receivedArgs, got)
		}
		asText := r.hasDialect(tool.OpenAI, tool.OpenAIResponses) || strings.HasSuffix(r.Name(), "true") && !r.hasDialect(tool.Gemini)
		if asText && strings.Contains(request.Results[0].Envelope, "is required") {
			r.Errorf("the arguments were read as {}: %s", request.Results[0].Envelope)
		}
	})
}

func TestLargeIntegersAreExactOrRejected(t *testing.T) {
	const large = 9100000000000000001
	script := []loopback.Reply{newCallReply("get_invoice", `{"id":"number","cents":9100000000000000001}`, `{"id":"text","cents":"9100000000000000001"}`), done}
	runForEachProvider(t, script, func(r *harness) {
		results, expected := r.sendMessage(fixedOffer{}).Results, []string{"ok", "ok"}
		if r.hasDialect(tool.Gemini) {
			expected[0] = "validation_failed"
		}
		if got := listCodes(results); !slices.Equal(got, expected) {
			r.Fatalf("got %v, expected %v", got, expected)
		}
		for _, args := range r.receivedArgs {
			if args.Cents != large {
				r.Errorf("the handler got %d", args.Cents)
			}
		}
		if !strings.Contains(results[1].Envelope, fmt.Sprint(large)) {
			r.Errorf("the result lost digits: %s", results[1].Envelope)
		}
	})
}

// Gemini interprets a $ref key in a result as a media reference.
func TestResultWithRefKey(t *testing.T) {
	runForEachProvider(t, []loopback.Reply{newCallReply("get_invoice", `{"id":"$ref"}`), done}, func(r *harness) {
		if got := r.sendMessage(fixedOffer{}).Results[0].Envelope; got != `{"ok":true,"data":{"$ref":100}}` {
			r.Errorf("got %s", got)
		}
	})
}

func TestEmptyReplyLeavesTheHistoryUsable(t *testing.T) {
	runForEachProvider(t, []loopback.Reply{{}, newCallReply("get_invoice", `{"id":"a"}`), done}, func(r *harness) {
		r.sendMessage(fixedOffer{})
		if got := listCodes(r.sendMessage(fixedOffer{}).Results); !slices.Equal(got, []string{"ok"}) {
			r.Errorf("got %v", got)
		}
	})
}

func TestSequential(t *testing.T) {
	runForEachProvider(t, []loopback.Reply{done, done}, func(r *harness) {
		if r.sendMessage(fixedOffer{}).Sequential {
			r.Error("parallel calls are disabled by default")
		}
		if got, expected := r.sendMessage(fixedOffer{Sequential: true}).Sequential, !r.hasDialect(tool.Gemini, tool.BedrockNova); got != expected {
			r.Errorf("sequential is %v, expected %v", got, expected)
		}
	})
}

func TestCacheBreakpointFollowsTheLoadedTools(t *testing.T) {
	runForEachProvider(t, []loopback.Reply{done, done}, func(r *harness) {
		expected := ""
		if r.hasDialect(tool.Anthropic, tool.Bedrock) {
			expected = "get_invoice"
		}
		if got := joinToolNames(r.sendMessage(fixedOffer{Tools: []string{"tag_invoice", "get_invoice"}, Hold: true}).Tools, isCached); got != expected {
			r.Errorf("the breakpoint follows %q, expected %q", got, expected)
		}
		if got := joinToolNames(r.sendMessage(fixedOffer{NoCache: true}).Tools, isCached); got != "" {
			r.Errorf("with NoCache, a breakpoint follows %q", got)
		}
	})
}

func TestHoldRestrictsCallsWithoutChangingToolList(t *testing.T) {
	runForEachProvider(t, []loopback.Reply{done, done, done}, func(r *harness) {
		first := r.sendMessage(fixedOffer{Tools: []string{"tag_invoice"}, Hold: true}).Tools
		second := r.sendMessage(fixedOffer{Tools: []string{"tag_invoice", "refund_invoice"}, Hold: true}).Tools
		if got := joinToolNames(first, isCallable); got != "tag_invoice" {
			r.Errorf("at first the model may call %q", got)
		}
		if got := joinToolNames(second, isCallable); got != "tag_invoice refund_invoice" && got != "refund_invoice tag_invoice" {
			r.Errorf("then it may call %q", got)
		}
		if r.hasDialect(tool.OpenAI, tool.OpenAIResponses, tool.Gemini) && (len(first) != 6 || joinToolNames(first, nil) != joinToolNames(second, nil)) {
			r.Errorf("the list went from %q to %q", joinToolNames(first, nil), joinToolNames(second, nil))
		}
		if all := r.sendMessage(fixedOffer{}).Tools; len(all) != 6 || joinToolNames(all, isCallable) != joinToolNames(all, nil) {
			r.Errorf("with all tools offered, the model may call only %q", joinToolNames(all, isCallable))
		}
	})
}

func TestNoToolsAfterSomeWereUsed(t *testing.T) {
	runForEachProvider(t, []loopback.Reply{newCallReply("get_invoice", `{"id":"a"}`), done, done}, func(r *harness) {
		r.sendMessage(fixedOffer{Tools: []string{"get_invoice"}, Hold: true, Sequential: true})
		expected := ""
		if r.hasDialect(tool.Bedrock, tool.BedrockNova) {
			expected = glue.BedrockPlaceholder().Name
		}
		if got := joinToolNames(r.sendMessage(fixedOffer{Tools: []string{}}).Tools, nil); got != expected {
			r.Errorf("offered %q, expected %q", got, expected)
		}
	})
}

func TestSearchMakesToolCallable(t *testing.T) {
	script := []loopback.Reply{newCallReply("search_tools", `{"query":"walrus"}`), newCallReply("feed_walrus", `{"id":"w"}`), done, done}
	runForEachProvider(t, script, func(r *harness) {
		tools := make([]tool.Tool, 40)
		for i := range tools {
			tools[i] = testtool.New(fmt.Sprint("hello_", i), tool.ReadOnly, r.echoArgs)
		}
		router, err := route.New(append(tools, testtool.New("feed_walrus", tool.ReadOnly, r.echoArgs)), route.WithStrategy(route.Hold))
		if err != nil {
			r.Fatal(err)
		}
		r.registry = newRegistry(r, router.Tools())
		selection, err := router.Select(r.Context(), r.registry.Turn(tool.Caller{}), new(route.State), r.dialect, "Hello.")
		if err != nil {
			r.Fatal(err)
		}
		r.sendMessage(selection)

		before, after := r.server.Requests()[0], r.server.Requests()[1]
		if strings.Contains(joinToolNames(before.Tools, isCallable), "walrus") {
			r.Fatal("the tool was offered before the search")
		}
		callable := joinToolNames(after.Tools, isCallable)
		if r.hasDialect(tool.Anthropic) {
			if !slices.Equal(before.Tools, after.Tools) {
				r.Error("the search changed the tools, which invalidates the cache")
			}
			callable = strings.Join(after.Results[0].Loaded, " ")
		}
		if !strings.Contains(callable, "feed_walrus") || len(r.receivedArgs) != 1 {
			r.Errorf("after the search the model can call %q, and ran %v", callable, r.receivedArgs)
		}

		// The conversation continues after the found tool is removed from the registry.
		r.registry = newRegistry(r, tools)
		r.sendMessage(fixedOffer{})
	})
}
