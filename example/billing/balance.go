package billing

import (
	"context"

	"github.com/toolgen/toolgen/example/database"
)

// Balance is what a customer owes in one currency.
type Balance struct {
	// ISO 4217 code.
	Currency     string `json:"currency"`
	OwedCents    int64  `json:"owed_cents"`
	OpenInvoices int    `json:"open_invoices"`
}

func (b *Balance) scanTargets() []any { return []any{&b.Currency, &b.OwedCents, &b.OpenInvoices} }

// GetBalanceV2 returns what a customer owes on open invoices, for each currency.
//
//tool:readonly
//tool:title Get a balance
//tool:version 2.0.0
//tool:example {"customer_id":"cus_2"}
//tool:when what do I still owe you?
//tool:when how much is outstanding on the account in total?
func (s *Service) GetBalanceV2(ctx context.Context, args CustomerArgs) ([]Balance, error) {
	if err := s.requireCustomer(ctx, args.CustomerID); err != nil {
		return nil, err
	}
	return database.All(ctx, s.db, (*Balance).scanTargets, `
		SELECT currency, sum(total_cents), count(*) FROM invoice_totals
		WHERE tenant = $1 AND customer_id = $2 AND status = $3 GROUP BY currency ORDER BY currency`,
		database.Tenant(ctx), args.CustomerID, StatusOpen)
}

// DollarBalance is the result of get_balance. Making it a list, for other
// currencies, would have broken callers, so that shipped under a new name.
type DollarBalance struct {
	OwedCents int64 `json:"owed_cents"`
}

// GetBalance returns what a customer owes on open invoices in US dollars only.
//
//tool:readonly
//tool:version 1.1.0
//tool:deprecated since=2027-01-04 until=2027-04-02 use=get_balance_v2
//tool:example {"customer_id":"cus_1"}
func (s *Service) GetBalance(ctx context.Context, args CustomerArgs) (DollarBalance, error) {
	balances, err := s.GetBalanceV2(ctx, args)
	for _, balance := range balances {
		if balance.Currency == "USD" {
			return DollarBalance{OwedCents: balance.OwedCents}, err
		}
	}
	return DollarBalance{}, err
}
