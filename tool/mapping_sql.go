package tool

import (
	"database/sql"
	"errors"
	"strings"
)

// mapDatabaseError returns NotFound for a query with no rows, Conflict for a
// constraint violation, and otherwise "". Drivers' errors are recognized by their methods.
func mapDatabaseError(err error) Code {
	if errors.Is(err, sql.ErrNoRows) { // pgx.ErrNoRows wraps it
		return NotFound
	}
	// pgx and lib/pq. Class 23 is "integrity constraint violation".
	if e, ok := errors.AsType[sqlStateError](err); ok && strings.HasPrefix(e.SQLState(), "23") {
		return Conflict
	}
	// modernc.org/sqlite. Other libraries' errors have such a method, so the text must match too.
	const sqliteConstraint, primaryCodeMask = 19, 0xff
	if e, ok := errors.AsType[resultCodeError](err); ok && e.Code()&primaryCodeMask == sqliteConstraint && strings.Contains(e.Error(), "constraint failed") {
		return Conflict
	}
	return ""
}

type sqlStateError interface {
	error
	SQLState() string
}

type resultCodeError interface {
	error
	Code() int
}
