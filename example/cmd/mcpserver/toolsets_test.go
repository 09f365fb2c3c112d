package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

type accessKey struct{}

type access struct {
	scopes   []string // granted by the token
	toolset  string   // selected by the client; "" for all
	readOnly bool     // selected by the client
}

func identifyWithAccess(ctx context.Context, request mcp.Request) (tool.Caller, error) {
	extra := request.GetExtra()
	if extra == nil || extra.TokenInfo == nil {
		return tool.Caller{}, errors.New("no bearer token")
	}
	glue.SetRequestValue(ctx, accessKey{}, access{
		scopes:   extra.TokenInfo.Scopes,
		toolset:  extra.Header.Get("X-Toolset"),
		readOnly: extra.Header.Get("X-Read-Only") == "true",
	})
	return tool.Caller{User: extra.TokenInfo.UserID}, nil
}

func (a access) permitsTool(t tool.Tool) bool {
	for _, tag := range t.Tags {
		if scope, isScope := strings.CutPrefix(tag, "scope:"); isScope && !slices.Contains(a.scopes, scope) {
			return false
		}
	}
	return (a.toolset == "" || slices.Contains(t.Tags, a.toolset)) && (!a.readOnly || t.Effect == tool.ReadOnly)
}

func withAccessControl(tools []tool.Tool) tool.Option {
	return tool.WithAllowFunc(func(ctx context.Context, _ tool.Caller) (names []string, err error) {
		granted, ok := ctx.Value(accessKey{}).(access)
		for _, t := range tools {
			if ok && granted.permitsTool(t) {
				names = append(names, t.Name)
			}
		}
		return names, nil
	})
}

// connectWithHeaders serves tools over HTTP, where a bearer token is its own only scope.
func connectWithHeaders(t *testing.T, tools []tool.Tool, headers map[string]string) *mcp.ClientSession {
	t.Helper()
	registry, err := tool.NewRegistry(tools, withAccessControl(tools), tool.WithStore(tool.NewMemoryStore()))
	requireNoError(t, err)
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	requireNoError(t, AddMCPTools(server, registry, identifyWithAccess))
	verifyToken := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: "user", Scopes: []string{token}}, nil
	}
	handler := auth.RequireBearerToken(verifyToken, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})(MCPHandler(server))
	httpServer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range headers {
			r.Header.Set(name, value)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(httpServer.Close)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: httpServer.URL}, nil)
	requireNoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func newTaggedTool(name string, effect tool.Effect, tags ...string) tool.Tool {
	t := testtool.New(name, effect, func(context.Context, testtool.Args) (any, error) { return "done", nil })
	t.Tags, t.Idempotent = tags, effect == tool.Mutating
	return t
}

func TestTagsSelectTools(t *testing.T) {
	tools := []tool.Tool{
		newTaggedTool("get_invoice", tool.ReadOnly, "billing"),
		newTaggedTool("get_ticket", tool.ReadOnly, "support"),
		newTaggedTool("tag_invoice", tool.Mutating, "billing", "scope:write"),
	}
	for _, test := range []struct{ scope, toolset, readOnly, expected string }{
		{"write", "", "", "get_invoice get_ticket tag_invoice"},
		{"read", "", "", "get_invoice get_ticket"},
		{"write", "billing", "", "get_invoice tag_invoice"},
		{"write", "billing", "true", "get_invoice"},
	} {
		session := connectWithHeaders(t, tools, map[string]string{"Authorization": "Bearer " + test.scope, "X-Toolset": test.toolset, "X-Read-Only": test.readOnly})
		list, err := session.ListTools(t.Context(), nil)
		requireNoError(t, err)
		var listed, callable []string
		for _, definition := range list.Tools {
			listed = append(listed, definition.Name)
		}
		for _, each := range tools {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: each.Name, Arguments: map[string]string{"id": "a"}})
			if err == nil && !result.IsError {
				callable = append(callable, each.Name)
			}
		}
		if strings.Join(listed, " ") != test.expected || !slices.Equal(listed, callable) {
			t.Errorf("%+v: listed %v, and could call %v", test, listed, callable)
		}
	}
}

func TestClientReceivesMetadata(t *testing.T) {
	described := newTaggedTool("get_invoice", tool.ReadOnly)
	described.ClosedWorld = true
	described.Meta = `{"name":"other","annotations":{"title":"Invoice","readOnlyHint":false},"icons":[{"src":"https://example.com/a.png"}],"_meta":{"ui":{"height":300}}}`
	list, err := connectWithHeaders(t, []tool.Tool{described}, map[string]string{"Authorization": "Bearer read"}).ListTools(t.Context(), nil)
	requireNoError(t, err)
	text, err := json.Marshal(list.Tools[0])
	requireNoError(t, err)
	actual := jsontree.MustParse(string(text)).Set("description", nil).Set("inputSchema", nil).Set("outputSchema", nil)
	expected := jsontree.MustParse(`{"name":"get_invoice","icons":[{"src":"https://example.com/a.png"}],"_meta":{"ui":{"height":300}},
		"annotations":{"title":"Invoice","readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,"openWorldHint":false}}`)
	if !actual.Equal(expected) {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}
