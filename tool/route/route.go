// Package route offers a model only the tools that a conversation needs, and
// keeps the provider's prompt cache while it does. It runs in process and calls
// no model.
//
// Register [Router.Tools], which adds a search_tools tool through which the
// model can ask for more. For each user message call [Router.Select], give
// [Selection.Offer] to the SDK glue before each request, and show each batch of
// results to [Selection.Observe]. Keep the [State] with the conversation.
//
// Routing saves tokens and is not access control: a tool that was not offered still runs if
// the model calls it and the allow-list permits.
package route

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/routing/search"
	"github.com/toolgen/toolgen/internal/text/tokens"
	"github.com/toolgen/toolgen/tool"
)

// A Router picks among one catalog's tools. It is safe for concurrent use.
type Router struct {
	settings
	tools     []tool.Tool
	positions map[string]int
	tokens    []int // by position
	index     *search.Index
	// lastView caches the view for consecutive callers with the same visible tools.
	lastView atomic.Pointer[view]
}

// New indexes tools by their names, descriptions, parameters and //tool:when
// examples.
func New(tools []tool.Tool, options ...Option) (*Router, error) {
	r := &Router{
		limit: search.DefaultLimit, smallCatalogSize: search.SmallCatalog, timeout: 2 * time.Second,
		tools:     slices.Clone(tools),
		positions: make(map[string]int, len(tools)),
	}
	for _, option := range options {
		if err := option(&r.settings); err != nil {
			return nil, fmt.Errorf("route: %w", err)
		}
	}
	docs := make([]search.Doc, len(tools))
	for i, t := range tools {
		if _, taken := r.positions[t.Name]; taken || t.Name == search.SearchName {
			return nil, fmt.Errorf("route: the tool name %q is taken; rename it with //tool:name", t.Name)
		}
		schema, err := jsontree.Parse(cmp.Or(cmp.Or(t.Schemas, new(tool.Schemas)).Canonical, "{}"))
		if err != nil {
			return nil, fmt.Errorf("route: the schema of %q: %w", t.Name, err)
		}
		r.positions[t.Name] = i
		r.tokens = append(r.tokens, tokens.Estimate(t.Name+" "+t.Description+schema.String()))
		docs[i] = search.Doc{Name: t.Name, Title: t.Title, Description: t.Description, Schema: schema, Examples: t.When}
	}
	r.index = search.New(docs)
	return r, nil
}

// Tools returns the tools to register: the router's own, and search_tools.
func (r *Router) Tools() []tool.Tool {
	return append(slices.Clip(r.tools), r.searchTool())
}
