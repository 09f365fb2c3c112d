package loopback

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/validate"
	"github.com/toolgen/toolgen/internal/toolspec"
)

const maxCacheBreakpoints = 4

type anthropicAPI struct{}

func (a anthropicAPI) readRequest(_ *http.Request, in *parsedRequest) {
	in.dialect = toolspec.Anthropic
	in.stream = in.body.Get("stream").IsTrue()
	in.sequential = in.body.At("/tool_choice/disable_parallel_tool_use").IsTrue()
	in.claudeModel = in.body.Get("model").Str()
	a.readTools(in)
	in.checkThinkingBlocks(in.body.Get("tools").List())

	blocks := slices.Concat(in.body.Get("tools").List(), in.body.Get("system").List())
	for _, m := range in.body.Get("messages").List() {
		content := m.Get("content")
		in.rejectIf(content.Str() == "" && len(content.List()) == 0, "a message is empty")
		a.readMessage(in, content.List())
		blocks = append(blocks, content.List()...)
	}
	marked := slices.DeleteFunc(blocks, func(block *jsontree.Value) bool { return block.Get("cache_control") == nil })
	in.rejectIf(len(marked) > maxCacheBreakpoints, "%d blocks have cache_control; the limit is %d", len(marked), maxCacheBreakpoints)
}

func (anthropicAPI) readTools(in *parsedRequest) {
	tools, deferred := in.body.Get("tools").List(), 0
	for _, def := range tools {
		name, isDeferred := def.Get("name").Str(), def.Get("defer_loading").IsTrue()
		if isDeferred {
			deferred++
		}
		if kind := def.Get("type").Str(); kind != "" && kind != "custom" {
			continue // a built-in Anthropic tool
		}
		in.definitions = append(in.definitions, def)
		if !isDeferred {
			in.allowed = append(in.allowed, name)
		}
		if def.Get("cache_control") != nil {
			in.rejectIf(isDeferred, "%s is deferred and has cache_control", name)
			in.cached = append(in.cached, name)
		}
		for _, example := range def.Get("input_examples").List() {
			problems := validate.Check(def.Get("input_schema"), example)
			in.rejectIf(len(problems) > 0, "an example of %s violates its schema: %v", name, problems)
		}
	}
	in.rejectIf(deferred > 0 && deferred == len(tools), "every tool is deferred")
}

func (anthropicAPI) readMessage(in *parsedRequest, blocks []*jsontree.Value) {
	message := in.appendMessage(nil)
	for i, block := range blocks {
		switch block.Get("type").Str() {
		case "text":
			in.rejectIf(block.Get("text").Str() == "", "a text block is empty")
		case "tool_use":
			in.rejectIf(!block.Get("input").Is(jsontree.Object), "the input of a tool_use block is not an object")
			message.callIDs = append(message.callIDs, block.Get("id").Str())
			in.checkNamespace(block.Get("id").Str(), block.Get("toolset_name").Str())
		case "tool_result":
			in.checkNamespace(block.Get("tool_use_id").Str(), block.Get("toolset_name").Str())
			in.rejectIf(i > len(message.resultIDs), "a tool_result block follows other content")
			result := Result{Envelope: extractText(block.Get("content")), IsError: block.Get("is_error").IsTrue()}
			for _, part := range block.Get("content").List() {
				if name := part.Get("tool_name").Str(); part.Get("type").Str() == "tool_reference" {
					in.rejectIf(!in.definesTool(name), "the tool_reference %q is not defined", name)
					in.rejectIf(result.Envelope != "", "a tool_reference is mixed with text")
					result.Loaded = append(result.Loaded, name)
				}
			}
			result.Content = readResultParts(block.Get("content"), in.readAnthropicPart)
			message.addResult(block.Get("tool_use_id").Str(), result)
		}
	}
}

func formatAnthropicMessage(blocks []string, stopReason string) string {
	return fmt.Sprintf(`{"id":"msg_scripted","type":"message","role":"assistant","model":"scripted","content":%s,"stop_reason":%s,"usage":{"input_tokens":0,"output_tokens":0}}`,
		joinJSONArray(blocks), stopReason)
}

func formatThinking(text, signature string) string {
	return fmt.Sprintf(`{"type":"thinking","thinking":%s,"signature":%s}`, quoteJSON(text), quoteJSON(signature))
}

func formatToolUse(c wireCall, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%s,"name":%s,"input":%s%s}`, quoteJSON(c.id), quoteJSON(c.name), input, formatOptionalMember("toolset_name", c.namespace))
}

// formatClaudeStopReason returns the stop reason for Anthropic and Bedrock.
func formatClaudeStopReason(out wireReply) string {
	return quoteJSON(out.selectStopReason("end_turn", "tool_use", "max_tokens"))
}

func (anthropicAPI) writeResponse(w http.ResponseWriter, out wireReply) {
	var blocks []string
	if out.thinking != "" {
		blocks = append(blocks, formatThinking(out.thinking, out.signature))
	}
	if out.text != "" {
		blocks = append(blocks, `{"type":"text","text":`+quoteJSON(out.text)+`}`)
	}
	for _, c := range out.calls {
		blocks = append(blocks, formatToolUse(c, c.object))
	}
	sendJSON(w, http.StatusOK, "%s", formatAnthropicMessage(blocks, formatClaudeStopReason(out)))
}

func (anthropicAPI) writeStream(w http.ResponseWriter, out wireReply) {
	index := 0
	sendBlock := func(start, deltaFormat, text string) {
		sendEvent(w, "content_block_start", `,"index":%d,"content_block":%s`, index, start)
		for _, fragment := range splitInHalf(text) {
			sendEvent(w, "content_block_delta", `,"index":%d,"delta":`+deltaFormat, index, quoteJSON(fragment))
		}
		sendEvent(w, "content_block_stop", `,"index":%d`, index)
		index++
	}
	sendEvent(w, "message_start", `,"message":%s`, formatAnthropicMessage(nil, "null"))
	if out.thinking != "" {
		sendBlock(formatThinking("", out.signature), `{"type":"thinking_delta","thinking":%s}`, out.thinking)
	}
	if out.text != "" {
		sendBlock(`{"type":"text","text":""}`, `{"type":"text_delta","text":%s}`, out.text)
	}
	for _, c := range out.calls {
		sendBlock(formatToolUse(c, "{}"), `{"type":"input_json_delta","partial_json":%s}`, c.formatClaudeArguments())
	}
	sendEvent(w, "message_delta", `,"delta":{"stop_reason":%s},"usage":{"output_tokens":0}`, formatClaudeStopReason(out))
	sendEvent(w, "message_stop", "")
}

// formatClaudeArguments returns the arguments as Claude streams them: {} becomes an empty string.
func (c wireCall) formatClaudeArguments() string {
	if c.text == "{}" {
		return ""
	}
	return c.text
}

func (anthropicAPI) writeRejection(w http.ResponseWriter, message string) {
	sendJSON(w, http.StatusBadRequest, `{"type":"error","error":{"type":"invalid_request_error","message":%s}}`, quoteJSON(message))
}
