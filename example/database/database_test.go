package database_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/toolgen/toolgen/example/database"
)

func openDatabase(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := database.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func countTickets(t *testing.T, db *sql.DB) (n int) {
	t.Helper()
	if err := db.QueryRow("SELECT count(*) FROM tickets").Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

func TestOnlyTheFirstRunSeeds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "100% of #1.db")
	first := openDatabase(t, path)
	if _, err := os.Stat(path); err != nil {
		t.Fatal(err)
	}
	if _, err := first.Exec("DELETE FROM tickets WHERE id = 'tkt_1'"); err != nil {
		t.Fatal(err)
	}
	if got := countTickets(t, openDatabase(t, path)); got != 1 {
		t.Errorf("the second run has %d tickets, expected the one that the first left", got)
	}
}

func TestTransactRollsBackOnError(t *testing.T) {
	db := openDatabase(t, filepath.Join(t.TempDir(), "test.db"))
	failure := errors.New("failed")
	err := database.Transact(t.Context(), db, func(tx *sql.Tx) error {
		if _, err := tx.Exec("DELETE FROM tickets"); err != nil {
			return err
		}
		return failure
	})
	if got := countTickets(t, db); !errors.Is(err, failure) || got != 2 {
		t.Errorf("error %v and %d tickets, expected %v and 2", err, got, failure)
	}
}
