package sdkadapter

import (
	"strings"

	"github.com/toolgen/toolgen/tool"
)

// BuildFrameworkBlocks returns the blocks that follow the envelope in a framework's tool
// result. The provider is unknown, so they have only the media that most providers accept.
func BuildFrameworkBlocks(result tool.Result) []Block {
	return mediaRules{
		images: imageFormats, files: pdfFormats, maxImageBytes: maxClaudeImageBytes, maxImagePixels: maxClaudeImagePixels,
	}.buildBlocks(result)
}

// FlattenResult returns the envelope and the text content of result as one text, for a
// framework whose result has one text and at most maxImages images.
func FlattenResult(result tool.Result, maxImages int) (text string, images []Block) {
	if len(result.Content) == 0 {
		return string(result.JSON), nil
	}
	texts := []string{string(result.JSON)}
	for _, b := range BuildFrameworkBlocks(result) {
		switch {
		case b.Kind == TextBlock:
			texts = append(texts, b.Text)
		case b.Kind == ImageBlock && len(images) < maxImages:
			images = append(images, b)
		default:
			texts = append(texts, newTextBlock("Left out: %s, %d bytes, because this agent framework cannot attach it to the tool result. Tell the user if it matters.", b.formatLabel(), len(b.Data)).Text)
		}
	}
	return strings.Join(texts, "\n"), images
}
