package support

import (
	"context"
	"database/sql"
	"errors"

	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/tool"
)

// ErrNoCustomer means that the caller's tenant has no such customer.
//
//tool:error not_found Call find_customers to get the customer's id.
var ErrNoCustomer = errors.New("no such customer")

// ErrEmailTaken means that two customers would share an email address.
//
//tool:error conflict Another customer has that email address. Ask the user for a different one.
var ErrEmailTaken = errors.New("the email address is in use")

// Address is a postal address.
type Address struct {
	// Street and number.
	Street string `json:"street" jsonschema:"minLength=1,maxLength=200"`
	// Town or city.
	City string `json:"city" jsonschema:"minLength=1,maxLength=100"`
	// Postal or ZIP code.
	PostalCode string `json:"postal_code" jsonschema:"maxLength=16"`
	// ISO 3166-1 alpha-2 code.
	Country string `json:"country" jsonschema:"pattern=^[A-Z]{2}$,example=US"`
}

// Customer is a business that is billed.
type Customer struct {
	ID      string  `json:"id"`
	Name    string  `json:"name"`
	Email   string  `json:"email"`
	Phone   *string `json:"phone,omitempty"`
	Address Address `json:"address"`
}

const selectCustomers = `SELECT id, name, email, phone, street, city, postal_code, country FROM customers `

func (c *Customer) scanTargets() []any {
	return []any{&c.ID, &c.Name, &c.Email, &c.Phone, &c.Address.Street, &c.Address.City, &c.Address.PostalCode, &c.Address.Country}
}

func findCustomer(ctx context.Context, q database.Querier, id string) (Customer, error) {
	return database.One(ctx, q, ErrNoCustomer, (*Customer).scanTargets, selectCustomers+`WHERE tenant = $1 AND id = $2`, database.Tenant(ctx), id)
}

// FindArgs selects customers.
type FindArgs struct {
	// Part of the customer's name or email address, in any letter case.
	Query string `json:"query" jsonschema:"minLength=2,maxLength=100,example=bakery"`
	// Most customers to return.
	Limit int `json:"limit,omitempty" jsonschema:"minimum=1,maximum=50,default=10"`
}

// FindCustomers looks up customers by name or email address, and returns their
// ids and contact details.
//
//tool:readonly
//tool:pinned
//tool:title Find customers
//tool:example {"query":"bakery"}
//tool:when pull up the account for Harbor Bakery
//tool:when what address do you have on file for us?
func (s *Service) FindCustomers(ctx context.Context, args FindArgs) ([]Customer, error) {
	return database.All(ctx, s.db, (*Customer).scanTargets, selectCustomers+`
		WHERE tenant = $1 AND (instr(lower(name), lower($2)) > 0 OR instr(lower(email), lower($2)) > 0) ORDER BY name LIMIT $3`,
		database.Tenant(ctx), args.Query, args.Limit)
}

// CustomerArgs names a customer.
type CustomerArgs struct {
	// Id of the customer, from find_customers.
	CustomerID string `json:"customer_id" jsonschema:"pattern=^cus_[0-9]+$,example=cus_1"`
}

// UpdateArgs holds the contact details to change.
type UpdateArgs struct {
	CustomerArgs
	// New address for invoices and receipts.
	Email string `json:"email,omitempty" jsonschema:"format=email"`
	// New phone number in international form, or null to remove it.
	//
	//tool:nolint strict // telling null from absent is worth it here
	Phone tool.Nullable[string] `json:"phone,omitzero" jsonschema:"pattern=^[+][0-9]{7,15}$,example=+12025550199"`
	// New billing address, in full.
	Address *Address `json:"address,omitempty"`
}

// Validate rejects an update that changes nothing.
func (a UpdateArgs) Validate() error {
	if a.Email == "" && !a.Phone.Present && a.Address == nil {
		return errors.New("give at least one of email, phone and address")
	}
	return nil
}

func (a UpdateArgs) applyTo(c *Customer) {
	if a.Email != "" {
		c.Email = a.Email
	}
	switch {
	case a.Phone.Null:
		c.Phone = nil
	case a.Phone.Present:
		c.Phone = &a.Phone.Value
	}
	if a.Address != nil {
		c.Address = *a.Address
	}
}

// UpdateCustomer changes a customer's contact details. What is left out stays as it is.
//
//tool:mutating
//tool:idempotent
//tool:title Update a customer
//tool:example {"customer_id":"cus_1","phone":null}
//tool:example {"customer_id":"cus_1","address":{"street":"3 Mill Lane","city":"Bangor","postal_code":"04401","country":"US"}}
//tool:when we have moved offices
//tool:when send our receipts to a different email
//tool:when take my phone number off your records
//tool:nolint strict
func (s *Service) UpdateCustomer(ctx context.Context, args UpdateArgs) (Customer, error) {
	var c Customer
	err := database.Transact(ctx, s.db, func(tx *sql.Tx) (err error) {
		c, err = findCustomer(ctx, tx, args.CustomerID)
		if err != nil {
			return err
		}
		args.applyTo(&c)
		err = tx.QueryRowContext(ctx, `
			UPDATE customers SET email = $1, phone = $2, street = $3, city = $4, postal_code = $5, country = $6
			WHERE tenant = $7 AND id = $8
			AND NOT EXISTS (SELECT 1 FROM customers WHERE tenant = $7 AND id <> $8 AND lower(email) = lower($1)) RETURNING id`,
			c.Email, c.Phone, c.Address.Street, c.Address.City, c.Address.PostalCode, c.Address.Country, database.Tenant(ctx), c.ID).Scan(&c.ID)
		if errors.Is(err, sql.ErrNoRows) {
			return ErrEmailTaken
		}
		return err
	})
	return c, err
}
