package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/example/service"
	"github.com/toolgen/toolgen/tool"
)

func TestProgressReachesClientWithToken(t *testing.T) {
	db, err := database.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	requireNoError(t, err)
	defer db.Close()
	registry, err := service.NewRegistry(db)
	requireNoError(t, err)
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	requireNoError(t, AddMCPTools(server, registry, func(context.Context, mcp.Request) (tool.Caller, error) {
		return tool.Caller{Tenant: "acme", User: "ada"}, nil
	}))
	httpServer := httptest.NewServer(MCPHandler(server))
	defer httpServer.Close()

	notifications := make(chan string, 6)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
			p := request.Params
			notifications <- fmt.Sprintf("%v %v/%v %s", p.ProgressToken, p.Progress, p.Total, p.Message)
		},
	})
	session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: httpServer.URL}, nil)
	requireNoError(t, err)
	defer session.Close()

	// The first call has no token, so any notification of it would be received first.
	for _, meta := range []mcp.Meta{nil, {"progressToken": "export"}} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Meta: meta, Name: "export_history", Arguments: map[string]string{"customer_id": "cus_1"}})
		requireNoError(t, err)
		if result.IsError || len(result.Content) != 5 {
			t.Fatalf("got %d parts, expected the envelope, a text and 3 files", len(result.Content))
		}
	}
	for i := 1; i <= 3; i++ {
		if got, expected := <-notifications, fmt.Sprintf("export %d/3 Exported inv_100%[1]d", i); got != expected {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
}
