package billing

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/sqlstore"
)

// ErrInvoiceUnpaid means that there is no payment to give back.
//
//tool:error conflict Only a paid invoice can be refunded. To withdraw an open one, call void_invoice.
var ErrInvoiceUnpaid = errors.New("the invoice is not paid")

// Reason says why money goes back.
type Reason string

const (
	ReasonDuplicate Reason = "duplicate" // The customer was charged twice.
	ReasonOutage    Reason = "outage"    // The service was down.
	ReasonGoodwill  Reason = "goodwill"  // Nothing was wrong with the charge.
)

// Destination is where a refund goes.
//
//tool:union kind
type Destination interface {
	formatDescription() string
}

// OriginalPayment returns the money the way it came.
type OriginalPayment struct{}

// AccountCredit keeps the money as credit against later invoices.
type AccountCredit struct {
	// Text for the customer's statement.
	Memo string `json:"memo,omitempty" jsonschema:"maxLength=80"`
}

// BankTransfer sends the money to a bank account.
type BankTransfer struct {
	// Name on the account.
	Holder string `json:"holder" jsonschema:"minLength=1,maxLength=70"`
	// Account number, without spaces.
	IBAN string `json:"iban" jsonschema:"pattern=^[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}$"`
}

func (OriginalPayment) formatDescription() string { return "original payment method" }

func (c AccountCredit) formatDescription() string {
	if c.Memo == "" {
		return "account credit"
	}
	return "account credit: " + c.Memo
}

func (b BankTransfer) formatDescription() string {
	return fmt.Sprintf("bank account of %s ending in %s", b.Holder, b.IBAN[len(b.IBAN)-4:])
}

// RefundArgs describes a refund.
type RefundArgs struct {
	InvoiceArgs
	// How much to give back, in cents of the invoice's currency.
	AmountCents int64 `json:"amount_cents" jsonschema:"minimum=1,example=1200"`
	// Why the money goes back.
	Reason Reason `json:"reason"`
	// Where the money goes. Left out, it returns the way it came.
	Destination Destination `json:"destination,omitempty"`
}

// Refund is money given back on an invoice.
type Refund struct {
	ID          string `json:"id"`
	AmountCents int64  `json:"amount_cents"`
	Reason      Reason `json:"reason"`
	SentTo      string `json:"sent_to"`
}

const refundColumns = `id, amount_cents, reason, destination`

func (r *Refund) scanTargets() []any { return []any{&r.ID, &r.AmountCents, &r.Reason, &r.SentTo} }

// RefundInvoice gives back all or part of a paid invoice.
//
//tool:mutating
//tool:transactional
//tool:title Refund an invoice
//tool:timeout 10s
//tool:example {"invoice_id":"inv_1002","amount_cents":1200,"reason":"duplicate"}
//tool:example {"invoice_id":"inv_1001","amount_cents":500,"reason":"outage","destination":{"kind":"account_credit","memo":"Outage on 12 November"}}
//tool:when I was charged twice, I want my money back
//tool:when credit our account for the downtime
//tool:when reimburse part of that payment
func (s *Service) RefundInvoice(ctx context.Context, args RefundArgs) (Refund, error) {
	if args.Destination == nil {
		args.Destination = OriginalPayment{}
	}
	// The registry commits tx together with the call's result, or rolls it back.
	tx, caller := sqlstore.TxFrom(ctx), tool.CallerFrom(ctx)
	if err := database.LockTenant(ctx, tx); err != nil {
		return Refund{}, err
	}
	if err := checkRefundable(ctx, tx, args); err != nil {
		return Refund{}, err
	}
	var refund Refund
	err := tx.QueryRowContext(ctx, `
		INSERT INTO refunds VALUES ($1, 'ref_' || (SELECT count(*) + 1 FROM refunds WHERE tenant = $1), $2, $3, $4, $5, $6)
		RETURNING `+refundColumns,
		caller.Tenant, args.InvoiceID, args.AmountCents, args.Reason, args.Destination.formatDescription(), caller.User).Scan(refund.scanTargets()...)
	return refund, err
}

func checkRefundable(ctx context.Context, tx *sql.Tx, args RefundArgs) error {
	invoice, err := findInvoice(ctx, tx, args.InvoiceID)
	if err != nil {
		return err
	}
	if invoice.Status != StatusPaid {
		return ErrInvoiceUnpaid
	}
	if left := invoice.TotalCents - invoice.RefundedCents; args.AmountCents > left {
		// A hint that depends on the data is returned rather than declared.
		return &tool.Error{Code: tool.Conflict, Hint: fmt.Sprintf("Only %d cents of this invoice are left to refund. Tell the user before refunding less.", left)}
	}
	return nil
}
