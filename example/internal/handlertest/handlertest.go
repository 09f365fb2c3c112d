// Package handlertest calls the example's handlers as a model would: with JSON,
// through a registry, on a freshly seeded database.
package handlertest

import (
	"context"
	"database/sql"
	"encoding/json"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/example/service"
	"github.com/toolgen/toolgen/tool"
)

// A Client calls tools for one tenant, and approves whatever needs approval.
type Client struct {
	t        *testing.T
	db       *sql.DB
	registry *tool.Registry
	tenant   string
}

// New returns a client for the tenant "acme" on a new database.
func New(t *testing.T) Client {
	t.Helper()
	db, err := database.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return Client{t: t, db: db, tenant: "acme"}.WithNewRegistry()
}

// WithNewRegistry returns a client with a new registry on the same database, as after a restart.
func (c Client) WithNewRegistry() Client {
	c.t.Helper()
	var err error
	c.registry, err = service.NewRegistry(c.db,
		tool.WithLogger(slog.New(slog.NewTextHandler(c.t.Output(), nil))),
		tool.WithApprover(func(context.Context, tool.Caller, tool.Confirmation) (bool, error) { return true, nil }),
	)
	if err != nil {
		c.t.Fatal(err)
	}
	return c
}

// For returns a client for another tenant of the same database.
func (c Client) For(tenant string) Client {
	c.tenant = tenant
	return c
}

// Call makes one call, in a new turn.
func (c Client) Call(name, args string) tool.Result {
	turn := c.registry.Turn(tool.Caller{Tenant: c.tenant, User: "tester", Conversation: "test"})
	return turn.Call(c.t.Context(), tool.Call{Name: name, Args: []byte(args)})
}

// Data makes a call that must succeed, and returns its data as JSON.
func (c Client) Data(name, args string) string {
	c.t.Helper()
	result := c.Call(name, args)
	var envelope struct{ Data json.RawMessage }
	if err := json.Unmarshal(result.JSON, &envelope); err != nil || result.Code != tool.OK {
		c.t.Fatalf("%s %s\n got %s (%v)", name, args, result.JSON, result.Err)
	}
	return string(envelope.Data)
}

// ExpectData makes a call whose data must be exactly expected.
func (c Client) ExpectData(name, args, expected string) {
	c.t.Helper()
	if got := c.Data(name, args); got != expected {
		c.t.Errorf("%s %s\n got %s\nexpected %s", name, args, got, expected)
	}
}

// ExpectFailure makes a call that must fail with code, in an envelope that contains text.
func (c Client) ExpectFailure(name, args string, code tool.Code, text string) {
	c.t.Helper()
	if result := c.Call(name, args); result.Code != code || !strings.Contains(string(result.JSON), text) {
		c.t.Errorf("%s %s\n got %s (%v)\nexpected %s with %q", name, args, result.JSON, result.Err, code, text)
	}
}
