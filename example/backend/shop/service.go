// Package shop is an order backend whose existing methods, queries and gRPC
// client are tools.
package shop

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/toolgen/toolgen/example/backend/db"
	"github.com/toolgen/toolgen/tool/pgxstore"
)

//go:generate go tool toolgen

// Service has the business logic.
type Service struct {
	Queries *db.Queries
}

// ListOrders lists a customer's orders, newest first.
//
//tool:readonly
//tool:bind orgID tenant
//tool:param customerID description=The id that get_customer_by_email returns
//tool:param status description=Only orders in this state
//tool:param pageSize description=Most orders to return,minimum=1,maximum=100,default=20
//tool:omit org_id
func (s *Service) ListOrders(ctx context.Context, orgID pgtype.UUID, customerID int64, status *db.OrderStatus, pageSize int32) ([]db.Order, error) {
	params := db.ListOrdersParams{OrgID: orgID, CustomerID: customerID, PageSize: pageSize}
	if status != nil {
		params.Status = db.NullOrderStatus{OrderStatus: *status, Valid: true}
	}
	return s.Queries.ListOrders(ctx, params)
}

// RefundRequest is the body of a refund.
type RefundRequest struct {
	// The id that list_orders returns.
	OrderID int64 `json:"order_id" validate:"required"`
	// How much to refund, up to the order's total.
	AmountCents int64 `json:"amount_cents" validate:"gt=0"`
	// Why the customer gets it.
	Reason string `json:"reason" validate:"oneof=damaged late unwanted"`
}

// ErrRefundTooLarge means that a refund exceeds its order's total.
//
//tool:error validation_failed Call list_orders for the order's total, and refund at most that.
var ErrRefundTooLarge = errors.New("the refund exceeds the order's total")

// RefundOrder refunds an order. An order has at most one refund.
//
//tool:destructive
//tool:transactional
//tool:bind orgID tenant
//tool:bind staffID user
//tool:confirm Refund {amount_cents} cents of order {order_id}?
func (s *Service) RefundOrder(ctx context.Context, orgID pgtype.UUID, staffID string, req RefundRequest) (db.Refund, error) {
	queries := s.Queries.WithTx(pgxstore.TxFrom(ctx))
	order, err := queries.MarkOrderRefunded(ctx, db.MarkOrderRefundedParams{OrgID: orgID, ID: req.OrderID})
	if err != nil {
		return db.Refund{}, err
	}
	totalCents, err := pgtype.Numeric{Int: order.Total.Int, Exp: order.Total.Exp + 2, Valid: true}.Int64Value()
	if err != nil {
		return db.Refund{}, err
	}
	if req.AmountCents > totalCents.Int64 {
		return db.Refund{}, ErrRefundTooLarge
	}
	return queries.CreateRefund(ctx, db.CreateRefundParams{OrderID: order.ID, AmountCents: req.AmountCents, Reason: req.Reason, IssuedBy: staffID})
}
