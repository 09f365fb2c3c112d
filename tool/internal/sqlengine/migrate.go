package sqlengine

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

// formatVersion is the version of the tables, which toolgen_format holds.
const formatVersion = 1

// migrationLockID is the advisory lock that serializes migrations: "toolgen" in ASCII.
const migrationLockID = "32773604503897454"

var (
	//go:embed postgresql.sql
	postgresqlDDL string
	//go:embed sqlite.sql
	sqliteDDL string
)

// DDL returns the statements that Migrate runs.
func (d Dialect) DDL() string {
	if d == SQLite {
		return sqliteDDL
	}
	return postgresqlDDL
}

// Migrate creates the tables. If they are current it runs no DDL, so it needs
// neither the privilege nor a lock.
func (s *Store) Migrate(ctx context.Context) error {
	statements := strings.Split(strings.TrimSuffix(strings.TrimSpace(s.dialect.DDL()), ";"), ";")
	if s.dialect == PostgreSQL {
		// Concurrent CREATE TABLE IF NOT EXISTS statements fail with a unique violation.
		statements = slices.Insert(statements, 0, "SELECT pg_advisory_xact_lock("+migrationLockID+")")
	}
	return s.retryConflicts(ctx, func() error {
		if version, err := s.readFormatVersion(ctx); err == nil && version != 0 {
			if _, err := s.readNextExpiry(ctx); err == nil || version != formatVersion {
				return s.acceptFormatVersion(version)
			}
		}
		tx, err := s.runInTx(ctx, false, func(tx Tx) (bool, error) {
			for _, statement := range statements {
				if _, err := tx.Exec(ctx, statement); err != nil {
					return false, err
				}
			}
			return true, nil
		})
		if err == nil {
			err = tx.Commit(ctx)
		}
		if err != nil {
			return fmt.Errorf("create the tables: %w", err)
		}
		return s.checkFormat(ctx)
	})
}

// checkFormat verifies the version of the tables before their first use.
func (s *Store) checkFormat(ctx context.Context) error {
	if s.formatChecked.Load() {
		return nil
	}
	version, err := s.readFormatVersion(ctx)
	if err != nil {
		return fmt.Errorf("read the table toolgen_format, which Migrate creates: %w", err)
	}
	return s.acceptFormatVersion(version)
}

func (s *Store) readFormatVersion(ctx context.Context) (version int, err error) {
	err = s.db.Query(ctx, "SELECT coalesce(max(version), 0) FROM toolgen_format", nil, []any{&version}, func() {})
	return version, err
}

func (s *Store) acceptFormatVersion(version int) error {
	if version != formatVersion {
		return fmt.Errorf("the table toolgen_format has version %d, and this release reads version %d; upgrade toolgen if it is higher, or else call Migrate", version, formatVersion)
	}
	s.formatChecked.Store(true)
	return nil
}
