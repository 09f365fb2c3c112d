package loopback

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
)

type bedrockAPI struct{}

func (b bedrockAPI) readRequest(r *http.Request, in *parsedRequest) {
	nova, claude := strings.Contains(r.PathValue("model"), "nova"), strings.Contains(r.PathValue("model"), "claude")
	in.dialect = toolspec.Bedrock
	if nova {
		in.dialect = toolspec.BedrockNova
	}
	in.stream = r.PathValue("method") == "converse-stream"
	config, choice := in.body.Get("toolConfig"), in.body.At("/additionalModelRequestFields/tool_choice")
	in.sequential = choice.Get("disable_parallel_tool_use").IsTrue()
	in.rejectIf(choice != nil && config.Get("toolChoice") != nil, "tool_choice in the additional fields conflicts with toolChoice")
	in.rejectIf(config != nil && len(config.Get("tools").List()) == 0, "toolConfig has no tools")
	previous := ""
	for _, entry := range config.Get("tools").List() {
		in.rejectIf(len(entry.Pairs()) != 1, "an element of tools must have exactly one member")
		if entry.Get("cachePoint") != nil {
			in.rejectIf(nova, "Nova accepts no cache point among its tools")
			in.cached = append(in.cached, previous)
			continue
		}
		in.definitions = append(in.definitions, entry)
		previous = entry.At("/toolSpec/name").Str()
		in.rejectIf(nova && dialect.EncodeNovaName(previous) != previous, "Nova cannot call %q, which has a hyphen", previous)
	}
	if claude {
		in.claudeModel = r.PathValue("model")
	}
	in.checkThinkingBlocks(config.Get("tools").List())
	for _, m := range in.body.Get("messages").List() {
		message := b.readMessage(in, m.Get("content").List(), nova || claude)
		in.rejectIf(config == nil && (hasCalls(message) || hasResults(message)), "the history has tool blocks, but there is no toolConfig")
	}
}

func (bedrockAPI) readMessage(in *parsedRequest, blocks []*jsontree.Value, supportsStatus bool) historyMessage {
	in.rejectIf(len(blocks) == 0, "a message is empty")
	message := in.appendMessage(nil)
	for _, block := range blocks {
		in.rejectIf(block.Get("text") != nil && strings.TrimSpace(block.Get("text").Str()) == "", "a text block is blank")
		if use := block.Get("toolUse"); use != nil {
			in.rejectIf(!use.Get("input").Is(jsontree.Object), "the input of a toolUse block is not an object")
			message.callIDs = append(message.callIDs, use.Get("toolUseId").Str())
		}
		if toolResult := block.Get("toolResult"); toolResult != nil {
			result := Result{Envelope: extractText(toolResult.Get("content")), IsError: toolResult.Get("status").Str() == "error"}
			if object := toolResult.At("/content/0/json"); object != nil {
				in.rejectIf(!object.Is(jsontree.Object), "a json result is not an object")
				result.Envelope = object.String()
			}
			in.rejectIf(result.IsError && result.Envelope == "", "an error result is empty")
			in.rejectIf(toolResult.Get("status") != nil && !supportsStatus, "this model accepts no status on a result")
			result.Content = in.readBedrockResult(toolResult, blocks, supportsStatus)
			message.addResult(toolResult.Get("toolUseId").Str(), result)
		}
	}
	return *message
}

const bedrockUsage = `"usage":{"inputTokens":0,"outputTokens":0,"totalTokens":0},"metrics":{"latencyMs":0}`

func (bedrockAPI) writeResponse(w http.ResponseWriter, out wireReply) {
	var blocks []string
	if out.thinking != "" {
		blocks = append(blocks, fmt.Sprintf(`{"reasoningContent":{"reasoningText":{"text":%s,"signature":%s}}}`, quoteJSON(out.thinking), quoteJSON(out.signature)))
	}
	if out.text != "" {
		blocks = append(blocks, `{"text":`+quoteJSON(out.text)+`}`)
	}
	for _, c := range out.calls {
		blocks = append(blocks, fmt.Sprintf(`{"toolUse":{"toolUseId":%s,"name":%s,"input":%s}}`, quoteJSON(c.id), quoteJSON(c.name), c.object))
	}
	sendJSON(w, http.StatusOK, `{"output":{"message":{"role":"assistant","content":%s}},"stopReason":%s,%s}`, joinJSONArray(blocks), formatClaudeStopReason(out), bedrockUsage)
}

func (bedrockAPI) writeStream(w http.ResponseWriter, out wireReply) {
	w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	sendBlock := func(index int, deltaFormat, text string) {
		for _, fragment := range splitInHalf(text) {
			sendFrame(w, "contentBlockDelta", `{"contentBlockIndex":%d,"delta":`+deltaFormat+`}`, index, quoteJSON(fragment))
		}
		sendFrame(w, "contentBlockStop", `{"contentBlockIndex":%d}`, index)
	}
	sendFrame(w, "messageStart", `{"role":"assistant"}`)
	textIndex := 0
	if out.thinking != "" {
		sendFrame(w, "contentBlockDelta", `{"contentBlockIndex":0,"delta":{"reasoningContent":{"text":%s}}}`, quoteJSON(out.thinking))
		sendBlock(0, `{"reasoningContent":{"signature":%s}}`, out.signature)
		textIndex++
	}
	sendBlock(textIndex, `{"text":%s}`, out.text) // even if it is empty, as some models do
	for i, c := range out.calls {
		sendFrame(w, "contentBlockStart", `{"contentBlockIndex":%d,"start":{"toolUse":{"toolUseId":%s,"name":%s}}}`, textIndex+1+i, quoteJSON(c.id), quoteJSON(c.name))
		sendBlock(textIndex+1+i, `{"toolUse":{"input":%s}}`, c.formatClaudeArguments())
	}
	sendFrame(w, "messageStop", `{"stopReason":%s}`, formatClaudeStopReason(out))
	sendFrame(w, "metadata", "{%s}", bedrockUsage)
}

func (bedrockAPI) writeRejection(w http.ResponseWriter, message string) {
	w.Header().Set("X-Amzn-Errortype", "ValidationException")
	sendJSON(w, http.StatusBadRequest, `{"message":%s}`, quoteJSON(message))
}
