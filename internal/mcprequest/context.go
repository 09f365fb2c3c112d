// Package mcprequest carries what one MCP request adds to a context, from the
// generated glue to handlers, allow-lists and observers.
package mcprequest

import (
	"context"
	"sync"
)

// A Context is the context of one MCP request.
type Context struct {
	context.Context
	// Call is the SDK's *mcp.CallToolRequest, or nil for another method.
	Call any
	// Meta is the request's _meta object.
	Meta map[string]any

	values sync.Map
}

type contextKey struct{}

// From returns the request that ctx belongs to, or nil outside MCP.
func From(ctx context.Context) *Context {
	c, _ := ctx.Value(contextKey{}).(*Context)
	return c
}

// SetValue makes Value return value for key.
func (c *Context) SetValue(key, value any) { c.values.Store(key, value) }

// Value implements [context.Context].
func (c *Context) Value(key any) any {
	if key == (contextKey{}) {
		return c
	}
	if value, ok := c.values.Load(key); ok {
		return value
	}
	return c.Context.Value(key)
}
