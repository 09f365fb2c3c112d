package frameworks

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"charm.land/fantasy"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"
	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
	"github.com/toolgen/toolgen/tool/tooltest"
)

var testCaller = tool.Caller{Tenant: "acme", User: "u1", Conversation: "c1"}

type converseFunc = func(context.Context, *tool.Registry, [][]tool.Call) (tooltest.FrameworkRequest, error)

var loops = map[string]converseFunc{
	"eino": converseWithEino, "eino ToolsNode": converseWithToolsNode,
	"genkit":  converseWithGenkit,
	"fantasy": converseWithFantasy, "fantasy stream": converseWithFantasyStream,
}

// converseWithToolsNode calls a ToolsNode outside any graph.
func converseWithToolsNode(ctx context.Context, registry *tool.Registry, batches [][]tool.Call) (tooltest.FrameworkRequest, error) {
	config, err := EinoTools(ctx, registry)
	if err != nil {
		return tooltest.FrameworkRequest{}, err
	}
	node, err := compose.NewToolNode(ctx, &config)
	scripted := &scriptedEinoModel{batches: batches, request: tooltest.FrameworkRequest{Schemas: map[string]any{}}}
	for _, offered := range config.Tools {
		info, _ := offered.Info(ctx)
		scripted.request.Schemas[info.Name] = info.ParamsOneOf
	}
	var history, results []*schema.Message
	for err == nil {
		response, _ := scripted.Generate(ctx, history)
		if len(response.ToolCalls) == 0 {
			break
		}
		results, err = node.Invoke(ctx, response)
		history = append(history, results...)
	}
	return scripted.request, err
}

type streamingFantasyModel struct{ *scriptedFantasyModel }

func (m streamingFantasyModel) Stream(ctx context.Context, call fantasy.Call) (fantasy.StreamResponse, error) {
	response, err := m.Generate(ctx, call)
	var parts []fantasy.StreamPart
	for _, c := range response.Content.ToolCalls() {
		parts = append(parts, fantasy.StreamPart{Type: fantasy.StreamPartTypeToolCall, ID: c.ToolCallID, ToolCallName: c.ToolName, ToolCallInput: c.Input})
	}
	return slices.Values(append(parts, fantasy.StreamPart{Type: fantasy.StreamPartTypeFinish, FinishReason: response.FinishReason})), err
}

func converseWithFantasyStream(ctx context.Context, registry *tool.Registry, batches [][]tool.Call) (tooltest.FrameworkRequest, error) {
	scripted := &scriptedFantasyModel{batches: batches}
	_, err := NewFantasyAgent(streamingFantasyModel{scripted}, registry).Stream(ctx, fantasy.AgentStreamCall{Prompt: "Begin."})
	return scripted.request, err
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLedgerRegistry(t testing.TB, options ...tool.Option) (*Ledger, *tool.Registry) {
	ledger := new(Ledger)
	registry, err := tool.NewRegistry(Tools(ledger), append(options, tool.WithStore(tool.NewMemoryStore()))...)
	requireNoError(t, err)
	return ledger, registry
}

func newCall(name, args string) tool.Call { return tool.Call{Name: name, Args: []byte(args)} }

func newPostCalls(amounts ...int) (calls []tool.Call) {
	for _, cents := range amounts {
		calls = append(calls, newCall("post_entry", fmt.Sprintf(`{"cents":%d,"idempotency_key":"key-%d"}`, cents, cents)))
	}
	return calls
}

// numberCalls sets the ID of each call to its index in the conversation.
func numberCalls(batches ...[]tool.Call) [][]tool.Call {
	index := 0
	for _, batch := range batches {
		for i := range batch {
			batch[i].ID = strconv.Itoa(index)
			index++
		}
	}
	return batches
}

func expectCodes(t *testing.T, request tooltest.FrameworkRequest, expected string) {
	t.Helper()
	var codes []string
	for i := range len(request.Results) {
		codes = append(codes, string(request.Results[strconv.Itoa(i)].ParseCode()))
	}
	if got := strings.Join(codes, " "); got != expected {
		t.Errorf("got the codes %q, expected %q: %v", got, expected, request.Results)
	}
}

func expectAmounts(t *testing.T, ledger *Ledger, expected ...int64) {
	t.Helper()
	var amounts []int64
	for _, entry := range ledger.ListEntries() {
		amounts = append(amounts, entry.Cents)
	}
	if !slices.Equal(amounts, expected) {
		t.Errorf("the ledger has %v, expected %v", amounts, expected)
	}
}

func TestGuards(t *testing.T) {
	missingIndex := func() []tool.Call { return []tool.Call{newCall("get_entry", `{}`)} }
	for name, test := range map[string]struct {
		batches [][]tool.Call
		codes   string
		amounts []int64
		// skip is the prefix of the loops that answer the case themselves; see docs/frameworks.md.
		skip string
	}{
		"fan-out cap and write order": {
			batches: numberCalls(newPostCalls(1, 2, 3, 4, 5), newPostCalls(4, 5)),
			codes:   "ok ok ok quota_exceeded quota_exceeded ok ok", amounts: []int64{1, 2, 3, 4, 5},
		},
		"read after write": {
			batches: numberCalls(append(newPostCalls(1), newCall("get_entry", `{"index":0}`))),
			codes:   "ok ok", amounts: []int64{1},
		},
		"repair cap counts batches": {
			batches: numberCalls(slices.Concat(missingIndex(), missingIndex(), missingIndex()), missingIndex(), missingIndex()),
			codes:   "validation_failed validation_failed validation_failed validation_failed quota_exceeded",
		},
		"destructive call after a failed write": {
			batches: numberCalls([]tool.Call{newCall("post_entry", `{}`), newCall("clear_ledger", `{"idempotency_key":"key-1"}`)}),
			codes:   "validation_failed conflict",
		},
		"arguments that are not an object": {
			batches: numberCalls([]tool.Call{newCall("get_entry", `[0]`)}), codes: "validation_failed",
		},
		"incomplete JSON": {
			batches: numberCalls([]tool.Call{newCall("post_entry", `{"idempotency_key":"key-1","cents":12`)}),
			codes:   "validation_failed", skip: "genkit",
		},
		"unknown tool": {
			batches: numberCalls(append(newPostCalls(1), newCall("post_entries", `{}`))),
			codes:   "ok not_found", amounts: []int64{1}, skip: "fantasy",
		},
	} {
		for loop, converse := range loops {
			if test.skip != "" && strings.HasPrefix(loop, test.skip) {
				continue
			}
			t.Run(name+"/"+loop, func(t *testing.T) {
				ledger, registry := newLedgerRegistry(t)
				request, err := converse(glue.WithCaller(t.Context(), testCaller), registry, test.batches)
				requireNoError(t, err)
				expectCodes(t, request, test.codes)
				expectAmounts(t, ledger, test.amounts...)
			})
		}
	}
}

func TestLargeIntegersAreNotRounded(t *testing.T) {
	const digits = "9007199254740993"
	for loop, converse := range loops {
		t.Run(loop, func(t *testing.T) {
			ledger, registry := newLedgerRegistry(t)
			request, err := converse(glue.WithCaller(t.Context(), testCaller), registry, numberCalls([]tool.Call{
				newCall("post_entry", `{"cents":"`+digits+`","idempotency_key":"key-1"}`),
				newCall("post_entry", `{"cents":`+digits+`,"idempotency_key":"key-2"}`),
			}))
			requireNoError(t, err)
			if loop == "genkit" {
				expectCodes(t, request, "ok validation_failed")
				expectAmounts(t, ledger, 1<<53+1)
			} else {
				expectAmounts(t, ledger, 1<<53+1, 1<<53+1)
			}
			if text := request.Results["0"].Text; !strings.Contains(text, digits) {
				t.Errorf("the result %s lacks %s", text, digits)
			}
		})
	}
}

func TestMissingCaller(t *testing.T) {
	for loop, converse := range loops {
		ledger, registry := newLedgerRegistry(t)
		if _, err := converse(t.Context(), registry, numberCalls(newPostCalls(1))); !errors.Is(err, glue.ErrNoCaller) {
			t.Errorf("%s: got %v, expected ErrNoCaller", loop, err)
		}
		expectAmounts(t, ledger)
	}
}

func TestAllowList(t *testing.T) {
	allowList := tool.WithAllowList(map[string][]string{"acme": {"get_entry"}, "globex": {"post_entry"}})
	for loop, converse := range loops {
		t.Run(loop, func(t *testing.T) {
			ledger, registry := newLedgerRegistry(t, allowList)
			request, err := converse(glue.WithCaller(t.Context(), testCaller), registry, numberCalls(newPostCalls(1)))
			requireNoError(t, err)
			if offered := slices.Collect(maps.Keys(request.Schemas)); !slices.Equal(offered, []string{"get_entry"}) {
				t.Errorf("the model is offered %v", offered)
			}
			if !strings.HasPrefix(loop, "fantasy") {
				expectCodes(t, request, "auth_failed")
			}
			expectAmounts(t, ledger)
		})
	}
	t.Run("a ToolsNode that was built for another tenant", func(t *testing.T) {
		ledger, registry := newLedgerRegistry(t, allowList)
		if _, err := EinoTools(t.Context(), registry); !errors.Is(err, glue.ErrNoCaller) {
			t.Errorf("got %v, expected ErrNoCaller", err)
		}
		config, err := EinoTools(glue.WithCaller(t.Context(), tool.Caller{Tenant: "globex"}), registry)
		requireNoError(t, err)
		results := invokeToolsNode(t, config, newPostCalls(1))
		if !strings.Contains(results[0].Content, "auth_failed") {
			t.Errorf("got %s, expected auth_failed", results[0].Content)
		}
		expectAmounts(t, ledger)
	})
}

func invokeToolsNode(t *testing.T, config compose.ToolsNodeConfig, calls []tool.Call) []*schema.Message {
	node, err := compose.NewToolNode(t.Context(), &config)
	requireNoError(t, err)
	response, _ := (&scriptedEinoModel{batches: numberCalls(calls)}).Generate(t.Context(), nil)
	results, err := node.Invoke(glue.WithCaller(t.Context(), testCaller), response)
	requireNoError(t, err)
	return results
}

// These hosts pass only the tools, so the framework calls them concurrently and hides the batch.
func TestWritesDoNotOverlapInHiddenBatch(t *testing.T) {
	for name, run := range map[string]func(*testing.T, *tool.Registry, []tool.Call){
		"eino": func(t *testing.T, registry *tool.Registry, calls []tool.Call) {
			config, err := EinoTools(t.Context(), registry)
			requireNoError(t, err)
			invokeToolsNode(t, compose.ToolsNodeConfig{Tools: config.Tools}, calls)
		},
		"genkit": func(t *testing.T, registry *tool.Registry, calls []tool.Call) {
			ctx := glue.WithCaller(t.Context(), testCaller)
			tools, _, err := GenkitTools(ctx, registry)
			requireNoError(t, err)
			g := (&scriptedGenkitModel{batches: numberCalls(calls)}).initGenkit(ctx)
			_, err = genkit.Generate(ctx, g, ai.WithPrompt("Begin."), ai.WithTools(tools...))
			requireNoError(t, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			var runningCount atomic.Int32
			ledger, registry := newLedgerRegistry(t, tool.WithInterceptor(func(ctx context.Context, _ tool.Invocation, next func(context.Context) tool.Result) error {
				defer runningCount.Add(-1)
				if runningCount.Add(1) > 1 {
					t.Error("two writes overlap")
				}
				time.Sleep(2 * time.Millisecond)
				next(ctx)
				return nil
			}))
			run(t, registry, newPostCalls(1, 2, 3, 4, 5))
			if count := len(ledger.ListEntries()); count != 5 {
				t.Errorf("%d writes ran, expected 5", count)
			}
		})
	}
}

func TestGenkitRunsOnlyWhatHostSelects(t *testing.T) {
	ledger, registry := newLedgerRegistry(t)
	ctx := glue.WithCaller(t.Context(), testCaller)
	tools, middleware, err := GenkitTools(ctx, registry)
	requireNoError(t, err)
	g := (&scriptedGenkitModel{batches: numberCalls(newPostCalls(1, 2))}).initGenkit(ctx)
	response, err := genkit.Generate(ctx, g, ai.WithPrompt("Begin."), ai.WithTools(tools...), ai.WithMiddleware(middleware), ai.WithReturnToolRequests(true))
	requireNoError(t, err)
	selected := response.ToolRequests()[1]
	index := slices.IndexFunc(tools, func(ref ai.ToolRef) bool { return ref.Name() == selected.Name })
	_, err = tools[index].(ai.Tool).RunRaw(ctx, selected.Input)
	requireNoError(t, err)
	expectAmounts(t, ledger, 2)
}

func TestGenkitRejectsTruncatedResponse(t *testing.T) {
	ledger, registry := newLedgerRegistry(t)
	ctx := glue.WithCaller(t.Context(), testCaller)
	scripted := &scriptedGenkitModel{batches: numberCalls(newPostCalls(1))}
	g := scripted.initGenkit(ctx)
	model := genkit.DefineModel(g, "test/truncated", &ai.ModelOptions{Supports: &ai.ModelSupports{Tools: true, Multiturn: true}},
		func(ctx context.Context, request *ai.ModelRequest, _ ai.ModelStreamCallback) (*ai.ModelResponse, error) {
			response, err := scripted.generateResponse(ctx, request, nil)
			response.FinishReason = ai.FinishReasonLength
			return response, err
		})
	_, err := GenkitGenerate(ctx, g, registry, ai.WithModel(model), ai.WithPrompt("Begin."))
	requireNoError(t, err)
	expectCodes(t, scripted.request, "validation_failed")
	expectAmounts(t, ledger)
}
