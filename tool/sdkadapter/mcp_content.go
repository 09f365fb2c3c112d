package sdkadapter

import (
	"cmp"
	"context"
	"math"
	"net/url"
	"path"
	"strconv"

	"github.com/toolgen/toolgen/tool"
)

// BuildMCPBlocks returns the content of result for MCP, which accepts every part. Media
// with a URI is an embedded resource, since image and audio content have no URI. A
// FileBlock's Data is never nil, and a TextFileBlock's always is.
func BuildMCPBlocks(result tool.Result) []Block {
	blocks := ClassifyContent(result.Content)
	for i := range blocks {
		b := &blocks[i]
		switch {
		case b.Kind == LinkBlock:
			b.Name = cmp.Or(b.Name, path.Base(b.URI)) // the protocol requires a name
		case b.Kind == TextFileBlock:
			b.Data = nil
		case b.Kind == FileBlock || b.URI != "":
			b.Kind = FileBlock
			if b.Data == nil {
				b.Data = []byte{}
			}
		}
		if b.Kind == FileBlock || b.Kind == TextFileBlock {
			b.URI = cmp.Or(b.URI, "attachment:///"+url.PathEscape(cmp.Or(b.Name, strconv.Itoa(i+1))))
		}
	}
	return blocks
}

// WithMCPProgress returns a context in which progress reports go to notify. The protocol
// requires Done to increase, so a report that does not increase it is dropped, unless
// it has a new Message: that one is sent with the smallest possible increase.
func WithMCPProgress(ctx context.Context, notify func(tool.Progress)) context.Context {
	last := tool.Progress{Done: math.Inf(-1)}
	return tool.ContextWithProgress(ctx, func(_ tool.Call, progress tool.Progress) {
		if sum := progress.Done + progress.Total; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return // JSON has no such number
		}
		if progress.Done <= last.Done {
			if progress.Message == "" || progress.Message == last.Message {
				return
			}
			progress.Done = math.Nextafter(last.Done, math.Inf(1))
		}
		last = progress
		notify(progress)
	})
}
