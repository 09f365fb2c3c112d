package database

import (
	"context"
	"crypto/rand"
	"database/sql"
	_ "embed"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/toolgen/toolgen/tool/sqlstore"
)

var (
	//go:embed schema.sql
	schema string
	//go:embed postgresql.sql
	postgresAdditions string
	//go:embed seed.sql
	seed string
)

const sqliteSettings = "_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=foreign_keys(1)&_time_format=sqlite"

// Open opens the database at location, a postgres:// URL or the path of a SQLite
// file. On the first run it creates the tables, those of the registry's store
// included, and adds sample data for the tenants "acme" and "globex".
func Open(ctx context.Context, location string) (*sql.DB, error) {
	driver, source := "sqlite", "file:"+url.PathEscape(location)+"?"+sqliteSettings
	if strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://") {
		driver, source = "pgx", location
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		return nil, err
	}
	if err := createTables(ctx, db); err != nil {
		db.Close()
		return nil, fmt.Errorf("open the %s database: %w", driver, err)
	}
	return db, nil
}

// OpenTemporary opens new sample data, which remove closes and deletes. It is in a
// new schema at postgresURL or, if that is empty, in a temporary SQLite file.
func OpenTemporary(ctx context.Context, postgresURL string) (db *sql.DB, remove func(), err error) {
	if postgresURL != "" {
		return openTemporarySchema(ctx, postgresURL)
	}
	dir, err := os.MkdirTemp("", "billing")
	if err != nil {
		return nil, nil, err
	}
	db, err = Open(ctx, filepath.Join(dir, "billing.db"))
	if err != nil {
		os.RemoveAll(dir)
		return nil, nil, err
	}
	return db, func() { db.Close(); os.RemoveAll(dir) }, nil
}

func openTemporarySchema(ctx context.Context, postgresURL string) (*sql.DB, func(), error) {
	config, err := pgx.ParseConfig(postgresURL)
	if err != nil {
		return nil, nil, err
	}
	name := "billing_" + strings.ToLower(rand.Text())
	config.RuntimeParams["search_path"] = name
	db := stdlib.OpenDB(*config)
	remove := func() {
		// After a failure only sample data remains.
		_, _ = db.ExecContext(context.WithoutCancel(ctx), "DROP SCHEMA "+name+" CASCADE")
		db.Close()
	}
	_, err = db.ExecContext(ctx, "CREATE SCHEMA "+name)
	if err == nil {
		err = createTables(ctx, db)
	}
	if err != nil {
		remove()
		return nil, nil, err
	}
	return db, remove, nil
}

func getDialect(db *sql.DB) sqlstore.Dialect {
	if _, ok := db.Driver().(*stdlib.Driver); ok {
		return sqlstore.PostgreSQL
	}
	return sqlstore.SQLite
}

// NewStore returns a store that keeps the registry's records beside the service's tables.
func NewStore(db *sql.DB) *sqlstore.Store { return sqlstore.New(db, getDialect(db)) }

func createTables(ctx context.Context, db *sql.DB) error {
	// The lock makes replicas that start together seed once. SQLite's BEGIN takes its own.
	lock, existsQuery, script := "SELECT 1", "SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'tenants'", schema+seed
	if getDialect(db) == sqlstore.PostgreSQL {
		lock, existsQuery, script = "SELECT pg_advisory_xact_lock(1)", "SELECT to_regclass('tenants') IS NOT NULL", schema+postgresAdditions+seed
	}
	err := runTransaction(ctx, db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, lock); err != nil {
			return err
		}
		var exists bool
		if err := tx.QueryRowContext(ctx, existsQuery).Scan(&exists); err != nil || exists {
			return err
		}
		_, err := tx.ExecContext(ctx, script)
		return err
	})
	if err != nil {
		return err
	}
	return NewStore(db).Migrate(ctx)
}
