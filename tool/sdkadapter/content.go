package sdkadapter

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/tool"
)

// A BlockKind selects the SDK type of a [Block].
type BlockKind uint8

// The kinds of block, with the fields that each uses.
const (
	TextBlock     BlockKind = iota // Text
	ImageBlock                     // MIMEType, Data, Format
	AudioBlock                     // MIMEType, Data, Format
	FileBlock                      // MIMEType, Data, Format, Name, URI
	TextFileBlock                  // MIMEType, Text, Name, URI
	LinkBlock                      // MIMEType, Name, URI
)

// A Block is a part of a result in a form that one provider accepts.
type Block struct {
	Kind                      BlockKind
	Text, MIMEType, Name, URI string
	Data                      []byte
	// Format is the provider's name for MIMEType, such as "png", where it has one.
	Format string
}

// EncodeBase64 returns b.Data in base64.
func (b Block) EncodeBase64() string { return base64.StdEncoding.EncodeToString(b.Data) }

// EncodeDataURL returns b.Data as a data URL.
func (b Block) EncodeDataURL() string { return "data:" + b.MIMEType + ";base64," + b.EncodeBase64() }

// ClassifyContent returns a block for each part of content, with a normalized MIME type.
func ClassifyContent(content tool.Content) []Block {
	blocks := make([]Block, 0, len(content))
	for _, part := range content {
		switch part := part.(type) {
		case tool.Text:
			blocks = append(blocks, Block{Kind: TextBlock, Text: strings.ToValidUTF8(string(part), "\uFFFD")})
		case tool.Link:
			blocks = append(blocks, Block{Kind: LinkBlock, MIMEType: part.MIMEType, Name: part.Name, URI: part.URI})
		case tool.Media:
			blocks = append(blocks, classifyMedia(part))
		}
	}
	return blocks
}

func classifyMedia(media tool.Media) Block {
	b := Block{Kind: FileBlock, MIMEType: resolveMIMEType(media), Name: media.Name, URI: media.URI, Data: media.Data}
	switch category, _, _ := strings.Cut(b.MIMEType, "/"); {
	case isTextType(b.MIMEType) && utf8.Valid(b.Data) && bytes.IndexByte(b.Data, 0) < 0:
		b.Kind, b.Text = TextFileBlock, string(b.Data)
	case category == "image":
		b.Kind = ImageBlock
	case category == "audio":
		b.Kind = AudioBlock
	}
	return b
}

// resolveMIMEType returns the type of media in lower case, without parameters. The
// data overrides a wrong image type, for which providers reject the whole request.
func resolveMIMEType(media tool.Media) string {
	declared, _, _ := mime.ParseMediaType(media.MIMEType) // "" if it is invalid
	detected, _, _ := strings.Cut(http.DetectContentType(media.Data), ";")
	switch {
	case !strings.Contains(declared, "/"), declared == "application/octet-stream" && detected != "text/plain", strings.HasPrefix(declared, "image/") && imageFormats[detected] != "":
		return detected
	case declared == "image/jpg":
		return "image/jpeg"
	}
	return declared
}

func isTextType(mimeType string) bool {
	category, subtype, _ := strings.Cut(mimeType, "/")
	syntax := strings.TrimPrefix(subtype[strings.LastIndexByte(subtype, '+')+1:], "x-")
	return category == "text" ||
		slices.Contains([]string{"json", "jsonl", "ndjson", "xml", "yaml", "toml", "javascript", "typescript", "sql", "sh", "graphql", "csv"}, syntax)
}

// formatLabel returns the name, type and URI of b, for a model.
func (b Block) formatLabel() string {
	var fields []string
	if b.Name != "" {
		fields = append(fields, fmt.Sprintf("%q", b.Name))
	}
	if b.MIMEType != "" {
		fields = append(fields, "("+b.MIMEType+")")
	}
	if header, data, _ := strings.Cut(b.URI, ";base64,"); strings.HasPrefix(header, "data:") && data != "" {
		fields = append(fields, fmt.Sprintf("at %s;base64,… (%d bytes left out)", header, len(data)))
	} else if b.URI != "" {
		fields = append(fields, "at "+b.URI)
	}
	return strings.Join(fields, " ")
}

func newTextBlock(format string, args ...any) Block {
	return Block{Kind: TextBlock, Text: fmt.Sprintf(format, args...)}
}
