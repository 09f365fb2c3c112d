package loopback

import (
	"fmt"
	"net/http"

	"github.com/toolgen/toolgen/internal/toolspec"
)

// openAI implements the parts that Chat Completions and Responses share.
type openAI struct{}

func (openAI) readSettings(in *parsedRequest) {
	in.stream = in.body.Get("stream").IsTrue()
	in.sequential = in.body.Get("parallel_tool_calls").IsFalse()
	for _, def := range in.body.Get("tools").List() {
		if def.Get("type").Str() == "function" {
			in.definitions = append(in.definitions, def)
		}
	}
}

func (openAI) writeRejection(w http.ResponseWriter, message string) {
	sendJSON(w, http.StatusBadRequest, `{"error":{"type":"invalid_request_error","message":%s}}`, quoteJSON(message))
}

type chatAPI struct{ openAI }

func (c chatAPI) readRequest(_ *http.Request, in *parsedRequest) {
	in.dialect = toolspec.OpenAI
	c.readSettings(in)
	for _, key := range []string{"tools", "tool_choice", "parallel_tool_calls"} {
		in.rejectIf(in.body.Get(key) != nil && len(in.body.Get("tools").List()) == 0, "%s is set without any tool", key)
	}
	for _, allowed := range in.body.At("/tool_choice/allowed_tools/tools").List() {
		in.allowed = append(in.allowed, allowed.At("/function/name").Str())
	}
	for _, m := range in.body.Get("messages").List() {
		if m.Get("role").Str() == "tool" {
			content := readResultParts(m.Get("content"), in.readChatToolPart)
			in.appendMessage(hasResults).addResult(m.Get("tool_call_id").Str(), Result{Envelope: extractText(m.Get("content")), Content: content})
			continue
		}
		message := in.appendMessage(nil)
		in.readChatUserMessage(m)
		for _, call := range m.Get("tool_calls").List() {
			message.callIDs = append(message.callIDs, call.Get("id").Str())
		}
	}
}

const chatCommonFields = `"id":"chatcmpl-scripted","created":1,"model":"scripted"`

func formatChatFinishReason(out wireReply) string {
	return quoteJSON(out.selectStopReason("stop", "tool_calls", "length"))
}

func (chatAPI) writeResponse(w http.ResponseWriter, out wireReply) {
	var calls []string
	for _, c := range out.calls {
		calls = append(calls, fmt.Sprintf(`{"id":%s,"type":"function","function":{"name":%s,"arguments":%s}}`, quoteJSON(c.id), quoteJSON(c.name), quoteJSON(c.text)))
	}
	sendJSON(w, http.StatusOK, `{%s,"object":"chat.completion","choices":[{"index":0,"finish_reason":%s,"message":{"role":"assistant","content":%s,"tool_calls":%s}}]}`,
		chatCommonFields, formatChatFinishReason(out), quoteJSON(out.text), joinJSONArray(calls))
}

func (chatAPI) writeStream(w http.ResponseWriter, out wireReply) {
	sendChunk := func(finish, format string, args ...any) {
		sendData(w, `{%s,"object":"chat.completion.chunk","choices":[{"index":0,"finish_reason":%s,"delta":%s}]}`, chatCommonFields, finish, fmt.Sprintf(format, args...))
	}
	sendChunk("null", `{"role":"assistant"}`)
	for _, fragment := range splitInHalf(out.text) {
		sendChunk("null", `{"content":%s}`, quoteJSON(fragment))
	}
	for i, c := range out.calls {
		sendChunk("null", `{"tool_calls":[{"index":%d,"id":%s,"type":"function","function":{"name":%s,"arguments":""}}]}`, i, quoteJSON(c.id), quoteJSON(c.name))
		for _, fragment := range splitInHalf(c.text) {
			sendChunk("null", `{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i, quoteJSON(fragment))
		}
	}
	sendChunk(formatChatFinishReason(out), "{}")
	sendData(w, "[DONE]")
}

type responsesAPI struct{ openAI }

func (a responsesAPI) readRequest(_ *http.Request, in *parsedRequest) {
	in.dialect = toolspec.OpenAIResponses
	a.readSettings(in)
	in.continued = in.body.Get("previous_response_id") != nil || in.body.Get("conversation") != nil
	for _, allowed := range in.body.At("/tool_choice/tools").List() {
		in.allowed = append(in.allowed, allowed.Get("name").Str())
	}
	if in.body.Get("input").Str() != "" {
		in.appendMessage(nil)
	}
	in.readToolSearch()
	hasReasoning := false
	for _, item := range in.body.Get("input").List() {
		switch id := item.Get("call_id").Str(); item.Get("type").Str() {
		case "reasoning":
			hasReasoning = true
		case "tool_search_output":
			in.appendMessage(hasResults).addResult(id, in.readToolSearchOutput(item))
		case "function_call", "tool_search_call":
			in.checkNamespace(id, item.Get("namespace").Str())
			in.rejectIf(item.Get("id") != nil && !hasReasoning, "the call %q is replayed without its reasoning item", id)
			message := in.appendMessage(hasCalls)
			message.callIDs = append(message.callIDs, id)
		case "function_call_output":
			in.checkNamespace(id, item.Get("namespace").Str())
			content := readResultParts(item.Get("output"), in.readResponsesPart)
			in.appendMessage(hasResults).addResult(id, Result{Envelope: extractText(item.Get("output")), Content: content})
			hasReasoning = false
		default:
			in.appendMessage(nil)
		}
	}
}

func selectResponseStatus(out wireReply) string {
	return out.selectStopReason("completed", "completed", "incomplete")
}

func formatResponseCall(c wireCall, arguments, status string) string {
	if c.isToolSearch {
		return formatToolSearchCall(c, status)
	}
	return fmt.Sprintf(`{"type":"function_call","id":%s,"call_id":%s,"name":%s,"arguments":%s,"status":%s%s}`,
		quoteJSON("fc_"+c.id), quoteJSON(c.id), quoteJSON(c.name), quoteJSON(arguments), quoteJSON(status), formatOptionalMember("namespace", c.namespace))
}

// formatResponseItems returns a response's output, in which the calls come last.
func formatResponseItems(out wireReply) []string {
	items := []string{`{"type":"reasoning","id":"rs_scripted","summary":[],"encrypted_content":"scripted"}`}
	if out.text != "" {
		items = append(items, fmt.Sprintf(
			`{"type":"message","id":"msg_scripted","role":"assistant","status":"completed","content":[{"type":"output_text","text":%s,"annotations":[]}]}`, quoteJSON(out.text)))
	}
	for _, c := range out.calls {
		items = append(items, formatResponseCall(c, c.text, selectResponseStatus(out)))
	}
	return items
}

func formatResponse(out wireReply) string {
	incompleteDetails := "null"
	if out.truncated {
		incompleteDetails = `{"reason":"max_output_tokens"}`
	}
	return fmt.Sprintf(`{"id":"resp_scripted","object":"response","created_at":1,"model":"scripted","status":%s,"incomplete_details":%s,"output":%s}`,
		quoteJSON(selectResponseStatus(out)), incompleteDetails, joinJSONArray(formatResponseItems(out)))
}

func (responsesAPI) writeResponse(w http.ResponseWriter, out wireReply) {
	sendJSON(w, http.StatusOK, "%s", formatResponse(out))
}

func (responsesAPI) writeStream(w http.ResponseWriter, out wireReply) {
	sendEvent(w, "response.created", `,"response":{"id":"resp_scripted","status":"in_progress","output":[]}`)
	items := formatResponseItems(out)
	firstCall := len(items) - len(out.calls)
	for i, item := range items {
		if i < firstCall || out.calls[i-firstCall].isToolSearch {
			sendEvent(w, "response.output_item.added", `,"output_index":%d,"item":%s`, i, item)
		} else {
			c := out.calls[i-firstCall]
			indexFields := fmt.Sprintf(`,"output_index":%d,"item_id":%s`, i, quoteJSON("fc_"+c.id))
			sendEvent(w, "response.output_item.added", `,"output_index":%d,"item":%s`, i, formatResponseCall(c, "", "in_progress"))
			for _, fragment := range splitInHalf(c.text) {
				sendEvent(w, "response.function_call_arguments.delta", `%s,"delta":%s`, indexFields, quoteJSON(fragment))
			}
			sendEvent(w, "response.function_call_arguments.done", `%s,"arguments":%s`, indexFields, quoteJSON(c.text))
		}
		sendEvent(w, "response.output_item.done", `,"output_index":%d,"item":%s`, i, item)
	}
	sendEvent(w, "response."+selectResponseStatus(out), `,"response":%s`, formatResponse(out))
}
