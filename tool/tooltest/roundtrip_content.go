package tooltest

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/adapter"
	"github.com/toolgen/toolgen/tool/decode"
	"github.com/toolgen/toolgen/tool/encode"
	"github.com/toolgen/toolgen/tool/tooltest/loopback"
)

// One part of each kind. The data has only the signature of its format.
var (
	probeText     = tool.Text("A \"quoted\" line.\nAnother, with é.")
	probeImage    = tool.Media{MIMEType: "image/png", Data: []byte("\x89PNG\r\n\x1a\n\xfb\xff\xfe")}
	probePDF      = tool.Media{MIMEType: "application/pdf", Data: []byte("%PDF-1.7\n\xfb\xff\xfe"), Name: "Rechnung_März  1.pdf"}
	probeTextFile = tool.Media{MIMEType: "text/csv", Data: []byte("id,total\n1,250\n"), Name: "totals.csv", URI: "file:///totals.csv"}
	probeAudio    = tool.Media{MIMEType: "audio/ogg", Data: []byte("OggS\x00\xfb\xff\xfe"), Name: "call.ogg"}
	probeLink     = tool.Link{URI: "https://example.com/invoices/1", Name: "invoice"}
)

// newContentRegistry returns a registry whose one tool has the name of probeTool, and
// returns each kind of part. The harness's stubs return only zero results.
func newContentRegistry() (*tool.Registry, error) {
	contentTool := tool.Tool{Name: probeTool.Name, Description: "Returns content.", Effect: tool.ReadOnly, ReturnsContent: true}
	contentTool.Adapter = adapter.New(decode.Empty, func(context.Context, struct{}) (tool.Content, error) {
		return tool.Content{probeText, probeImage, probePDF, probeTextFile, probeAudio, probeLink}, nil
	}, encode.Content[tool.Content])
	return tool.NewRegistry([]tool.Tool{contentTool})
}

// checkContent sends two results with content in one message. The server checks their form.
func (r roundTrip) checkContent(stream bool) error {
	registry, err := newContentRegistry()
	if err != nil {
		return err
	}
	r.harness = &harness{ctx: r.ctx, registry: registry}
	call := loopback.Call{Name: probeTool.Name, Args: `{}`}
	request, err := r.runScript(newOffer(), stream, loopback.Reply{Calls: []loopback.Call{call, call}})
	if err != nil {
		return err
	}
	if formatOutcomes(request) != ".." {
		return fmt.Errorf("two good calls are answered with %+v; %s", request.Results, sdkFixHint)
	}
	var text strings.Builder
	mediaCounts := map[string]int{}
	for _, part := range slices.Concat(request.Results[0].Content, request.Results[1].Content, request.TrailingMedia) {
		switch part := part.(type) {
		case tool.Text:
			text.WriteString(string(part))
		case tool.Media:
			mediaCounts[part.MIMEType+string(part.Data)]++
			if part.MIMEType == "text/plain" {
				text.Write(part.Data)
			}
		}
	}
	for _, media := range []tool.Media{probeImage, probePDF} {
		if count := mediaCounts[media.MIMEType+string(media.Data)]; count != 2 {
			return fmt.Errorf("%d of 2 parts of type %s arrived intact; %s", count, media.MIMEType, sdkFixHint)
		}
	}
	// No provider takes Ogg audio in a tool result.
	for _, expected := range []string{string(probeText), string(probeTextFile.Data), probeLink.URI, `Left out: "call.ogg"`} {
		if count := strings.Count(text.String(), expected); count != 2 {
			return fmt.Errorf("%q arrived %d times, expected 2; %s", expected, count, sdkFixHint)
		}
	}
	return nil
}

// checkMCPContent compares the content that a client receives with the protocol's forms.
func checkMCPContent(t *testing.T, connect MCPConnector) error {
	registry, err := newContentRegistry()
	if err != nil {
		return err
	}
	session, err := connect(t, registry, func() tool.Caller { return tool.Caller{} })
	if err != nil {
		return err
	}
	answer, err := session.Call(t.Context(), probeTool.Name, json.RawMessage(`{}`))
	if err != nil {
		return err
	}
	encodeData := func(media tool.Media) string { return base64.StdEncoding.EncodeToString(media.Data) }
	expected := jsontree.MustParse(fmt.Sprintf(`[
		{"type":"text","text":"{\"ok\":true,\"data\":null}"},
		{"type":"text","text":%q},
		{"type":"image","mimeType":"image/png","data":%q},
		{"type":"resource","resource":{"uri":"attachment:///Rechnung_M%%C3%%A4rz%%20%%201.pdf","mimeType":"application/pdf","blob":%q}},
		{"type":"resource","resource":{"uri":"file:///totals.csv","mimeType":"text/csv","text":%q}},
		{"type":"audio","mimeType":"audio/ogg","data":%q},
		{"type":"resource_link","uri":"https://example.com/invoices/1","name":"invoice"}]`,
		probeText, encodeData(probeImage), encodeData(probePDF), probeTextFile.Data, encodeData(probeAudio)))
	if got := encodeWireValue(answer).Get("content"); !got.Equal(expected) {
		return fmt.Errorf("the client receives %s, expected %s; %s", got, expected, sdkFixHint)
	}
	return nil
}
