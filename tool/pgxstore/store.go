// Package pgxstore keeps a registry's records in PostgreSQL through pgx, and gives
// transactional tools their pgx.Tx. Its tables are those of sqlstore.
package pgxstore

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/internal/sqlengine"
)

// Store is a [tool.TransactionalStore]. It is safe for concurrent use.
type Store struct {
	engine
}

type engine = *sqlengine.Store

var _ tool.TransactionalStore = (*Store)(nil)

// New returns a store on pool, which it does not close. Call Migrate, or apply
// [DDL], before its first use. It panics if pool is nil.
func New(pool *pgxpool.Pool) *Store {
	if pool == nil {
		panic("pgxstore.New: pool is nil")
	}
	return &Store{sqlengine.New(database{querier{pool}, pool}, sqlengine.PostgreSQL)}
}

// Migrate creates the store's tables unless they exist. Replicas may call it concurrently.
func (s *Store) Migrate(ctx context.Context) error { return s.engine.Migrate(ctx) }

// DDL returns the statements that Migrate runs, for use in a migration tool.
func DDL() string { return sqlengine.PostgreSQL.DDL() }

// TxFrom returns the transaction of the //tool:transactional handler that was
// given ctx, or nil in any other context. The registry commits or rolls it back.
func TxFrom(ctx context.Context) pgx.Tx {
	tx, _ := tool.TransactionFrom(ctx).(pgx.Tx)
	return tx
}
