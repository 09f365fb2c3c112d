package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/openai/openai-go/v4/packages/param"
	"github.com/openai/openai-go/v4/responses"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
	"github.com/toolgen/toolgen/tool/tooltest/loopback"
)

// runForClaude runs a test on Anthropic and Bedrock. Every reply has a thinking block.
func runForClaude(t *testing.T, script []loopback.Reply, test func(*harness)) {
	script = slices.Clone(script)
	for i := range script {
		script[i].Thinking = "Let me think."
	}
	runForDialects(t, script, test, tool.Anthropic, tool.Bedrock)
}

// simulateRestart leaves the agent with only its messages, as in a process that loaded them.
func (r *harness) simulateRestart() {
	switch a := r.agent.(type) {
	case *anthropicAgent:
		a.params.Tools, a.params.Messages = nil, copyThroughJSON(r, a.params.Messages)
	case *bedrockAgent:
		a.input.ToolConfig = nil
	case *responsesAgent:
		a.params.Tools = nil
		items := a.params.Input.OfInputItemList
		for i, item := range items {
			text, err := json.Marshal(item)
			requireNoError(r, err)
			items[i] = param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(text))
		}
	}
}

func copyThroughJSON[T any](t testing.TB, value T) T {
	text, err := json.Marshal(value)
	requireNoError(t, err)
	return *decodeJSON[T](t, string(text))
}

// newLargeCatalog returns 40 tools that match "hello", then feed_walrus and wash_zebra.
func (r *harness) newLargeCatalog() (tools []tool.Tool) {
	for i := range 40 {
		tools = append(tools, testtool.New(fmt.Sprint("hello_", i), tool.ReadOnly, r.echoArgs))
	}
	return append(tools, testtool.New("feed_walrus", tool.ReadOnly, r.echoArgs), testtool.New("wash_zebra", tool.ReadOnly, r.echoArgs))
}

// sendRouted sends a message with default routing, in a new process that loaded the
// messages and state.
func (r *harness) sendRouted(tools []tool.Tool, state *route.State, message string) loopback.Request {
	r.Helper()
	r.simulateRestart()
	*state = copyThroughJSON(r, *state)
	router, err := route.New(tools)
	requireNoError(r, err)
	r.registry = newRegistry(r, router.Tools())
	selection, err := router.Select(r.Context(), r.registry.Turn(tool.Caller{}), state, r.dialect, message)
	requireNoError(r, err)
	return r.sendMessage(selection)
}

func (r *harness) expectThinkingCount(request loopback.Request, expected int) {
	r.Helper()
	if request.ThinkingCount != expected {
		r.Errorf("the request has %d thinking blocks, expected %d", request.ThinkingCount, expected)
	}
}

func TestServerRejectsChangedThinkingPrefix(t *testing.T) {
	runForClaude(t, []loopback.Reply{done, done}, func(r *harness) {
		r.sendMessage(fixedOffer{})
		var err error
		switch a := r.agent.(type) {
		case *anthropicAgent:
			a.params.Tools = a.params.Tools[1:]
			a.params.Messages = append(a.params.Messages, anthropic.NewUserMessage(anthropic.NewTextBlock("Hello.")))
			_, err = a.sendRequest(r.Context())
		case *bedrockAgent:
			a.input.ToolConfig.Tools = a.input.ToolConfig.Tools[1:]
			_, err = a.sendRequest(r.Context())
		}
		if err == nil || !strings.Contains(err.Error(), "prefix of the thinking block") {
			r.Errorf("got %v", err)
		}
	})
}

func TestThinkingIsRemovedOnlyWhenToolsChange(t *testing.T) {
	for name, change := range map[string]func(*harness) fixedOffer{
		"offer":    func(*harness) fixedOffer { return fixedOffer{Tools: []string{"get_invoice"}} },
		"no tools": func(*harness) fixedOffer { return fixedOffer{Tools: []string{}} },
		"deploy": func(r *harness) fixedOffer {
			tools := testtool.All(r.echoArgs)
			tools[0].Description += " Reworded."
			r.registry = newRegistry(r, tools)
			return fixedOffer{}
		},
		"allow-list": func(r *harness) fixedOffer {
			allow := func(context.Context, tool.Caller) ([]string, error) { return []string{"tag_invoice"}, nil }
			var err error
			r.registry, err = tool.NewRegistry(testtool.All(r.echoArgs), tool.WithStore(tool.NewMemoryStore()), tool.WithAllowFunc(allow))
			requireNoError(r, err)
			return fixedOffer{}
		},
	} {
		for _, restart := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/restart=%v", name, restart), func(t *testing.T) {
				runForClaude(t, []loopback.Reply{newCallReply("get_invoice", `{"id":"a"}`), done, done, done}, func(r *harness) {
					r.sendMessage(fixedOffer{})
					r.expectThinkingCount(r.sendMessage(fixedOffer{NoCache: true}), 2)
					if restart {
						r.simulateRestart()
					}
					r.expectThinkingCount(r.sendMessage(change(r)), 0)
				})
			})
		}
	}
}

func TestRoutingKeepsThinkingAcrossProcesses(t *testing.T) {
	script := []loopback.Reply{done, done, newCallReply("search_tools", `{"query":"walrus"}`), done, done, done, done, done, done}
	runForClaude(t, script, func(r *harness) {
		tools, state := r.newLargeCatalog(), new(route.State)
		if callable := strings.Fields(joinToolNames(r.sendRouted(tools, state, "hello").Tools, isCallable)); len(callable) != 11 {
			r.Errorf("the first request loads %v", callable)
		}
		r.expectThinkingCount(r.sendRouted(tools, state, "hello"), 1)

		// Bedrock has no deferred loading, so its tools change with the message.
		expected := map[tool.Dialect]int{tool.Anthropic: 3, tool.Bedrock: 1}[r.dialect]
		r.expectThinkingCount(r.sendRouted(tools, state, "wash the zebra"), expected)
		if r.hasDialect(tool.Anthropic) {
			tools[41].Description += " Reworded." // deferred, and never referenced
		}
		r.expectThinkingCount(r.sendRouted(tools, state, ""), expected+1)

		tools[40].Description += " Reworded." // loaded by the search
		r.expectThinkingCount(r.sendRouted(tools, state, ""), 0)

		stored := `{"format":1,"tools":["search_tools","hello_39"],"prefix":2,"kept":["hello_39"]}` // has no digest
		state = decodeJSON[route.State](r, stored)
		r.expectThinkingCount(r.sendRouted(tools, state, ""), 0)
		r.expectThinkingCount(r.sendRouted(tools, state, ""), 1)
		state.HistoryCut()
		r.expectThinkingCount(r.sendRouted(tools, state, ""), 0)
	})
}

func TestStrictBudgetDependsOnModel(t *testing.T) {
	tools := make([]tool.Tool, 260)
	for i := range tools {
		tools[i] = testtool.New(fmt.Sprint("tool_", i), tool.ReadOnly, nil)
		tools[i].Schemas = &tool.Schemas{Canonical: `{"type":"object","properties":{"id":{"type":"string"}},"additionalProperties":false}`, StrictAnthropic: true}
	}
	runForDialects(t, []loopback.Reply{done, done, done}, func(r *harness) {
		r.registry = newRegistry(r, tools)
		for model, expected := range map[string]int{"claude-sonnet-5-5": 20, "claude-opus-4-20250514": 20, "claude-opus-5-6": 256} {
			switch a := r.agent.(type) {
			case *anthropicAgent:
				a.params.Model = model
			case *bedrockAgent:
				a.input.ModelId = new("us.anthropic." + model)
			}
			strictNames := joinToolNames(r.sendMessage(fixedOffer{}).Tools, func(t loopback.Tool) bool { return t.Strict })
			if got := len(strings.Fields(strictNames)); got != expected {
				r.Errorf("%s has %d strict tools, expected %d", model, got, expected)
			}
		}
	}, tool.Anthropic, tool.Bedrock)
}
