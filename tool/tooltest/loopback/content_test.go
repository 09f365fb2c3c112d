package loopback_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/tool/tooltest/loopback"
)

func TestServerRejectsInvalidContent(t *testing.T) {
	const (
		chatUser  = `{"messages":[{"role":"user","content":[PART]}]}`
		chatTool  = `{"messages":[{"role":"tool","content":[PART]}]}`
		responses = `{"input":[{"type":"function_call_output","output":[PART]}]}`
		anthropic = `{"messages":[{"content":[{"type":"tool_result","content":[PART]}]}]}`
		gemini    = `{"contents":[{"parts":[{"functionResponse":{"response":{},"parts":[PART]}}]}]}`
		bedrock   = `{"messages":[{"content":[{"toolResult":{"content":[PART]}}]}]}`
		document  = `{"document":{"name":"a","format":"pdf","source":{"bytes":"YQ=="}}}`
	)
	server := loopback.NewServer()
	defer server.Close()
	for _, test := range []struct{ path, body, part, expected string }{
		{"/chat/completions", chatTool, `{"type":"image_url"}`, "takes only text"},
		{"/chat/completions", chatUser, `{"type":"image_url","image_url":{"url":"YQ=="}}`, "not a base64 data URL"},
		{"/chat/completions", chatUser, `{"type":"input_audio","input_audio":{"format":"wav","data":"YQ=="}}`, "only an audio model"},
		{"/responses", responses, `{"type":"input_file","file_data":"data:application/pdf;base64,YQ=="}`, "no filename"},
		{"/responses", responses, `{"type":"image"}`, "has an item of type"},
		{"/v1/messages", anthropic, `{"type":"image","source":{"type":"base64","media_type":"image/bmp","data":"YQ=="}}`, "expected one of"},
		{"/v1/messages", anthropic, `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"R0lGODlh"}}`, "is declared as image/png"},
		{"/v1/messages", anthropic, `{"type":"document","source":{"type":"base64","media_type":"application/pdf","data":""}}`, "is empty"},
		{"/v1beta/models/gemini-2.5-pro:generateContent", gemini, `{"inlineData":{"mimeType":"image/png","data":"YQ=="}}`, "accepts no parts"},
		{"/model/llama/converse", bedrock, `{"image":{"format":"png","source":{"bytes":"YQ=="}}}`, "accepts no image"},
		{"/model/claude/converse", bedrock, strings.Replace(document, `"a"`, `"a.pdf"`, 1), "invalid character"},
		{"/model/claude/converse", bedrock, document, "has no text block"},
		{"/model/claude/converse", bedrock, document + "," + document, "two documents are named"},
		{"/model/claude/converse", bedrock, strings.Repeat(document+",", 5) + document, "more than 5 documents"},
	} {
		body := strings.Replace(test.body, "PART", test.part, 1)
		if status, text := postJSON(server.URL+test.path, body); status != http.StatusBadRequest || !strings.Contains(text, test.expected) {
			t.Errorf("%s %s\ngot %d %s\nexpected 400 and %q", test.path, body, status, text, test.expected)
		}
	}
}
