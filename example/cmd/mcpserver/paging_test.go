package main

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/example/service"
	"github.com/toolgen/toolgen/tool"
)

func TestPagesSatisfyTheListedOutputSchemas(t *testing.T) {
	db, err := database.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	requireNoError(t, err)
	defer db.Close()
	registry, err := service.NewRegistry(db, tool.WithAllowList(map[string][]string{"acme": {"list_usage"}}))
	requireNoError(t, err)
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	requireNoError(t, AddMCPTools(server, registry, func(context.Context, mcp.Request) (tool.Caller, error) {
		return tool.Caller{Tenant: "acme", User: "ada"}, nil
	}))
	httpServer := httptest.NewServer(MCPHandler(server))
	defer httpServer.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: httpServer.URL}, nil)
	requireNoError(t, err)
	defer session.Close()

	schemas := map[string]*jsonschema.Resolved{}
	for listed, err := range session.Tools(t.Context(), nil) {
		requireNoError(t, err)
		text, _ := json.Marshal(listed.OutputSchema)
		var schema jsonschema.Schema
		requireNoError(t, json.Unmarshal(text, &schema))
		schemas[listed.Name], err = schema.Resolve(nil)
		requireNoError(t, err)
	}
	if len(schemas) != 2 || schemas["read_result"] == nil {
		t.Fatalf("listed %d tools, expected list_usage and read_result", len(schemas))
	}
	callTool := func(name string, args map[string]any) (envelope map[string]any, rowCount int) {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
		requireNoError(t, err)
		text, _ := json.Marshal(result.StructuredContent) // the validator does not accept json.Number
		requireNoError(t, json.Unmarshal(text, &envelope))
		requireNoError(t, schemas[name].Validate(envelope))
		return envelope, len(envelope["data"].([]any))
	}
	first, firstCount := callTool("list_usage", map[string]any{"customer_id": "cus_1"})
	_, restCount := callTool("read_result", map[string]any{"result_id": first["result_id"], "path": "/data", "offset": firstCount})
	_, projectedCount := callTool("list_usage", map[string]any{"customer_id": "cus_1", "fields": []string{"day"}})
	if firstCount+restCount != 1096 || projectedCount != 1096 {
		t.Errorf("pages of %d and %d rows and a projection of %d, expected 1096 in both", firstCount, restCount, projectedCount)
	}
}
