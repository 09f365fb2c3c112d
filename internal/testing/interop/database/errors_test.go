package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	_ "modernc.org/sqlite"

	"github.com/toolgen/toolgen/tool"
)

type codedError struct{}

func (codedError) Error() string { return "secret" }
func (codedError) Code() int     { return 19 }

func TestDatabaseErrors(t *testing.T) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	_, duplicate := db.ExecContext(t.Context(), "CREATE TABLE secret (id INTEGER UNIQUE); INSERT INTO secret VALUES (1), (1)")
	_, syntax := db.ExecContext(t.Context(), "secret")
	for name, c := range map[string]struct {
		err      error
		expected tool.Code
	}{
		"sql no rows":          {sql.ErrNoRows, tool.NotFound},
		"pgx no rows":          {pgx.ErrNoRows, tool.NotFound},
		"unique violation":     {&pgconn.PgError{Code: "23505", Message: "secret"}, tool.Conflict},
		"foreign key":          {&pgconn.PgError{Code: "23503", Message: "secret"}, tool.Conflict},
		"undefined table":      {&pgconn.PgError{Code: "42P01", Message: "secret"}, tool.Internal},
		"nil pointer":          {(*pgconn.PgError)(nil), tool.Internal},
		"sqlite constraint":    {duplicate, tool.Conflict},
		"sqlite syntax":        {syntax, tool.Internal},
		"unrelated code":       {codedError{}, tool.Internal},
		"joined with deadline": {errors.Join(pgx.ErrNoRows, context.DeadlineExceeded), tool.Timeout},
	} {
		t.Run(name, func(t *testing.T) {
			service := &Failing{Err: fmt.Errorf("secret: %w", c.err)}
			registry, err := tool.NewRegistry(Tools(service), tool.WithStore(tool.NewMemoryStore()), tool.WithLogger(slog.New(slog.DiscardHandler)))
			if err != nil {
				t.Fatal(err)
			}
			for _, call := range []tool.Call{{Name: "read_row"}, {Name: "write_row", Args: []byte(`{"idempotency_key":"first-write"}`)}} {
				result := registry.Turn(tool.Caller{User: "u1"}).Call(t.Context(), call)
				if result.Code != c.expected || strings.Contains(string(result.JSON), "secret") {
					t.Errorf("%s returns %s, expected %s with no error text", call.Name, result.JSON, c.expected)
				}
				registry.Turn(tool.Caller{User: "u1"}).Call(t.Context(), call)
			}
			if service.WriteCount != 1 {
				t.Errorf("the write ran %d times, expected its key to stay claimed", service.WriteCount)
			}
		})
	}
}
