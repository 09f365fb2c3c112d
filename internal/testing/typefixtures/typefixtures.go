// Package typefixtures has a tool for every kind of Go type, with its generated code
// committed, so that property tests and fuzzing can run in process.
package typefixtures

import (
	"context"

	"github.com/toolgen/toolgen/internal/testing/difftest"
)

//go:generate go run ../../../cmd/toolgen

// TakeScalars takes scalars.
//
//tool:readonly
func TakeScalars(Scalars) error { return nil }

// TakeCollections takes collections.
//
//tool:readonly
func TakeCollections(*Collections) error { return nil }

// TakeEmbedding takes embedded structs.
//
//tool:readonly
func TakeEmbedding(Embedding) error { return nil }

// TakeMarshalers takes types that read themselves.
//
//tool:readonly
//tool:example {"addr":"10.0.0.1","level":"WARN","cents":"1.50","by_addr":{"::1":1},"big":12}
func TakeMarshalers(Marshalers) error { return nil }

// TakeConstrained takes fields with every constraint.
//
//tool:readonly
func TakeConstrained(Constrained) error { return nil }

// TakeDiffering takes what encoding/json reads otherwise or not at all.
//
//tool:readonly
func TakeDiffering(Differing) error { return nil }

// GiveScalars gives scalars.
//
//tool:readonly
func GiveScalars(ctx context.Context) Scalars { return *difftest.RandomResult[Scalars](ctx) }

// GiveCollections gives collections.
//
//tool:readonly
func GiveCollections(ctx context.Context) []*Collections {
	return *difftest.RandomResult[[]*Collections](ctx)
}

// GiveEmbedding gives embedded structs.
//
//tool:readonly
func GiveEmbedding(ctx context.Context) Embedding { return *difftest.RandomResult[Embedding](ctx) }

// GiveMarshalers gives types that write themselves.
//
//tool:readonly
func GiveMarshalers(ctx context.Context) *Marshalers { return *difftest.RandomResult[*Marshalers](ctx) }

// GiveOmissions gives fields that may be left out.
//
//tool:readonly
func GiveOmissions(ctx context.Context) Omissions { return *difftest.RandomResult[Omissions](ctx) }
