// Package service combines the example's tools into one registry.
package service

import (
	"context"
	"database/sql"
	"slices"

	"github.com/toolgen/toolgen/example/billing"
	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/example/support"
	"github.com/toolgen/toolgen/tool"
)

// Tools returns every tool, backed by db.
func Tools(db *sql.DB) []tool.Tool {
	return slices.Concat(
		billing.Tools(billing.NewService(db)),
		support.Tools(support.NewService(db)),
	)
}

// NewRegistry returns a registry of the tools that keeps its records in db.
func NewRegistry(db *sql.DB, options ...tool.Option) (*tool.Registry, error) {
	return tool.NewRegistry(Tools(db), append(options,
		tool.WithStore(database.NewStore(db)), tool.WithResultPaging(), tool.WithConfirmationPolicy(needsConfirmation))...)
}

// maxUnconfirmedCents is the largest refund that needs no person.
const maxUnconfirmedCents = 5000

func needsConfirmation(_ context.Context, call tool.Invocation) (bool, error) {
	refund, isRefund := call.Args.(billing.RefundArgs)
	return call.Tool.Effect == tool.Destructive || isRefund && refund.AmountCents > maxUnconfirmedCents, nil
}
