package tool

import (
	"context"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/tool/adapter"
	"github.com/toolgen/toolgen/tool/decode"
	"github.com/toolgen/toolgen/tool/encode"
)

// buildConfirmation returns what a person is asked, without an ID, or the outcome
// of a call whose preview fails.
func (w *write) buildConfirmation(ctx context.Context) (Confirmation, outcome) {
	r := w.turn.registry
	preview, out := w.runPreview(ctx)
	if out.isDecided() {
		return Confirmation{}, out
	}
	arguments, _ := jsontree.ParseDepth(string(w.arguments.normalized), r.maxDepth) // the decoder has accepted them
	prompt, shown := buildPrompt(w.tool, arguments, preview)
	if preview != "" && len(prompt) > r.maxPromptBytes {
		err := fmt.Errorf("the preview makes a prompt of %d bytes, and WithMaxPromptBytes allows %d", len(prompt), r.maxPromptBytes)
		return Confirmation{}, r.reportInternalError(ctx, w.tool, err)
	}
	return Confirmation{Tool: w.tool.Name, Prompt: w.unresolved.formatWarning() + prompt, Args: shown.Append(nil)}, outcome{}
}

// runPreview runs the tool's preview as the handler of a read, so that it has the
// tool's timeout and error mapping, and a failure is never an unknown outcome.
func (w *write) runPreview(ctx context.Context) (string, outcome) {
	if w.tool.Preview == nil {
		return "", outcome{}
	}
	var text string
	read := Tool{Name: w.tool.Name, Effect: ReadOnly, Timeout: w.tool.Timeout, Errors: w.tool.Errors, Schemas: new(Schemas)}
	read.Adapter = adapter.New(decode.Empty, func(ctx context.Context, _ struct{}) (_ struct{}, err error) {
		text, err = w.tool.Preview(ctx, w.args)
		return struct{}{}, err
	}, encode.Nothing)
	if out := w.turn.registry.dispatchRequest(ctx, request{tool: &read}); out.failure != nil {
		out.unknown = false
		return "", out
	}
	return text, outcome{}
}

// formatPreview marks each line of a preview, which may quote stored text, so
// that none can pose as the question or as an argument.
func formatPreview(preview string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.TrimSpace(preview)) {
		text.WriteString("\n> " + escapeInvisible(strings.TrimRight(line, "\r\n")))
	}
	return text.String()
}
