// Package billing holds the tools that read and move money: invoices, refunds
// and subscriptions.
package billing

import (
	"context"
	"database/sql"
	"errors"

	"github.com/toolgen/toolgen/example/database"
)

//go:generate go tool toolgen

// Service implements the billing tools on a database.
type Service struct {
	db *sql.DB
}

// NewService returns a Service on db.
func NewService(db *sql.DB) *Service {
	return &Service{db: db}
}

// ErrNoCustomer means that the caller's tenant has no such customer.
//
//tool:error not_found Call find_customers to get the customer's id.
var ErrNoCustomer = errors.New("no such customer")

// CustomerArgs names a customer.
type CustomerArgs struct {
	// Id of the customer, from find_customers.
	CustomerID string `json:"customer_id" jsonschema:"pattern=^cus_[0-9]+$,example=cus_1"`
}

// requireCustomer distinguishes an unknown customer from one with no records. For a
// mistyped id, an empty list would make the model report that nothing is owed.
func (s *Service) requireCustomer(ctx context.Context, id string) error {
	err := s.db.QueryRowContext(ctx, `SELECT id FROM customers WHERE tenant = $1 AND id = $2`, database.Tenant(ctx), id).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNoCustomer
	}
	return err
}
