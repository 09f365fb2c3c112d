package main

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

// A host is a server whose caller can change from one request to the next.
type host struct {
	server  *mcp.Server
	session *mcp.ClientSession
	user    atomic.Pointer[string]
	runs    atomic.Int64
}

func newHost(t testing.TB, options ...tool.Option) *host {
	h := &host{}
	h.user.Store(new("ada"))
	tools := testtool.All(func(context.Context, testtool.Args) (any, error) { return h.runs.Add(1), nil })
	registry, err := tool.NewRegistry(tools, append(options, tool.WithStore(tool.NewMemoryStore()))...)
	requireNoError(t, err)
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, &mcp.ServerOptions{PageSize: 1})
	mcp.AddTool(server, &mcp.Tool{Name: "own"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return nil, nil, nil
	})
	requireNoError(t, AddMCPTools(server, registry, func(context.Context, mcp.Request) (tool.Caller, error) {
		if user := *h.user.Load(); user != "" {
			return tool.Caller{Tenant: user, User: user}, nil
		}
		return tool.Caller{}, errors.New("secret cause")
	}))

	h.server = server
	serverTransport, clientTransport := mcp.NewInMemoryTransports()
	_, err = server.Connect(t.Context(), serverTransport, nil)
	requireNoError(t, err)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	h.session, err = client.Connect(t.Context(), clientTransport, nil)
	requireNoError(t, err)
	t.Cleanup(func() { _ = h.session.Close() })
	return h
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cancelInvoice calls the destructive tool, with an elicitation response if action is set.
func (h *host) cancelInvoice(t *testing.T, state, action string) *mcp.CallToolResult {
	t.Helper()
	params := &mcp.CallToolParams{Name: "cancel_invoice", Arguments: map[string]string{"id": "a", "idempotency_key": "k"}, RequestState: state}
	if action != "" {
		params.InputResponses = mcp.InputResponseMap{"confirm": &mcp.ElicitResult{Action: action}}
	}
	result, err := h.session.CallTool(t.Context(), params)
	requireNoError(t, err)
	return result
}

func TestResponseAppliesOnlyToItsConfirmation(t *testing.T) {
	h := newHost(t)
	if result := h.cancelInvoice(t, "", "accept"); !result.NeedsInput() {
		t.Errorf("accept without a request state returned %+v", result)
	}
	state := h.cancelInvoice(t, "", "").RequestState
	if !h.cancelInvoice(t, "invented", "accept").IsError {
		t.Error("an invented state was accepted")
	}
	h.user.Store(new("bob"))
	if !h.cancelInvoice(t, state, "accept").IsError || h.runs.Load() != 0 {
		t.Fatal("the call ran without its caller's approval")
	}
	h.user.Store(new("ada"))
	for range 2 {
		if h.cancelInvoice(t, state, "accept").IsError || h.runs.Load() != 1 {
			t.Fatalf("after accept, the call has run %d times", h.runs.Load())
		}
	}
	if text := h.cancelInvoice(t, state, "decline").Content[0].(*mcp.TextContent).Text; strings.Contains(text, "did not run") {
		t.Errorf("a decline after execution reports that the call did not run: %s", text)
	}
}

func TestDeclineIsFinal(t *testing.T) {
	h := newHost(t)
	state := h.cancelInvoice(t, "", "").RequestState
	if !h.cancelInvoice(t, state, "decline").IsError || !h.cancelInvoice(t, state, "accept").IsError || h.runs.Load() != 0 {
		t.Error("a declined call ran")
	}
}

func TestApproverReplacesElicitation(t *testing.T) {
	h := newHost(t, tool.WithApprover(func(context.Context, tool.Caller, tool.Confirmation) (bool, error) { return true, nil }))
	if result := h.cancelInvoice(t, "", ""); result.IsError || result.NeedsInput() || h.runs.Load() != 1 {
		t.Errorf("got %+v", result)
	}
}

func TestToolListIsFilteredPerRequest(t *testing.T) {
	h := newHost(t, tool.WithAllowList(map[string][]string{"ada": {"get_invoice"}}))
	for user, expected := range map[string]string{"ada": "get_invoice own ", "bob": "own "} {
		h.user.Store(&user)
		got, cursor := "", ""
		for more := true; more; more = cursor != "" {
			list, err := h.session.ListTools(t.Context(), &mcp.ListToolsParams{Cursor: cursor})
			requireNoError(t, err)
			for _, listed := range list.Tools {
				got += listed.Name + " "
			}
			cursor = list.NextCursor
			token, err := base64.URLEncoding.DecodeString(cursor)
			requireNoError(t, err)
			// The SDK's cursor contains a tool's name.
			if cursor != "" && (len(list.Tools) == 0 || !strings.Contains(string(token), list.Tools[len(list.Tools)-1].Name)) {
				t.Errorf("%s is given the cursor %q", user, token)
			}
			if list.CacheScope != "private" {
				t.Errorf("%s's list is cached as %q", user, list.CacheScope)
			}
		}
		if got != expected {
			t.Errorf("%s sees %q", user, got)
		}
	}
}

func TestHostErrorsAreNotSentToClient(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	h := newHost(t, tool.WithAllowFunc(func(context.Context, tool.Caller) ([]string, error) { return nil, errors.New("secret cause") }))
	for _, user := range []string{"", "ada"} {
		h.user.Store(&user)
		_, err := h.session.ListTools(t.Context(), nil)
		result := h.cancelInvoice(t, "", "")
		if shown := fmt.Sprint(err, result.Content[0]); err == nil || !strings.Contains(shown, "auth_failed") || strings.Contains(shown, "secret") {
			t.Errorf("the user %q was shown %s", user, shown)
		}
	}
}

// BenchmarkCall includes the SDK's client and server, joined in memory.
func BenchmarkCall(b *testing.B) {
	h := newHost(b)
	params := &mcp.CallToolParams{Name: "get_invoice", Arguments: map[string]string{"id": "a"}}
	b.ReportAllocs()
	for b.Loop() {
		_, err := h.session.CallTool(b.Context(), params)
		requireNoError(b, err)
	}
}
