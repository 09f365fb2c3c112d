// Demo runs a short scripted support conversation against the example's tools
// and prints each call with the envelope that a model would get back. It needs
// no key and no server.
//
// Usage:
//
//	go run ./cmd/demo [-postgres postgres://localhost/postgres]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/example/service"
)

func main() {
	postgresURL := flag.String("postgres", "", "run in a temporary schema of the PostgreSQL at this `URL` instead of on SQLite")
	flag.Parse()
	if err := runDemo(context.Background(), os.Stdout, *postgresURL); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func runDemo(ctx context.Context, out io.Writer, postgresURL string) error {
	// The script refunds and cancels, so each run starts from the sample data.
	db, remove, err := database.OpenTemporary(ctx, postgresURL)
	if err != nil {
		return err
	}
	defer remove()

	// Two registries on one database simulate two replicas of the service.
	first, err := service.NewRegistry(db)
	if err != nil {
		return err
	}
	second, err := service.NewRegistry(db)
	if err != nil {
		return err
	}
	return runScript(ctx, out, first, second)
}
