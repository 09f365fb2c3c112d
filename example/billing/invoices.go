package billing

import (
	"context"
	"database/sql"
	"errors"

	"github.com/toolgen/toolgen/example/database"
)

// Status says where an invoice stands.
type Status string

const (
	StatusOpen Status = "open" // Sent and not yet paid.
	StatusPaid Status = "paid" // Paid in full, though it may have refunds.
	StatusVoid Status = "void" // Withdrawn; nothing is owed.
)

// ErrNoInvoice means that the caller's tenant has no such invoice.
//
//tool:error not_found Call search_invoices to find the invoice's id.
var ErrNoInvoice = errors.New("no such invoice")

// ErrInvoicePaid means that an invoice can no longer be voided.
//
//tool:error conflict A paid invoice cannot be voided. Call refund_invoice instead.
var ErrInvoicePaid = errors.New("the invoice is paid")

// Invoice is a bill sent to a customer.
type Invoice struct {
	ID         string `json:"id"`
	CustomerID string `json:"customer_id"`
	Status     Status `json:"status"`
	// Day it was issued, as YYYY-MM-DD.
	IssuedOn string `json:"issued_on"`
	// ISO 4217 code.
	Currency      string `json:"currency"`
	TotalCents    int64  `json:"total_cents"`
	RefundedCents int64  `json:"refunded_cents,omitempty"`
}

const selectInvoices = `SELECT id, customer_id, status, issued_on, currency, total_cents, refunded_cents FROM invoice_totals `

func (i *Invoice) scanTargets() []any {
	return []any{&i.ID, &i.CustomerID, &i.Status, &i.IssuedOn, &i.Currency, &i.TotalCents, &i.RefundedCents}
}

func findInvoice(ctx context.Context, q database.Querier, id string) (Invoice, error) {
	return database.One(ctx, q, ErrNoInvoice, (*Invoice).scanTargets, selectInvoices+`WHERE tenant = $1 AND id = $2`, database.Tenant(ctx), id)
}

// DateRange is a span of days that includes both ends.
type DateRange struct {
	// First day to include.
	From string `json:"from" jsonschema:"format=date,example=2026-12-01"`
	// Last day to include.
	To string `json:"to" jsonschema:"format=date,example=2026-12-31"`
}

// SearchArgs selects a customer's invoices.
type SearchArgs struct {
	// Email address of the customer.
	Email string `json:"email" jsonschema:"format=email,example=bakery@example.com"`
	// Only invoices in this state.
	Status Status `json:"status,omitempty"`
	// Only invoices issued on these days.
	Issued *DateRange `json:"issued,omitempty"`
	// Most invoices to return.
	Limit int `json:"limit,omitempty" jsonschema:"minimum=1,maximum=100,default=20"`
}

// Validate checks a rule that spans two fields, which a tag cannot express.
func (a SearchArgs) Validate() error {
	if a.Issued != nil && a.Issued.From > a.Issued.To {
		return errors.New("issued.from must not be after issued.to")
	}
	return nil
}

// SearchInvoices finds a customer's invoices, newest first.
//
//tool:readonly
//tool:title Search invoices
//tool:example {"email":"bakery@example.com","status":"open"}
//tool:example {"email":"bakery@example.com","issued":{"from":"2026-12-01","to":"2026-12-31"},"limit":5}
//tool:when show me my recent bills
//tool:when which invoices are still unpaid?
//tool:when what did you charge us in December?
func (s *Service) SearchInvoices(ctx context.Context, args SearchArgs) ([]Invoice, error) {
	tenant := database.Tenant(ctx)
	var customerID string
	err := s.db.QueryRowContext(ctx, `SELECT id FROM customers WHERE tenant = $1 AND lower(email) = lower($2)`, tenant, args.Email).Scan(&customerID)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNoCustomer
	}
	if err != nil {
		return nil, err
	}
	issued := DateRange{From: "0000-01-01", To: "9999-12-31"}
	if args.Issued != nil {
		issued = *args.Issued
	}
	return database.All(ctx, s.db, (*Invoice).scanTargets, selectInvoices+`
		WHERE tenant = $1 AND customer_id = $2 AND $3 IN ('', status) AND issued_on BETWEEN $4 AND $5
		ORDER BY issued_on DESC, id DESC LIMIT $6`,
		tenant, customerID, args.Status, issued.From, issued.To, args.Limit)
}

// InvoiceArgs names an invoice.
type InvoiceArgs struct {
	// Id of the invoice, from search_invoices.
	InvoiceID string `json:"invoice_id" jsonschema:"pattern=^inv_[0-9]+$,example=inv_1002"`
}

// Line is one charge on an invoice.
type Line struct {
	Description string `json:"description"`
	AmountCents int64  `json:"amount_cents"`
}

func (l *Line) scanTargets() []any { return []any{&l.Description, &l.AmountCents} }

// InvoiceDetail is an invoice with its charges and refunds.
type InvoiceDetail struct {
	Invoice
	Lines   []Line   `json:"lines"`
	Refunds []Refund `json:"refunds"`
}

// GetInvoice returns one invoice with each of its charges and refunds.
//
//tool:readonly
//tool:title Get an invoice
//tool:example {"invoice_id":"inv_1002"}
//tool:when what is this charge for?
//tool:when break down invoice inv_1002 line by line
//tool:when has my refund gone through?
func (s *Service) GetInvoice(ctx context.Context, args InvoiceArgs) (InvoiceDetail, error) {
	invoice, err := findInvoice(ctx, s.db, args.InvoiceID)
	if err != nil {
		return InvoiceDetail{}, err
	}
	const ofInvoice = ` WHERE tenant = $1 AND invoice_id = $2 ORDER BY rowid`
	lines, err := database.All(ctx, s.db, (*Line).scanTargets, `SELECT description, amount_cents FROM invoice_lines`+ofInvoice, database.Tenant(ctx), invoice.ID)
	if err != nil {
		return InvoiceDetail{}, err
	}
	refunds, err := database.All(ctx, s.db, (*Refund).scanTargets, `SELECT `+refundColumns+` FROM refunds`+ofInvoice, database.Tenant(ctx), invoice.ID)
	return InvoiceDetail{Invoice: invoice, Lines: lines, Refunds: refunds}, err
}

// VoidInvoice withdraws an unpaid invoice for good, so that nothing is owed on it.
//
//tool:destructive
//tool:title Void an invoice
//tool:confirm Void invoice {invoice_id}? This cannot be undone.
//tool:example {"invoice_id":"inv_1003"}
//tool:when this bill was sent by mistake, withdraw it
//tool:when write off the unpaid invoice
func (s *Service) VoidInvoice(ctx context.Context, args InvoiceArgs) error {
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		invoice, err := findInvoice(ctx, tx, args.InvoiceID)
		if err != nil {
			return err
		}
		if invoice.Status == StatusPaid {
			return ErrInvoicePaid
		}
		_, err = tx.ExecContext(ctx, `UPDATE invoices SET status = $1 WHERE tenant = $2 AND id = $3`, StatusVoid, database.Tenant(ctx), invoice.ID)
		return err
	})
}
