package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

const (
	statelessRevision = "2026-07-28"
	sessionRevision   = "2025-11-25"
	testTimeout       = time.Minute
)

func identifyAda(context.Context, mcp.Request) (tool.Caller, error) {
	return tool.Caller{Tenant: "ada", User: "ada"}, nil
}

func returnOK(context.Context, testtool.Args) (any, error) { return "ok", nil }

func newRegistry(t *testing.T, tools []tool.Tool, options ...tool.Option) *tool.Registry {
	t.Helper()
	registry, err := tool.NewRegistry(tools, append(options, tool.WithStore(tool.NewMemoryStore()))...)
	requireNoError(t, err)
	return registry
}

func newServer(t *testing.T, handler testtool.Handler, options ...tool.Option) *mcp.Server {
	t.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	requireNoError(t, AddMCPTools(server, newRegistry(t, testtool.All(handler), options...), identifyAda))
	return server
}

func startHTTPServer(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// A headerTransport adds its current header to each request.
type headerTransport struct{ header atomic.Pointer[http.Header] }

func (h *headerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	if header := h.header.Load(); header != nil {
		for name, values := range *header {
			r.Header[name] = values
		}
	}
	return http.DefaultTransport.RoundTrip(r)
}

func connectHTTP(t *testing.T, url, revision string, transport *headerTransport) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	})
	session, err := client.Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: transport}, DisableStandaloneSSE: true},
		&mcp.ClientSessionOptions{ProtocolVersion: revision})
	requireNoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	if hasSession := session.ID() != ""; hasSession != (revision == sessionRevision) {
		t.Fatalf("revision %s has the session ID %q", revision, session.ID())
	}
	return session
}

func newCall(name, key string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: name, Arguments: map[string]string{"id": "a", "idempotency_key": key}}
}

func newRead() *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: "get_invoice", Arguments: map[string]string{"id": "a"}}
}

func getText(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

func listNames(t *testing.T, session *mcp.ClientSession) string {
	t.Helper()
	var names []string
	for listed, err := range session.Tools(t.Context(), nil) {
		requireNoError(t, err)
		names = append(names, listed.Name)
	}
	return strings.Join(names, " ")
}

func TestDisconnectOrCancellationCancelsTheHandler(t *testing.T) {
	for _, revision := range []string{statelessRevision, sessionRevision} {
		t.Run(revision, func(t *testing.T) {
			started, canceled := make(chan struct{}), make(chan struct{})
			server := startHTTPServer(t, MCPHandler(newServer(t, func(ctx context.Context, _ testtool.Args) (any, error) {
				close(started)
				select {
				case <-ctx.Done():
					close(canceled)
				case <-t.Context().Done():
				}
				return nil, ctx.Err()
			}, tool.WithTimeout(time.Hour))))
			session := connectHTTP(t, server.URL, revision, &headerTransport{})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() { _, _ = session.CallTool(ctx, newRead()) }()
			<-started
			if revision == statelessRevision {
				server.CloseClientConnections()
			} else {
				cancel()
			}
			select {
			case <-canceled:
			case <-time.After(testTimeout):
				t.Error("the handler's context was not canceled")
			}
		})
	}
}

func TestForeignOriginIsForbidden(t *testing.T) {
	var runCount atomic.Int64
	server := startHTTPServer(t, MCPHandler(newServer(t, func(context.Context, testtool.Args) (any, error) { return runCount.Add(1), nil })))
	for _, revision := range []string{statelessRevision, sessionRevision} {
		transport := &headerTransport{}
		transport.header.Store(&http.Header{"Origin": {server.URL}})
		session := connectHTTP(t, server.URL, revision, transport)
		for _, origin := range []string{"https://other.example", "null", "http://127.0.0.1:1"} {
			transport.header.Store(&http.Header{"Origin": {origin}, "Mcp-Protocol-Version": {revision}, "Mcp-Session-Id": {session.ID()}})
			for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
				request, err := http.NewRequestWithContext(t.Context(), method, server.URL, nil)
				requireNoError(t, err)
				response, err := transport.RoundTrip(request)
				requireNoError(t, err)
				requireNoError(t, response.Body.Close())
				if response.StatusCode != http.StatusForbidden {
					t.Errorf("%s %s with Origin %s: status %d, expected 403", revision, method, origin, response.StatusCode)
				}
			}
		}
		if _, err := session.CallTool(t.Context(), newRead()); err == nil || runCount.Load() != 0 {
			t.Errorf("%s: a cross-origin call returned the error %v and ran %d times", revision, err, runCount.Load())
		}
	}
}

func TestRequestStateIsBoundToItsCall(t *testing.T) {
	h := newHost(t)
	state := h.cancelInvoice(t, "", "").RequestState
	retry := func(name, arguments, action string) *mcp.CallToolResult {
		result, err := h.session.CallTool(t.Context(), &mcp.CallToolParams{
			Name: name, Arguments: json.RawMessage(arguments), RequestState: state,
			InputResponses: mcp.InputResponseMap{"confirm": &mcp.ElicitResult{Action: action}},
		})
		requireNoError(t, err)
		return result
	}
	checkMismatches := func(expectedRunCount int64) {
		for _, call := range [][2]string{
			{"get_invoice", `{"id":"a"}`},
			{"get_invoice", `{"id":"a","idempotency_key":"k"}`},
			{"delete_invoice", `{"id":"a","idempotency_key":"k"}`},
			{"cancel_invoice", `{"id":"b","idempotency_key":"k"}`},
			{"cancel_invoice", `{"id":"a","idempotency_key":"other"}`},
			{"cancel_invoice", `{"id":"a","id":"b","idempotency_key":"k"}`},
			{"cancel_invoice", `{"id":"panic","idempotency_key":"k"}`},
			{"cancel_invoice", `{}`},
		} {
			for _, action := range []string{"accept", "decline"} {
				if text := getText(retry(call[0], call[1], action)); !strings.Contains(text, "requestState belongs") || h.runs.Load() != expectedRunCount {
					t.Fatalf("%s %s: %d runs, result %s", action, call, h.runs.Load(), text)
				}
			}
		}
	}
	checkMismatches(0)
	if result := retry("cancel_invoice", `{"idempotency_key":"k","id":"\u0061"}`, "accept"); result.IsError || h.runs.Load() != 1 {
		t.Fatalf("the same call in another encoding: %d runs, result %s", h.runs.Load(), getText(result))
	}
	checkMismatches(1) // nor does another call receive the stored result
}

type adminKey struct{}

// authenticateScope treats the bearer token as a scope, and sets adminKey only for "write".
func authenticateScope(next http.Handler) http.Handler {
	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: "ada", Scopes: []string{token}}, nil
	}
	return auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})(
		http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if hasWriteScope(r.Context()) {
				r = r.WithContext(context.WithValue(r.Context(), adminKey{}, true))
			}
			next.ServeHTTP(w, r)
		}))
}

func hasWriteScope(ctx context.Context) bool {
	return slices.Contains(auth.TokenInfoFromContext(ctx).Scopes, "write")
}

func isAdmin(ctx context.Context) bool { return ctx.Value(adminKey{}) != nil }

func TestEachRequestIsAuthorizedWithItsOwnContext(t *testing.T) {
	newHandler := func(server *mcp.Server) http.Handler { return MCPHandler(server) }
	newSDKHandler := func(server *mcp.Server) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	}
	for name, test := range map[string]struct {
		revision   string
		newHandler func(*mcp.Server) http.Handler
		canWrite   func(context.Context) bool
	}{
		"session, token":         {sessionRevision, newHandler, hasWriteScope},
		"session, context value": {sessionRevision, newHandler, isAdmin},
		"stateless":              {statelessRevision, newHandler, isAdmin},
		"SDK handler, token":     {sessionRevision, newSDKHandler, hasWriteScope},
	} {
		t.Run(name, func(t *testing.T) {
			server := newServer(t,
				func(ctx context.Context, _ testtool.Args) (any, error) {
					return fmt.Sprint("write=", test.canWrite(ctx)), nil
				},
				tool.WithAllowFunc(func(ctx context.Context, _ tool.Caller) ([]string, error) {
					if test.canWrite(ctx) {
						return []string{"get_invoice", "cancel_invoice"}, nil
					}
					return []string{"get_invoice"}, nil
				}))
			url := startHTTPServer(t, authenticateScope(test.newHandler(server))).URL
			for _, firstScope := range []string{"write", "read"} {
				transport := &headerTransport{}
				transport.header.Store(&http.Header{"Authorization": {"Bearer " + firstScope}})
				session := connectHTTP(t, url, test.revision, transport)
				for _, scope := range []string{"read", "write", "read"} {
					runtime.GC() // the cleanup of earlier requests must not affect later ones
					transport.header.Store(&http.Header{"Authorization": {"Bearer " + scope}})
					expected := scope == "write"
					read, err := session.CallTool(t.Context(), newRead())
					requireNoError(t, err)
					write, err := session.CallTool(t.Context(), newCall("cancel_invoice", firstScope))
					requireNoError(t, err)
					names := listNames(t, session)
					if !strings.Contains(getText(read), fmt.Sprint("write=", expected)) || write.IsError == expected || strings.Contains(names, "cancel_invoice") != expected {
						t.Errorf("scope %s after %s: read %s, write %s, list %q", scope, firstScope, getText(read), getText(write), names)
					}
				}
			}
		})
	}
}

func TestAddMCPToolsReplacesTheRegistry(t *testing.T) {
	h := newHost(t, tool.WithAllowList(map[string][]string{"ada": {"cancel_invoice"}}))
	h.user.Store(new("")) // the first identify function now rejects every request
	runtime.GC()
	tools := []tool.Tool{testtool.New("get_invoice", tool.ReadOnly, returnOK), testtool.New("hidden", tool.ReadOnly, returnOK)}
	requireNoError(t, AddMCPTools(h.server, newRegistry(t, tools, tool.WithAllowList(map[string][]string{"ada": {"get_invoice"}})), identifyAda))
	if names := listNames(t, h.session); names != "get_invoice own" {
		t.Errorf("the list is %q", names)
	}
	if _, err := h.session.CallTool(t.Context(), newCall("cancel_invoice", "k")); err == nil || !strings.Contains(err.Error(), "unknown tool") {
		t.Errorf("a call to a removed tool returned the error %v", err)
	}
}

func TestReplacementDuringAListingExposesNoTool(t *testing.T) {
	var h *host
	replacement := newRegistry(t, []tool.Tool{testtool.New("hidden", tool.ReadOnly, returnOK)}, tool.WithAllowList(map[string][]string{"bob": {"hidden"}}))
	h = newHost(t, tool.WithAllowFunc(func(context.Context, tool.Caller) ([]string, error) {
		return nil, AddMCPTools(h.server, replacement, identifyAda)
	}))
	if names := listNames(t, h.session); names != "own" {
		t.Errorf("the list is %q", names)
	}
}
