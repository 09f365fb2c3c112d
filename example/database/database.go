// Package database opens the service's SQLite or PostgreSQL database and holds the
// query helpers that the handlers share.
package database

import (
	"context"
	"database/sql"
)

// Transact runs change in a transaction that has locked the tenant, and commits it
// if change returns nil.
func Transact(ctx context.Context, db *sql.DB, change func(*sql.Tx) error) error {
	return runTransaction(ctx, db, func(tx *sql.Tx) error {
		if err := LockTenant(ctx, tx); err != nil {
			return err
		}
		return change(tx)
	})
}

// LockTenant serializes the transactions of the caller's tenant, so that what a
// handler has checked is still true when it writes.
func LockTenant(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `UPDATE tenants SET id = id WHERE id = $1`, Tenant(ctx))
	return err
}

func runTransaction(ctx context.Context, db *sql.DB, change func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // The cause matters more, and a failed rollback commits nothing.
		return err
	}
	return tx.Commit()
}

// Querier is a database or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// All runs a query and returns its rows. columns gives the fields of a T that
// the query's columns go into.
func All[T any](ctx context.Context, q Querier, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// One is like All for a query that finds at most one row. It returns missing
// if there is none.
func One[T any](ctx context.Context, q Querier, missing error, columns func(*T) []any, query string, args ...any) (row T, err error) {
	all, err := All(ctx, q, columns, query, args...)
	if err != nil {
		return row, err
	}
	if len(all) == 0 {
		return row, missing
	}
	return all[0], nil
}
