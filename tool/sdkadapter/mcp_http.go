package sdkadapter

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolgen/toolgen/internal/mcprequest"
	"github.com/toolgen/toolgen/tool/glue"
)

// NewMCPHandlerSettings applies options to the default settings.
func NewMCPHandlerSettings(options []glue.MCPHandlerOption) glue.MCPHandlerSettings {
	settings := glue.MCPHandlerSettings{SessionTimeout: time.Hour}
	for _, option := range options {
		option(&settings)
	}
	return settings
}

// WithMCPRequest returns the context of one request. call is the SDK's request for a
// tools/call, and meta is its _meta object.
func WithMCPRequest(ctx context.Context, call any, meta map[string]any) context.Context {
	return &mcprequest.Context{Context: ctx, Call: call, Meta: meta}
}

// firstStatelessRevision is the revision of MCP that removed sessions.
const firstStatelessRevision = "2026-07-28"

// NewMCPRevisionRouter returns a handler that rejects cross-origin requests and routes
// the others by protocol revision, because one SDK handler fully supports either
// stateless requests or sessions. The server must apply [WithMCPRequestValues] to
// every message. It panics on an allowed origin that is malformed.
func NewMCPRevisionRouter(settings glue.MCPHandlerSettings, stateless, withSessions http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	for _, origin := range settings.AllowedOrigins {
		if err := protection.AddTrustedOrigin(strings.TrimSuffix(origin, "/")); err != nil {
			panic("glue: WithAllowedOrigins: " + err.Error())
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Check exempts GET, but MCP requires it for every method: GET opens a session's stream.
		asPost := *r
		asPost.Method = http.MethodPost
		if isAllowedHost(settings.AllowedHosts, r.Host) {
			r = r.WithContext(r.Context())
			r.Host = "localhost" // the only kind of name that the SDK accepts on a loopback address
		}
		switch err := protection.Check(&asPost); {
		case err != nil:
			http.Error(w, "Forbidden: "+err.Error(), http.StatusForbidden)
		case settings.Stateless || r.Header.Get("Mcp-Protocol-Version") >= firstStatelessRevision:
			stateless.ServeHTTP(w, r)
		default:
			withSessions.ServeHTTP(w, registerRequest(r))
		}
	})
}

func isAllowedHost(allowed []string, host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return slices.ContainsFunc(allowed, func(a string) bool { return strings.EqualFold(a, host) || strings.EqualFold(a, name) })
}

// The SDK derives the context of every message in a session from the HTTP
// request that opened it, and passes on only the header of the current one. So
// requestIDHeader carries a random key into requestContexts.
const requestIDHeader = "Toolgen-Request-Id"

var requestContexts sync.Map // request ID to context.Context

// registerRequest returns a copy of r whose context WithMCPRequestValues can find.
func registerRequest(r *http.Request) *http.Request {
	id := rand.Text()
	requestContexts.Store(id, r.Context())
	values := []string{id}
	// A message may be dispatched after ServeHTTP returns, so the entry lives as long as the header.
	runtime.AddCleanup(&values[0], func(id string) { requestContexts.Delete(id) }, id)
	r = r.Clone(&sessionContext{Context: r.Context()})
	r.Header[requestIDHeader] = values
	return r
}

// A sessionContext is the root of a session's contexts. It exposes the values
// of the opening request, which the SDK needs, until a message is dispatched.
type sessionContext struct {
	context.Context
	detached atomic.Bool
}

type sessionContextKey struct{}

func (c *sessionContext) Value(key any) any {
	switch {
	case key == sessionContextKey{}:
		return c
	case c.detached.Load():
		return nil
	}
	return c.Context.Value(key)
}

// WithMCPRequestValues returns the context for a message that arrived with header.
// In a session it has the values of that HTTP request, and none of the request
// that opened the session. Cancellation, and values that the SDK or its
// middleware added, remain those of ctx.
func WithMCPRequestValues(ctx context.Context, header http.Header) context.Context {
	session, inSession := ctx.Value(sessionContextKey{}).(*sessionContext)
	if !inSession {
		return ctx
	}
	session.detached.Store(true)
	stored, _ := requestContexts.Load(header.Get(requestIDHeader))
	runtime.KeepAlive(header)
	if request, found := stored.(context.Context); found {
		return messageContext{ctx, request}
	}
	return ctx
}

type messageContext struct {
	context.Context
	request context.Context
}

func (c messageContext) Value(key any) any {
	if value := c.Context.Value(key); value != nil {
		return value
	}
	return c.request.Value(key)
}

// WithMCPToken returns a context in which token replaces every value of its
// type. It keeps the SDK's auth.TokenInfoFromContext current in a session that
// [NewMCPRevisionRouter] does not serve.
func WithMCPToken[Token any](ctx context.Context, token *Token) context.Context {
	return tokenContext[Token]{ctx, token}
}

type tokenContext[Token any] struct {
	context.Context
	token *Token
}

func (c tokenContext[Token]) Value(key any) any {
	value := c.Context.Value(key)
	if _, isToken := value.(*Token); isToken {
		return c.token
	}
	return value
}
