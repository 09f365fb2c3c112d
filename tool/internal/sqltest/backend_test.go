package sqltest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/toolgen/toolgen/internal/testing/testpostgres"
	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/pgxstore"
	"github.com/toolgen/toolgen/tool/sqlstore"
)

var caller = tool.Caller{Tenant: "acme", User: "u1", Conversation: "c1"}

// testTimeout bounds waits that a loaded machine may prolong.
const testTimeout = time.Minute

type migratingStore interface {
	tool.TransactionalStore
	Migrate(context.Context) error
}

// backend is a store's configuration.
type backend struct {
	name     string
	driver   string // "sqlite", "pgx" through database/sql, or "pgxpool"
	dsn      string // only its parameters, until createDatabase
	poolSize int
}

const weakSettings = "&default_transaction_isolation=serializable&synchronous_commit=off"

var backends = []backend{
	{"sqlite", "sqlite", "", 8},
	{"sqlite_wal", "sqlite", "_pragma=busy_timeout(5000)&_pragma=journal_mode(wal)&_pragma=synchronous(off)&_txlock=immediate", 8},
	{"sqlite_one_connection", "sqlite", "", 1},
	{"postgres", "pgx", "", 8},
	{"postgres_serializable", "pgx", weakSettings, 8},
	{"postgres_one_connection", "pgx", "", 1},
	{"pgxpool", "pgxpool", "", 8},
	{"pgxpool_serializable", "pgxpool", weakSettings, 8},
	{"pgxpool_one_connection", "pgxpool", "", 1},
}

func (b backend) isSQLite() bool { return b.driver == "sqlite" }

// testCases maps names to tests of one backend.
type testCases map[string]func(*testing.T, backend)

// runOnBackends runs each case on each backend, in a new database.
func runOnBackends(t *testing.T, cases testCases) {
	t.Parallel()
	for _, family := range []string{"SQLite", "PostgreSQL"} {
		t.Run(family, func(t *testing.T) {
			var server *testpostgres.Server
			if family == "PostgreSQL" {
				server = testpostgres.Start(t)
			}
			for name, test := range cases {
				for _, b := range backends {
					if b.isSQLite() == (server == nil) {
						t.Run(name+"/"+b.name, func(t *testing.T) {
							t.Parallel()
							test(t, b.createDatabase(t, server))
						})
					}
				}
			}
		})
	}
}

// createDatabase returns b with the DSN of a new file or schema, which has the table ledger.
func (b backend) createDatabase(t testing.TB, server *testpostgres.Server) backend {
	setup := "CREATE TABLE ledger (id text, receipt text)"
	if b.isSQLite() {
		b.dsn = "file:" + filepath.Join(t.TempDir(), "test.db") + "?" + b.dsn
	} else {
		schema := "s" + strings.ToLower(rand.Text())
		b.dsn, setup = server.URL()+"&search_path="+schema+b.dsn, "CREATE SCHEMA "+schema+"; "+setup
	}
	b.execSQL(t, setup)
	return b
}

// openDB opens a pool for the test's own statements.
func (b backend) openDB(t testing.TB) *sql.DB {
	driver, dsn := "pgx", b.dsn
	if b.isSQLite() {
		driver, dsn = "sqlite", dsn+"&_pragma=busy_timeout(60000)"
	}
	db, err := sql.Open(driver, dsn)
	requireNoError(t, err)
	return db
}

func (b backend) execSQL(t testing.TB, statements string) {
	t.Helper()
	db := b.openDB(t)
	defer db.Close()
	_, err := db.ExecContext(t.Context(), statements)
	requireNoError(t, err)
}

func (b backend) queryInt(t testing.TB, query string) (value int) {
	t.Helper()
	db := b.openDB(t)
	defer db.Close()
	requireNoError(t, db.QueryRowContext(t.Context(), query).Scan(&value))
	return value
}

func (b backend) expectRowCount(t testing.TB, expected int) {
	t.Helper()
	if rowCount := b.queryInt(t, "SELECT count(*) FROM ledger"); rowCount != expected {
		t.Errorf("the ledger has %d rows, expected %d", rowCount, expected)
	}
}

// openStore returns a store on a new pool, as another replica would have.
func (b backend) openStore(t testing.TB) migratingStore {
	if b.driver == "pgxpool" {
		config, err := pgxpool.ParseConfig(b.dsn)
		requireNoError(t, err)
		config.MaxConns = int32(b.poolSize)
		pool, err := pgxpool.NewWithConfig(t.Context(), config)
		requireNoError(t, err)
		t.Cleanup(pool.Close)
		return pgxstore.New(pool)
	}
	db, err := sql.Open(b.driver, b.dsn)
	requireNoError(t, err)
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(b.poolSize)
	db.SetMaxIdleConns(b.poolSize)
	if b.isSQLite() {
		return sqlstore.New(db, sqlstore.SQLite)
	}
	return sqlstore.New(db, sqlstore.PostgreSQL)
}

func (b backend) openMigratedStore(t testing.TB) migratingStore {
	store := b.openStore(t)
	requireNoError(t, store.Migrate(t.Context()))
	return store
}

func newTransactionalTools(handler testtool.Handler) []tool.Tool {
	tools := []tool.Tool{testtool.New("refund_invoice", tool.Mutating, handler), testtool.New("cancel_invoice", tool.Destructive, handler)}
	for i := range tools {
		tools[i].Transactional = true
	}
	return tools
}

func newRegistry(t testing.TB, store tool.Store, handler testtool.Handler, options ...tool.Option) *tool.Registry {
	options = append([]tool.Option{tool.WithStore(store), tool.WithLogger(slog.New(slog.DiscardHandler)), tool.WithStoreTimeout(testTimeout)}, options...)
	registry, err := tool.NewRegistry(newTransactionalTools(handler), options...)
	requireNoError(t, err)
	return registry
}

// execInTx runs a statement in the handler's transaction, on either store.
func execInTx(ctx context.Context, query string, args ...any) (err error) {
	if tx := pgxstore.TxFrom(ctx); tx != nil {
		_, err = tx.Exec(ctx, query, args...)
	} else {
		_, err = sqlstore.TxFrom(ctx).ExecContext(ctx, query, args...)
	}
	return err
}

const insertLedgerRow = "INSERT INTO ledger VALUES ($1, $2)"

// insertReceipt is a handler that inserts a row with a random receipt, and returns
// the receipt. The table has no constraint that would hide a second row.
func insertReceipt(ctx context.Context, args testtool.Args) (any, error) {
	receipt := rand.Text()
	return receipt, execInTx(ctx, insertLedgerRow, args.ID, receipt)
}

func sendCall(registry *tool.Registry, call tool.Call) tool.Result {
	return registry.Turn(caller).Call(context.Background(), call)
}

type envelope struct {
	Data      string
	Retryable bool
	Evidence  struct{ Outcome string }
}

func parseEnvelope(t testing.TB, result tool.Result) (e envelope) {
	requireNoError(t, json.Unmarshal(result.JSON, &e))
	return e
}

// expectResult compares the code, or "replayed", followed by the evidence's outcome.
func expectResult(t testing.TB, result tool.Result, expected string) {
	t.Helper()
	summary := strings.TrimSpace(string(result.Code) + " " + parseEnvelope(t, result).Evidence.Outcome)
	if result.Replayed {
		summary = "replayed"
	}
	if summary != expected {
		t.Errorf("got %s (%v), expected %s", result.JSON, result.Err, expected)
	}
}

func waitUntil(t testing.TB, description string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(testTimeout); !condition(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting until", description)
		}
	}
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
