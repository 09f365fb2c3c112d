package loopback

import (
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/tool"
)

// The rules for content are stated here again, not imported from sdkadapter, so that
// the server can find that package's mistakes.

const pdfType = "application/pdf"

var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// decodeMedia returns the media in the base64 text encoded, whose type must be one of acceptedTypes.
func (in *parsedRequest) decodeMedia(mimeType, encoded, name string, acceptedTypes ...string) tool.Media {
	data, err := base64.StdEncoding.DecodeString(encoded)
	in.rejectIf(err != nil || len(data) == 0, "the data of a part of type %q is empty or is not base64", mimeType)
	in.rejectIf(!slices.Contains(acceptedTypes, mimeType), "a part has the type %q, expected one of %q", mimeType, acceptedTypes)
	detected := http.DetectContentType(data)
	in.rejectIf(slices.Contains(imageTypes, mimeType) && slices.Contains(imageTypes, detected) && detected != mimeType, "an image of type %s is declared as %s", detected, mimeType)
	return tool.Media{MIMEType: mimeType, Data: data, Name: name}
}

func (in *parsedRequest) decodeDataURL(url, name string, acceptedTypes ...string) tool.Part {
	rest, isData := strings.CutPrefix(url, "data:")
	if !isData && (strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")) {
		return tool.Link{URI: url}
	}
	mimeType, encoded, isBase64 := strings.Cut(rest, ";base64,")
	in.rejectIf(!isData || !isBase64, "%.40q is not a base64 data URL", url)
	return in.decodeMedia(mimeType, encoded, name, acceptedTypes...)
}

// readParts returns the blocks of a list that read recognizes. read returns nil for the others.
func readParts(blocks []*jsontree.Value, read func(*jsontree.Value) tool.Part) (content tool.Content) {
	for _, block := range blocks {
		if part := read(block); part != nil {
			content = append(content, part)
		}
	}
	return content
}

// readResultParts is readParts for a tool result, whose first text is the envelope.
func readResultParts(result *jsontree.Value, read func(*jsontree.Value) tool.Part) tool.Content {
	blocks := result.List()
	if len(blocks) > 0 && blocks[0].Get("text") != nil {
		blocks = blocks[1:]
	}
	return readParts(blocks, read)
}

func (in *parsedRequest) readTextPart(text string) tool.Part {
	in.rejectIf(strings.TrimSpace(text) == "", "a text block in a tool result is blank")
	return tool.Text(text)
}

func (in *parsedRequest) readAnthropicPart(block *jsontree.Value) tool.Part {
	const maxEncodedImageBytes = 5 << 20
	source, title := block.Get("source"), block.Get("title").Str()
	mimeType, data := source.Get("media_type").Str(), source.Get("data").Str()
	switch kind := block.Get("type").Str(); kind + " " + source.Get("type").Str() {
	case "text ":
		return in.readTextPart(block.Get("text").Str())
	case "image base64":
		in.rejectIf(len(data) > maxEncodedImageBytes, "an image is %d bytes in base64; the limit is %d", len(data), maxEncodedImageBytes)
		return in.decodeMedia(mimeType, data, "", imageTypes...)
	case "document base64":
		return in.decodeMedia(mimeType, data, title, pdfType)
	case "document text":
		in.rejectIf(mimeType != "text/plain", "a text document has the type %q, expected text/plain", mimeType)
		return tool.Media{MIMEType: mimeType, Data: []byte(data), Name: title}
	default:
		in.rejectIf(!slices.Contains([]string{"image", "document", "tool_reference", "search_result", "browser_state"}, kind), "a tool_result has a block of type %q", kind)
		return nil
	}
}

func (in *parsedRequest) readChatToolPart(block *jsontree.Value) tool.Part {
	in.rejectIf(block.Get("type").Str() != "text", "a tool message has a part of type %q; it takes only text", block.Get("type").Str())
	return tool.Text(block.Get("text").Str())
}

// readChatUserMedia reads a part of a user message, unless it is text.
func (in *parsedRequest) readChatUserMedia(block *jsontree.Value) tool.Part {
	switch block.Get("type").Str() {
	case "image_url":
		return in.decodeDataURL(block.At("/image_url/url").Str(), "", imageTypes...)
	case "file":
		return in.readOpenAIFile(block.Get("file"))
	case "input_audio":
		in.rejectIf(!strings.Contains(in.body.Get("model").Str(), "audio"), "only an audio model accepts input_audio")
		return in.decodeMedia("audio/"+block.At("/input_audio/format").Str(), block.At("/input_audio/data").Str(), "", "audio/wav", "audio/mp3")
	}
	return nil
}

// readChatUserMessage reads the media of m, which is the last message of the history. If
// m has media and follows results, the request still ends in those results.
func (in *parsedRequest) readChatUserMessage(m *jsontree.Value) {
	media, last := readParts(m.Get("content").List(), in.readChatUserMedia), len(in.history)-1
	in.rejectIf(media != nil && m.Get("role").Str() != "user", "a message of role %q has media", m.Get("role").Str())
	if media != nil && last > 0 && hasResults(in.history[last-1]) {
		in.history[last].results, in.history[last].trailingMedia = in.history[last-1].results, media
	}
}

func (in *parsedRequest) readOpenAIFile(file *jsontree.Value) tool.Part {
	if file.Get("file_data") == nil {
		return nil // an uploaded file
	}
	name := file.Get("filename").Str()
	in.rejectIf(name == "", "file_data has no filename")
	return in.decodeDataURL(file.Get("file_data").Str(), name, pdfType)
}

func (in *parsedRequest) readResponsesPart(block *jsontree.Value) tool.Part {
	switch kind := block.Get("type").Str(); {
	case kind == "input_text":
		return tool.Text(block.Get("text").Str())
	case kind == "input_file":
		return in.readOpenAIFile(block)
	case kind == "input_image" && block.Get("file_id") == nil:
		return in.decodeDataURL(block.Get("image_url").Str(), "", imageTypes...)
	default:
		in.rejectIf(kind != "input_image" && kind != "input_audio", "a function_call_output has an item of type %q", kind)
		return nil
	}
}

// readGeminiResult returns the texts and media of a functionResponse.
func (in *parsedRequest) readGeminiResult(functionResponse *jsontree.Value) (content tool.Content) {
	for _, text := range functionResponse.At("/response/content").Strings() {
		content = append(content, tool.Text(text))
	}
	return append(content, readParts(functionResponse.Get("parts").List(), func(part *jsontree.Value) tool.Part {
		in.rejectIf(isBeforeGemini3(in.model), "%s accepts no parts in a function response", in.model)
		blob := part.Get("inlineData")
		if blob == nil {
			in.rejectIf(part.Get("fileData") == nil, "a part of a function response has neither inlineData nor fileData")
			return nil
		}
		return in.decodeMedia(blob.Get("mimeType").Str(), blob.Get("data").Str(), "", "image/png", "image/jpeg", "image/webp", pdfType, "text/plain")
	})...)
}

// readGeminiMedia reads the inlineData of a part outside a function response, which may have any type.
func (in *parsedRequest) readGeminiMedia(part *jsontree.Value) tool.Part {
	if blob := part.Get("inlineData"); blob != nil {
		return in.decodeMedia(blob.Get("mimeType").Str(), blob.Get("data").Str(), "", blob.Get("mimeType").Str())
	}
	return nil
}

func isBeforeGemini3(model string) bool {
	return strings.HasPrefix(model, "gemini-1.") || strings.HasPrefix(model, "gemini-2.")
}

var bedrockDocumentName = regexp.MustCompile(`^[A-Za-z0-9()\[\]-]+( [A-Za-z0-9()\[\]-]+)*$`)

// readBedrockResult returns the content of a toolResult in a message that has the given blocks.
func (in *parsedRequest) readBedrockResult(toolResult *jsontree.Value, messageBlocks []*jsontree.Value, supportsImages bool) tool.Content {
	const maxDocuments, maxImageBytes, maxDocumentBytes = 5, 3.75 * (1 << 20), 4.5 * (1 << 20)
	return readResultParts(toolResult.Get("content"), func(block *jsontree.Value) tool.Part {
		switch image, document := block.Get("image"), block.Get("document"); {
		case block.Get("text") != nil:
			return in.readTextPart(block.Get("text").Str())
		case image.At("/source/bytes") != nil:
			media := in.decodeMedia("image/"+image.Get("format").Str(), image.At("/source/bytes").Str(), "", imageTypes...)
			in.rejectIf(!supportsImages, "this model accepts no image in a tool result")
			in.rejectIf(len(media.Data) > maxImageBytes, "an image is %d bytes; the limit is 3.75 MB", len(media.Data))
			return media
		case document.At("/source/bytes") != nil:
			name := document.Get("name").Str()
			in.rejectIf(!bedrockDocumentName.MatchString(name), "the document name %q has an invalid character", name)
			in.rejectIf(slices.Contains(in.documentNames, name), "two documents are named %q", name)
			in.documentNames = append(in.documentNames, name)
			in.rejectIf(len(in.documentNames) > maxDocuments, "the request has more than %d documents", maxDocuments)
			in.rejectIf(!slices.ContainsFunc(messageBlocks, func(b *jsontree.Value) bool { return b.Get("text") != nil }), "a message with a document has no text block")
			media := in.decodeMedia(document.Get("format").Str(), document.At("/source/bytes").Str(), name, "pdf", "csv", "doc", "docx", "xls", "xlsx", "html", "txt", "md")
			in.rejectIf(len(media.Data) > maxDocumentBytes, "a document is %d bytes; the limit is 4.5 MB", len(media.Data))
			media.MIMEType, _, _ = strings.Cut(http.DetectContentType(media.Data), ";")
			return media
		}
		return nil
	})
}
