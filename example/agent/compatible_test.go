package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/openai/openai-go/v4"
)

// streamChunks returns the reply that the SDK reads from a server that sends chunks.
func streamChunks(t *testing.T, chunks ...string) *openai.ChatCompletion {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, chunk := range append(chunks, "[DONE]") {
			_, _ = fmt.Fprintf(w, "data: %s\n\n", chunk)
		}
	}))
	defer server.Close()
	agent := chatAgent{client: newClientForOpenAI(Endpoint{URL: server.URL, Key: "test"}), stream: true}
	reply, err := agent.sendRequest(t.Context())
	requireNoError(t, err)
	return reply
}

func formatDeltaChunk(delta string) string { return `{"choices":[{"delta":` + delta + `}]}` }

// formatCallChunk takes "index|id|name|arguments", and omits the empty members.
func formatCallChunk(fields string) string {
	parts := strings.Split(fields, "|")
	text, _ := json.Marshal(struct {
		Index    json.Number       `json:"index,omitempty"`
		ID       string            `json:"id,omitempty"`
		Function map[string]string `json:"function"`
	}{json.Number(parts[0]), parts[1], map[string]string{"name": parts[2], "arguments": parts[3]}})
	return formatDeltaChunk(`{"tool_calls":[` + string(text) + `]}`)
}

func TestOpenAIAccumulateSeparatesCalls(t *testing.T) {
	const one, two = `get{"n":1}`, `get{"n":1} get{"n":2}`
	for name, test := range map[string]struct{ deltas, expected string }{
		"no index":                        {`|a|get|{"n": |||1} |b|get|{"n":2}`, two},
		"no index or ID":                  {`||get|{"n":1} ||get|{"n":2}`, two},
		"no ID, separate headers":         {`0||get| 0|||{"n":1} 0||get| 0|||{"n":2}`, two},
		"all 0":                           {`0|a|get| 0|||{"n":1} 0|b|get| 0|||{"n":2}`, two},
		"all 0, interleaved":              {`0|a|get|{"n": 0|b|get| 0|a||1} 0|b||{"n":2}`, two},
		"negative":                        {`-1|a|get|{"n": -1|||1} -1|b|get|{"n":2}`, two},
		"from 1, interleaved":             {`1|a|get| 9999|b|get| 1|||{"n": 9999|||{"n":2} 1|||1}`, two},
		"shared ID":                       {`0|a|get| 1|a|get| 0|||{"n":1} 1|||{"n":2}`, two},
		"shared ID and index":             {`0|a|get| 0|||{"n":1} 0|a|get| 0|||{"n":2}`, two},
		"header and arguments sent again": {`0|a|get| 0|||{"n":1} 0|a|get| 0|||{"n":1}`, one},
		"names after arguments":           {`0|a||{"n":1} 0||get| 0|b||{"n":2} 0||get|`, two},
		"repeated ID and name":            {`0|a|get| 0|a|get|{"n": 0|a|get|1} 0|a|get|`, one},
		"changing ID":                     {`0|a|get|{"n" 0|b||: 0|c|get|1}`, one},
		"changing index":                  {`0|a|get| 1|||{"n": 2|||1}`, one},
		"name in fragments":               {`0|a|ge| 0||t| 0|||{"n":1}`, one},
		"name after arguments":            {`0|a||{"n":1} 0||get|`, one},
		"sent again in full":              {`0|a|get|{"n": 0|||1} 0|a|get|{"n":1}`, one},
		"placeholder arguments":           {`0|a|get|{} 0|||{"n": 0|||1}`, one},
		"nested object":                   {`0||get|{"n": 0||get|{"n":"}"} 0||get|}`, `get{"n":{"n":"}"}}`},
		"no arguments, then a call":       {`0|a|list| 0|b|get|{"n":1}`, "list " + one},
	} {
		t.Run(name, func(t *testing.T) {
			var chunks, got []string
			for fields := range strings.FieldsSeq(test.deltas) {
				chunks = append(chunks, formatCallChunk(fields))
			}
			ids := map[string]bool{"": true}
			for _, call := range OpenAICalls(streamChunks(t, append(chunks, `{"choices":[{"finish_reason":"stop"}]}`)...)) {
				if ids[call.ID] || call.Truncated {
					t.Errorf("the call is truncated, or has no unique ID: %+v", call)
				}
				ids[call.ID], got = true, append(got, call.Name+string(call.Args))
			}
			if strings.Join(got, " ") != test.expected {
				t.Errorf("got %q, expected %s", got, test.expected)
			}
		})
	}
}

func TestChatFinishReasons(t *testing.T) {
	for _, test := range []struct{ reasons, arguments, expectedCause string }{
		{reasons: `"tool_calls" null`},
		{reasons: `null`},
		{reasons: `"eos"`},
		{reasons: `"stop"`},
		{reasons: `"length" "stop"`, expectedCause: "output limit"},
		{reasons: `"content_filter:PROHIBITED_CONTENT"`, expectedCause: "content filter"},
		{reasons: `"content_filter" null`, expectedCause: "content filter"},
		{reasons: `"tool_calls" "error"`, expectedCause: "server error"},
		{reasons: `null`, arguments: `{"id":`, expectedCause: "without a finish reason"},
	} {
		chunks := []string{`{"id":"1","choices":[]}`, formatCallChunk("0|a|get_invoice|" + cmp.Or(test.arguments, "{}"))}
		for reason := range strings.FieldsSeq(test.reasons) {
			chunks = append(chunks, `{"id":"2","choices":[{"delta":{},"finish_reason":`+reason+`}]}`)
		}
		reply := streamChunks(t, append(chunks, `{"id":"3","choices":null,"usage":{"total_tokens":7}}`)...)
		calls := OpenAICalls(reply)
		result := newInvoiceTurn(t).Run(t.Context(), calls)[0]
		if calls[0].Truncated != (test.expectedCause != "") || !strings.Contains(string(result.JSON), test.expectedCause) || reply.Usage.TotalTokens != 7 {
			t.Errorf("%+v: got %+v, %s and %d tokens", test, calls, result.JSON, reply.Usage.TotalTokens)
		}
	}
}

func TestChatReplaysUnmodeledMembers(t *testing.T) {
	const (
		signature = `{"google":{"thought_signature":"c2ln"}}`
		details   = `[{"index":0,"signature":"s","text":"haha","type":"reasoning.text"},{"data":"x","type":"reasoning.encrypted"}]`
		calls     = `"tool_calls":[{"function":{"name":"get","arguments":{"n":9007199254740993}},"extra_content":` + signature + `}]`
		fragment  = `{"reasoning_content":"ha","reasoning_details":[{"index":0,"text":"ha","type":"reasoning.text"}]}`
	)
	streamed := streamChunks(t, formatDeltaChunk(fragment), formatDeltaChunk(fragment),
		formatDeltaChunk(`{"reasoning_details":[{"index":0,"signature":"s","type":"reasoning.text"},{"data":"x","type":"reasoning.encrypted"}]}`),
		formatDeltaChunk(`{"reasoning_content":null,`+calls+`}`))
	whole := decodeJSON[openai.ChatCompletion](t, `{"choices":[{"message":{"reasoning_content":"haha","reasoning_details":`+details+`,`+calls+`}}]}`)
	runtime.GC()
	for _, reply := range []openai.ChatCompletion{*streamed, *whole} {
		var params openai.ChatCompletionNewParams
		OpenAIAppend(&params, &reply, nil)
		expectJSON(t, params, "/messages/0/reasoning_content", `"haha"`)
		expectJSON(t, params, "/messages/0/reasoning_details", details)
		expectJSON(t, params, "/messages/0/tool_calls/0/extra_content", signature)
		expectJSON(t, params, "/messages/0/tool_calls/0/function/arguments", `"{\"n\":9007199254740993}"`)
		expectJSON(t, params, "/messages/0/tool_calls/0/id", `"`+OpenAICalls(&reply)[0].ID+`"`)
	}
}

func TestCompatibleRequestHasNoStrictModeOrAllowedTools(t *testing.T) {
	var params openai.ChatCompletionNewParams
	offer, turn := holdOne, newInvoiceTurn(t)
	offer.Compatible = true
	requireNoError(t, OpenAITools(t.Context(), turn, &params, offer))
	expectJSON(t, params, "/tools/0/function/name", `"get_invoice"`)
	for _, pointer := range []string{"/tools/0/function/strict", "/tools/1", "/tool_choice"} {
		expectJSON(t, params, pointer, "")
	}
}
