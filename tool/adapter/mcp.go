package adapter

import (
	"context"

	"github.com/toolgen/toolgen/internal/mcprequest"
)

// GetMCPRequest returns the SDK's request for the running call, or nil outside MCP.
func GetMCPRequest[Request any](ctx context.Context) *Request {
	if current := mcprequest.From(ctx); current != nil {
		request, _ := current.Call.(*Request)
		return request
	}
	return nil
}
