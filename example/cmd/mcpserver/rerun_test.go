package main

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

func TestAWriteWithAnUnknownOutcomeRunsAgainOnlyIfConfirmed(t *testing.T) {
	for _, revision := range []string{statelessRevision, sessionRevision} {
		var runCount atomic.Int64
		server := startHTTPServer(t, MCPHandler(newServer(t, func(context.Context, testtool.Args) (any, error) {
			if runCount.Add(1) == 1 {
				return nil, &tool.Error{Code: tool.Timeout}
			}
			return "ok", nil
		})))
		withoutForms, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
			&mcp.StreamableClientTransport{Endpoint: server.URL}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
		requireNoError(t, err)
		t.Cleanup(func() { _ = withoutForms.Close() })
		_, err = withoutForms.CallTool(t.Context(), newCall("refund_invoice", "first"))
		requireNoError(t, err)

		result, err := withoutForms.CallTool(t.Context(), newCall("refund_invoice", "second"))
		requireNoError(t, err)
		if !strings.Contains(getText(result), `"code":"conflict"`) || runCount.Load() != 1 {
			t.Errorf("%s, without forms: %d runs, result %s", revision, runCount.Load(), getText(result))
		}
		result, err = connectHTTP(t, server.URL, revision, &headerTransport{}).CallTool(t.Context(), newCall("refund_invoice", "third"))
		requireNoError(t, err)
		if result.IsError || runCount.Load() != 2 {
			t.Errorf("%s, confirmed: %d runs, result %s", revision, runCount.Load(), getText(result))
		}
	}
}
