package loopback

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// thoughtSignature marks the first call of a response, and must be replayed with it.
const thoughtSignature = "c2NyaXB0ZWQ="

type geminiAPI struct{}

func (g geminiAPI) readRequest(r *http.Request, in *parsedRequest) {
	in.dialect = toolspec.Gemini
	in.model, _, _ = strings.Cut(r.PathValue("method"), ":")
	in.stream = strings.HasSuffix(r.PathValue("method"), ":streamGenerateContent")
	for _, group := range in.body.Get("tools").List() {
		in.definitions = append(in.definitions, group.Get("functionDeclarations").List()...)
	}
	if !slices.ContainsFunc(in.definitions, func(def *jsontree.Value) bool { return def.Get("parametersJsonSchema") != nil }) {
		in.dialect = toolspec.GeminiOpenAPI
	}
	config := in.body.At("/toolConfig/functionCallingConfig")
	in.allowed = config.Get("allowedFunctionNames").Strings()
	mode := config.Get("mode").Str()
	in.rejectIf(in.allowed != nil && mode != "ANY" && mode != "VALIDATED", "allowedFunctionNames needs the mode ANY or VALIDATED")
	for _, content := range in.body.Get("contents").List() {
		g.readContent(in, content.Get("parts").List())
	}
}

func (geminiAPI) readContent(in *parsedRequest, parts []*jsontree.Value) {
	in.rejectIf(len(parts) == 0, "a content has no parts")
	formatCallID := func(v *jsontree.Value) string { return v.Get("name").Str() + " " + v.Get("id").Str() }
	message := in.appendMessage(nil)
	message.trailingMedia = readParts(parts, in.readGeminiMedia)
	for _, part := range parts {
		in.rejectIf(len(part.Pairs()) == 0, "a part is empty")
		if call := part.Get("functionCall"); call != nil {
			in.rejectIf(len(message.callIDs) == 0 && part.Get("thoughtSignature").Str() != thoughtSignature, "a function call lacks its thought signature")
			message.callIDs = append(message.callIDs, formatCallID(call))
		}
		if toolResult := part.Get("functionResponse"); toolResult != nil {
			response := toolResult.Get("response")
			in.rejectIf(!response.Is(jsontree.Object), "a function's response is not an object")
			in.rejectIf(hasRefKey(response), "a function's response has a $ref that names no media")
			envelope := cmp.Or(response.Get("output"), response.Get("error"), response)
			message.addResult(formatCallID(toolResult), Result{Envelope: cmp.Or(envelope.Str(), envelope.String()), IsError: response.Get("error") != nil, Content: in.readGeminiResult(toolResult)})
		}
	}
}

func hasRefKey(value *jsontree.Value) bool {
	return slices.ContainsFunc(value.List(), hasRefKey) ||
		slices.ContainsFunc(value.Pairs(), func(m jsontree.Member) bool { return m.Key == "$ref" || hasRefKey(m.Value) })
}

func formatGeminiParts(out wireReply, texts ...string) []string {
	var parts []string
	for _, text := range texts {
		if text != "" {
			parts = append(parts, `{"text":`+quoteJSON(text)+`}`)
		}
	}
	signature := `,"thoughtSignature":` + quoteJSON(thoughtSignature)
	for _, c := range out.calls {
		parts = append(parts, fmt.Sprintf(`{"functionCall":{"id":%s,"name":%s,"args":%s}%s}`, quoteJSON(c.id), quoteJSON(c.name), c.object, signature))
		signature = ""
	}
	return parts
}

const geminiCandidateFormat = `{"candidates":[{"index":0,"content":{"role":"model","parts":%s}%s}],"modelVersion":%s}`

func formatGeminiFinishReason(out wireReply) string {
	return `,"finishReason":` + quoteJSON(out.selectStopReason("STOP", "STOP", "MAX_TOKENS"))
}

func (geminiAPI) writeResponse(w http.ResponseWriter, out wireReply) {
	sendJSON(w, http.StatusOK, geminiCandidateFormat, joinJSONArray(formatGeminiParts(out, out.text)), formatGeminiFinishReason(out), quoteJSON(out.model))
}

func (geminiAPI) writeStream(w http.ResponseWriter, out wireReply) {
	fragments := splitInHalf(out.text)
	for _, part := range formatGeminiParts(out, fragments[:]...) {
		sendData(w, geminiCandidateFormat, "["+part+"]", "", quoteJSON(out.model))
	}
	sendData(w, geminiCandidateFormat, `[{"text":""}]`, formatGeminiFinishReason(out), quoteJSON(out.model))
}

func (geminiAPI) writeRejection(w http.ResponseWriter, message string) {
	sendJSON(w, http.StatusBadRequest, `{"error":{"code":400,"status":"INVALID_ARGUMENT","message":%s}}`, quoteJSON(message))
}
