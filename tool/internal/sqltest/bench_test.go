package sqltest

import (
	"context"
	"crypto/rand"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/toolgen/toolgen/internal/testing/testpostgres"
	"github.com/toolgen/toolgen/internal/testtool"
)

// BenchmarkTransactionalWrite alternates a whole call with its handler's bare
// transaction, one INSERT, so that both see the same load.
func BenchmarkTransactionalWrite(b *testing.B) {
	for _, config := range []backend{{"sqlite", "sqlite", "", 4}, {"sqlite_wal", "sqlite", "_pragma=journal_mode(wal)", 4}, {"postgres", "pgx", "", 4}, {"pgxpool", "pgxpool", "", 4}} {
		b.Run(config.name, func(b *testing.B) {
			var server *testpostgres.Server
			if !config.isSQLite() {
				server = testpostgres.Start(b)
			}
			config := config.createDatabase(b, server)
			registry, runBare := newRegistry(b, config.openMigratedStore(b), insertReceipt), newBareWrite(b, config)
			var bareTime, callTime time.Duration
			for b.Loop() {
				id := rand.Text()
				call, start := testtool.Refund(id, id), time.Now()
				requireNoError(b, runBare(b.Context(), id))
				middle := time.Now()
				requireNoError(b, sendCall(registry, call).Err)
				bareTime, callTime = bareTime+middle.Sub(start), callTime+time.Since(middle)
			}
			b.ReportMetric(float64(bareTime.Microseconds())/float64(b.N), "bare-µs")
			b.ReportMetric(float64(callTime.Microseconds())/float64(b.N), "call-µs")
			b.ReportMetric(float64(callTime)/float64(bareTime), "ratio")
		})
	}
}

func newBareWrite(b *testing.B, config backend) func(ctx context.Context, id string) error {
	if config.driver == "pgxpool" {
		pool, err := pgxpool.New(b.Context(), config.dsn)
		requireNoError(b, err)
		b.Cleanup(pool.Close)
		return func(ctx context.Context, id string) error {
			return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
				_, err := tx.Exec(ctx, insertLedgerRow, id, rand.Text())
				return err
			})
		}
	}
	db := config.openDB(b)
	b.Cleanup(func() { db.Close() })
	return func(ctx context.Context, id string) error {
		tx, err := db.BeginTx(ctx, nil)
		requireNoError(b, err)
		_, err = tx.ExecContext(ctx, insertLedgerRow, id, rand.Text())
		requireNoError(b, err)
		return tx.Commit()
	}
}
