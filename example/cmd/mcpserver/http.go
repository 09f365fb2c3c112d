package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/tool"
)

func serveHTTP(ctx context.Context, server *mcp.Server, registry *tool.Registry, address string) error {
	verify, err := newTokenVerifier(os.Getenv("BILLING_TOKENS"))
	if err != nil {
		return err
	}
	if err := AddMCPTools(server, registry, identifyBearer); err != nil {
		return err
	}
	authenticate := auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})
	httpServer := &http.Server{Handler: authenticate(MCPHandler(server)), ReadHeaderTimeout: 10 * time.Second}

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	context.AfterFunc(ctx, func() { _ = httpServer.Close() })
	return httpServer.Serve(listener)
}

// identifyBearer returns the caller that the request's bearer token identifies.
func identifyBearer(_ context.Context, request mcp.Request) (tool.Caller, error) {
	extra := request.GetExtra()
	if extra == nil || extra.TokenInfo == nil {
		return tool.Caller{}, errors.New("no bearer token")
	}
	tenant, user, _ := strings.Cut(extra.TokenInfo.UserID, "/")
	return tool.Caller{Tenant: tenant, User: user}, nil
}

// newTokenVerifier returns a verifier for the tokens in list. A real service queries
// its identity provider.
func newTokenVerifier(list string) (auth.TokenVerifier, error) {
	// Tokens are looked up by hash, so lookup time reveals nothing about them.
	users := map[[sha256.Size]byte]string{}
	for entry := range strings.SplitSeq(list, ",") {
		token, user, _ := strings.Cut(strings.TrimSpace(entry), "=")
		if token == "" || !strings.Contains(user, "/") {
			return nil, errors.New("set BILLING_TOKENS to TOKEN=TENANT/USER, or to several with commas between")
		}
		users[sha256.Sum256([]byte(token))] = user
	}
	return func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		user, known := users[sha256.Sum256([]byte(token))]
		if !known {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{UserID: user}, nil
	}, nil
}
