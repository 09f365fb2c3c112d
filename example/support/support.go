// Package support holds the tools about people: customer records and tickets.
package support

import "database/sql"

//go:generate go tool toolgen

// Service implements the support tools on a database.
type Service struct {
	db *sql.DB
}

// NewService returns a Service on db.
func NewService(db *sql.DB) *Service {
	return &Service{db: db}
}
