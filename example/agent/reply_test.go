package agent

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/openai/openai-go/v4/responses"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
	"github.com/toolgen/toolgen/tool/route"
	"github.com/toolgen/toolgen/tool/tooltest/loopback"
)

func (r *harness) requestAnswer() (string, error) {
	return r.agent.Answer(r.Context(), r.registry.Turn(tool.Caller{}), fixedOffer{}, "Hello.")
}

func TestMalformedRepliesAreDiscardedAndRetried(t *testing.T) {
	for d, reason := range map[tool.Dialect]string{
		tool.Anthropic: "schema_enforcement_failed", tool.Gemini: "MALFORMED_FUNCTION_CALL",
		tool.Bedrock: "malformed_tool_use", tool.BedrockNova: "malformed_model_output",
	} {
		empty, withCall := loopback.Reply{StopReason: reason}, newCallReply("get_invoice", `{"id":"a"}`)
		withCall.StopReason = reason
		script := append([]loopback.Reply{empty, withCall, done}, slices.Repeat([]loopback.Reply{empty}, 100)...)
		runForDialects(t, script, func(r *harness) {
			if answer, err := r.requestAnswer(); answer != done.Text || err != nil || len(r.receivedArgs) > 0 {
				r.Fatalf("got %q, %v, and ran %v", answer, err, r.receivedArgs)
			}
			if requests := r.server.Requests(); requests[2].Body != requests[0].Body {
				r.Errorf("the retry differs from the first request: %s", requests[2].Body)
			}
			if _, err := r.requestAnswer(); !errors.Is(err, ErrTooManySteps) {
				r.Errorf("repeated malformed replies returned %v", err)
			}
		}, d)
	}
}

func TestFailedGenerationsAreErrors(t *testing.T) {
	for d, reason := range map[tool.Dialect]string{
		tool.OpenAI: "content_filter", tool.OpenAIResponses: "failed", tool.Anthropic: "refusal", tool.Gemini: "SAFETY", tool.Bedrock: "content_filtered",
	} {
		runForDialects(t, []loopback.Reply{{StopReason: reason}, {CutOff: true}, done}, func(r *harness) {
			_, err := r.requestAnswer()
			if failure, ok := errors.AsType[*glue.GenerationError](err); !ok || failure.Reason != reason || failure.Retryable {
				r.Errorf("got %v, expected the reason %s", err, reason)
			}
			if _, err := r.requestAnswer(); err == nil {
				r.Error("an empty reply at the token limit is not an error")
			}
			r.sendMessage(fixedOffer{})
		}, d)
	}
	blocked := decodeJSON[genai.GenerateContentResponse](t, `{"promptFeedback":{"blockReason":"BLOCKLIST"}}`)
	if err := GeminiCheckReply(blocked); err == nil || !strings.Contains(err.Error(), "BLOCKLIST") {
		t.Errorf("a blocked prompt returned %v", err)
	}
}

func TestCallsInAnotherNamespaceNeverRun(t *testing.T) {
	batch := newCallReply("get_invoice", `{"id":"foreign"}`, `{"id":"own"}`)
	batch.Calls[0].Namespace = "crm"
	runForDialects(t, []loopback.Reply{batch, done}, func(r *harness) {
		codes := listCodes(r.sendMessage(fixedOffer{}).Results)
		if !slices.Equal(codes, []string{"not_found", "ok"}) || len(r.receivedArgs) != 1 || r.receivedArgs[0].ID != "own" {
			r.Errorf("ran %v, with results %v", r.receivedArgs, codes)
		}
	}, tool.OpenAIResponses, tool.Anthropic)
}

func TestResponsesOutputRepeatsCaller(t *testing.T) {
	const caller = `{"type":"program","caller_id":"p1"}`
	var params responses.ResponseNewParams
	reply := decodeJSON[responses.Response](t, `{"output":[{"type":"function_call","call_id":"c1","name":"f","caller":`+caller+`}]}`)
	OpenAIResponsesAppend(&params, reply, []tool.Result{{ID: "c1", JSON: []byte("{}")}})
	expectJSON(t, params, "/input/1/caller", caller)
}

func TestAnthropicContainerIsSentAgain(t *testing.T) {
	reply := decodeJSON[anthropic.Message](t, `{"container":{"id":"c1"},"content":[]}`)
	var params anthropic.MessageNewParams
	AnthropicAppend(&params, reply, nil)
	expectJSON(t, params, "/container", `"c1"`)

	params.Container = anthropic.MessageCreateParamsContainerUnion{OfContainers: &anthropic.ContainerParams{Skills: []anthropic.SkillParams{{SkillID: "pdf"}}}}
	AnthropicAppend(&params, reply, nil)
	expectJSON(t, params, "/container/id", `"c1"`)
	expectJSON(t, params, "/container/skills/0/skill_id", `"pdf"`)
}

func TestNamesWithHyphensAreCallable(t *testing.T) {
	runForEachProvider(t, []loopback.Reply{newCallReply("get-invoice", `{"id":"a"}`), done}, func(r *harness) {
		r.registry = newRegistry(r, []tool.Tool{testtool.New("get-invoice", tool.ReadOnly, r.echoArgs), testtool.New("get_invoice", tool.ReadOnly, nil)})
		request := r.sendMessage(fixedOffer{})
		if len(r.receivedArgs) != 1 || strings.Contains(request.Body, `"get-invoice"`) == r.hasDialect(tool.BedrockNova) {
			r.Errorf("ran %v, and sent %s", r.receivedArgs, request.Body)
		}
	})
}

func TestResponsesToolSearchKeepsThePrefix(t *testing.T) {
	call := newCallReply("feed_walrus", `{"id":"w"}`)
	call.Calls[0].Namespace = "feed_walrus" // as OpenAI sends for a function that a search loaded
	script := []loopback.Reply{newCallReply("search_tools", `{"query":"walrus"}`), call, done, done, done, done}
	runForDialects(t, script, func(r *harness) {
		tools, state := r.newLargeCatalog(), new(route.State)
		r.sendRouted(tools, state, "hello")
		requests := r.server.Requests()
		if loaded := requests[1].Results[0].Loaded; !slices.Equal(loaded, []string{"feed_walrus"}) || len(r.receivedArgs) != 1 {
			r.Fatalf("the search loaded %v, and %v ran", loaded, r.receivedArgs)
		}
		later := r.sendRouted(tools, state, "wash the zebra")
		if len(later.Tools) != 10 || !slices.Equal(later.Tools, requests[0].Tools) {
			r.Errorf("the tools changed to %s", joinToolNames(later.Tools, nil))
		}
		const searchOutput = "/input/3"
		expectJSON(r.T, jsontree.MustParse(later.Body), searchOutput, jsontree.MustParse(requests[1].Body).At(searchOutput).String())
		expectJSON(r.T, jsontree.MustParse(later.Body), searchOutput+"/tools/0/defer_loading", "true")

		// A tool that the caller may no longer use is removed from the history.
		expectJSON(r.T, jsontree.MustParse(r.sendRouted(tools[:40], state, "").Body), searchOutput+"/tools", "[]")

		r.agent.(*responsesAgent).params.Model = "gpt-4.1" // has no tool search
		if names := joinToolNames(r.sendRouted(tools, state, "").Tools, nil); !strings.HasPrefix(names, "search_tools") || !strings.HasSuffix(names, "feed_walrus wash_zebra") {
			r.Errorf("without tool search the tools are %s", names)
		}
	}, tool.OpenAIResponses)
}

func TestResumedResultIsAppended(t *testing.T) {
	runForEachProvider(t, []loopback.Reply{done, done}, func(r *harness) {
		r.sendMessage(fixedOffer{})
		result := tool.Result{ID: "call_1", Name: "delete_invoice", Code: tool.OK, JSON: []byte(`{"ok":true,"data":987654}`)}
		var err error
		switch a := r.agent.(type) {
		case *chatAgent:
			OpenAIAppendResumed(&a.params, result)
			_, err = a.sendRequest(r.Context())
		case *responsesAgent:
			OpenAIResponsesAppendResumed(&a.params, result)
			_, err = a.sendRequest(r.Context())
		case *anthropicAgent:
			AnthropicAppendResumed(&a.params, result)
			_, err = a.sendRequest(r.Context())
		case *geminiAgent:
			GeminiAppendResumed(&a.contents, result)
			_, err = a.sendRequest(r.Context())
		case *bedrockAgent:
			BedrockAppendResumed(&a.input, result)
			_, err = a.sendRequest(r.Context())
		}
		requireNoError(r, err)
		if request := r.server.Requests()[1]; !strings.Contains(request.Body, "987654") || len(request.Results) > 0 {
			r.Errorf("the request is %s", request.Body)
		}
	})
}
