// Mcpserver serves the example's tools over MCP, using a new sample database
// unless -db names one.
//
// Usage:
//
//	go run ./cmd/mcpserver [-tenant acme] [-user support-desk]
//	BILLING_TOKENS=TOKEN=TENANT/USER,... go run ./cmd/mcpserver -http localhost:8080
//
// The first form serves one caller on standard input and output. The second serves
// streamable HTTP to clients that present one of the bearer tokens. The tenant acme
// may use every tool, and globex only the read-only tools.
package main

//go:generate go tool toolgen -sdk mcp

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/example/service"
	"github.com/toolgen/toolgen/tool"
)

func main() {
	var caller tool.Caller
	address := flag.String("http", "", "serve streamable HTTP at this `address` instead of stdio")
	location := flag.String("db", "", "keep data and idempotency records at this `location`, a SQLite file or a postgres:// URL, instead of a temporary file")
	flag.StringVar(&caller.Tenant, "tenant", "acme", "the caller's tenant, on stdio")
	flag.StringVar(&caller.User, "user", "support-desk", "the caller's user, on stdio")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := runServer(ctx, *address, *location, caller); err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, "mcpserver:", err)
		os.Exit(1)
	}
}

func runServer(ctx context.Context, address, location string, caller tool.Caller) error {
	if location == "" {
		dir, err := os.MkdirTemp("", "billing-mcp")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		location = filepath.Join(dir, "billing.db")
	}
	db, err := database.Open(ctx, location)
	if err != nil {
		return err
	}
	defer db.Close()

	tools := service.Tools(db)
	allowed := map[string][]string{}
	for _, t := range tools {
		allowed["acme"] = append(allowed["acme"], t.Name)
		if t.Effect == tool.ReadOnly {
			allowed["globex"] = append(allowed["globex"], t.Name)
		}
	}
	registry, err := tool.NewRegistry(tools, tool.WithStore(database.NewStore(db)), tool.WithAllowList(allowed), tool.WithResultPaging())
	if err != nil {
		return err
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "billing", Version: "1.0.0"}, nil)
	if address != "" {
		return serveHTTP(ctx, server, registry, address)
	}
	identify := func(context.Context, mcp.Request) (tool.Caller, error) { return caller, nil }
	if err := AddMCPTools(server, registry, identify); err != nil {
		return err
	}
	return server.Run(ctx, &mcp.StdioTransport{})
}
