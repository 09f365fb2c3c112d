package route

import (
	"context"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/routing/search"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/adapter"
	"github.com/toolgen/toolgen/tool/decode"
	"github.com/toolgen/toolgen/tool/encode"
)

// searchLimit is how many tools one search finds.
const searchLimit = 5

// SearchArgs are the arguments of search_tools, as an interceptor sees them.
type SearchArgs struct {
	Query string
}

func (r *Router) searchTool() tool.Tool {
	return tool.Tool{
		Name:        search.SearchName,
		Title:       "Search tools",
		Description: search.SearchDescription,
		Version:     "1.0.0",
		Effect:      tool.ReadOnly,
		Pinned:      true,
		Builtin:     true,
		Schemas:     &tool.Schemas{Canonical: search.SearchSchema},
		Adapter:     adapter.New(decodeSearch, r.handleSearch, r.encodeFound),
	}
}

func (r *Router) handleSearch(ctx context.Context, args SearchArgs) ([]string, error) {
	visible, err := tool.ToolsFrom(ctx)
	if err != nil {
		return nil, err
	}
	v, err := r.getView(visible)
	if err != nil {
		return nil, err
	}
	names, _ := v.pickTools(ctx, args.Query, searchLimit)
	return names, nil
}

var searchFields = decode.NewFieldSet([]decode.Field{{Name: "query", Required: true}})

func decodeSearch(d *decode.Decoder, args *SearchArgs) {
	for range d.Object(searchFields) {
		decode.String(d, &args.Query)
	}
}

func (r *Router) encodeFound(e *encode.Encoder, names *[]string) {
	object := e.Open()
	encode.List(e.Field("tools"), names, func(e *encode.Encoder, name *string) {
		object := e.Open()
		encode.String(e.Field("name"), name)
		encode.String(e.Field("description"), new(truncateDescription(r.tools[r.positions[*name]].Description)))
		e.Close(object)
	})
	e.Close(object)
}

// truncateDescription shortens description, because the tool's definition has the full text.
func truncateDescription(description string) string {
	paragraph, _, _ := strings.Cut(description, "\n\n")
	return fmt.Sprintf("%.160s", paragraph)
}
