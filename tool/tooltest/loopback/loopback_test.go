package loopback_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/tool/tooltest/loopback"
)

// Accepted requests and their responses are tested with the real SDKs, in the example module.

func postJSON(url, body string) (int, string) {
	response, err := http.Post(url, "application/json", strings.NewReader(body))
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		log.Fatal(err)
	}
	return response.StatusCode, string(text)
}

func ExampleNewServer() {
	server := loopback.NewServer(loopback.Reply{Text: "Hello."})
	defer server.Close()

	// An SDK's client would be given server.URL as its base URL.
	status, _ := postJSON(server.URL+"/v1/messages", `{"messages":[{"role":"user","content":"Hi."}]}`)
	fmt.Println(status, server.Requests()[0].Dialect)
	// Output: 200 anthropic
}

func TestServerRejectsInvalidRequests(t *testing.T) {
	const (
		chat, responses, messages = "/chat/completions", "/responses", "/v1/messages"
		gemini                    = "/v1beta/models/m:generateContent"
		claude, nova, palmyra     = "/model/claude/converse", "/model/nova/converse", "/model/palmyra/converse"

		empty    = `{"type":"object","properties":{}}`
		toolSpec = `{"toolSpec":{"name":"f","inputSchema":{"json":` + empty + `}}}`
		toolUse  = `{"content":[{"toolUse":{"toolUseId":"1","input":{}}}]}`
		marked   = `{"type":"text","text":"x","cache_control":{}}`
	)
	server := loopback.NewServer()
	defer server.Close()
	for _, test := range []struct{ path, body, expected string }{
		{chat, `{`, "not JSON"},
		{chat, `{"messages":[{"role":"user"}]}`, "no reply left"},
		{chat, `{"tools":[],"parallel_tool_calls":false}`, "without any tool"},
		{chat, `{"tools":[{"type":"function","function":{"name":"f","strict":true,"parameters":` + empty + `}}]}`, "open object"},
		{chat, `{"messages":[{"tool_calls":[{"id":"1"},{"id":"2"}]},{"role":"tool","tool_call_id":"1"}]}`, "are followed by results for"},
		{responses, `{"tools":[{"type":"function","name":"f","parameters":` + empty + `}]}`, "strict is not stated"},
		{responses, `{"tool_choice":{"tools":[{"type":"function","name":"g"}]}}`, "is not defined"},
		{responses, `{"input":[{"type":"function_call","id":"fc","call_id":"1"}]}`, "without its reasoning"},
		{messages, `{"tools":[{"name":"f","input_schema":` + empty + `,"defer_loading":true}]}`, "every tool is deferred"},
		{messages, `{"tools":[{"name":"f","input_schema":{"type":"object","required":["a"]},"input_examples":[{}]}]}`, "violates its schema"},
		{messages, `{"system":[` + strings.Repeat(marked+",", 4) + marked + `]}`, "5 blocks have cache_control"},
		{messages, `{"messages":[{"content":[{"type":"text","text":"x"},{"type":"tool_result"}]}]}`, "follows other content"},
		{messages, `{"messages":[{"content":[{"type":"tool_use","input":"x"}]}]}`, "not an object"},
		{gemini, `{"tools":[{"functionDeclarations":[{"name":"f","parameters":{"type":"object","properties":{"a":{"type":"string"}},"additionalProperties":false}}]}]}`, "additionalProperties"},
		{gemini, `{"contents":[{"parts":[{"functionCall":{"name":"f"}}]}]}`, "thought signature"},
		{gemini, `{"contents":[{"parts":[{"functionResponse":{"response":{"a":{"$ref":"x"}}}}]}]}`, "$ref"},
		{claude, `{"messages":[` + toolUse + `]}`, "no toolConfig"},
		{nova, `{"toolConfig":{"tools":[` + toolSpec + `,{"cachePoint":{}}]}}`, "no cache point"},
		{palmyra, `{"messages":[{"content":[{"toolResult":{"status":"success"}}]}]}`, "no status"},
	} {
		if status, text := postJSON(server.URL+test.path, test.body); status != http.StatusBadRequest || !strings.Contains(text, test.expected) {
			t.Errorf("%s %s\ngot %d %s\nexpected 400 and %q", test.path, test.body, status, text, test.expected)
		}
	}
}
