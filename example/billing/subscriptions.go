package billing

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/example/database"
)

// Plan is a level of service.
type Plan string

const (
	PlanStarter  Plan = "starter"
	PlanTeam     Plan = "team"
	PlanBusiness Plan = "business"
)

// Offer is a plan and its terms.
type Offer struct {
	Plan Plan `json:"plan"`
	// Price of one seat for one month, in US cents.
	SeatPriceCents int64 `json:"seat_price_cents"`
	MaxSeats       int   `json:"max_seats"`
}

// ListPlans lists the plans on sale, with their prices and seat limits.
//
//tool:readonly
//tool:title List plans
//tool:when how much does the business tier cost?
//tool:when what are your prices?
func ListPlans() []Offer {
	return []Offer{
		{Plan: PlanStarter, SeatPriceCents: 900, MaxSeats: 3},
		{Plan: PlanTeam, SeatPriceCents: 1500, MaxSeats: 25},
		{Plan: PlanBusiness, SeatPriceCents: 3000, MaxSeats: 500},
	}
}

// State says whether a subscription will renew.
type State string

const (
	StateActive   State = "active"   // Renews when the period ends.
	StateEnding   State = "ending"   // Runs until the period ends, then stops.
	StateCanceled State = "canceled" // Has stopped.
)

// ErrNoSubscription means that the caller's tenant has no such subscription.
//
//tool:error not_found Call list_subscriptions to find the subscription's id.
var ErrNoSubscription = errors.New("no such subscription")

// ErrCanceled means that a subscription has stopped and cannot be changed.
//
//tool:error conflict This subscription is already canceled. Tell the user.
var ErrCanceled = errors.New("the subscription is canceled")

// Subscription is a customer's use of a plan.
type Subscription struct {
	ID    string `json:"id"`
	Plan  Plan   `json:"plan"`
	Seats int    `json:"seats"`
	State State  `json:"state"`
	// Last day that is paid for, as YYYY-MM-DD.
	PeriodEnd string `json:"period_end"`
}

const subscriptionColumns = `id, plan, seats, state, period_end`

func (s *Subscription) scanTargets() []any {
	return []any{&s.ID, &s.Plan, &s.Seats, &s.State, &s.PeriodEnd}
}

// ListSubscriptions lists a customer's subscriptions, past and present.
//
//tool:readonly
//tool:title List subscriptions
//tool:example {"customer_id":"cus_1"}
//tool:when which plan are we on?
//tool:when when does our contract renew?
func (s *Service) ListSubscriptions(ctx context.Context, args CustomerArgs) ([]Subscription, error) {
	if err := s.requireCustomer(ctx, args.CustomerID); err != nil {
		return nil, err
	}
	return database.All(ctx, s.db, (*Subscription).scanTargets,
		`SELECT `+subscriptionColumns+` FROM subscriptions WHERE tenant = $1 AND customer_id = $2 ORDER BY rowid`,
		database.Tenant(ctx), args.CustomerID)
}

// SubscriptionArgs names a subscription.
type SubscriptionArgs struct {
	// Id of the subscription, from list_subscriptions.
	SubscriptionID string `json:"subscription_id" jsonschema:"pattern=^sub_[0-9]+$,example=sub_1"`
}

// ChangePlanArgs gives a subscription's new terms.
type ChangePlanArgs struct {
	SubscriptionArgs
	// The plan to be on.
	Plan Plan `json:"plan"`
	// Number of seats to have in all.
	Seats int `json:"seats" jsonschema:"minimum=1,maximum=500"`
}

// Validate rejects more seats than the plan allows.
func (a ChangePlanArgs) Validate() error {
	for _, offer := range ListPlans() {
		if offer.Plan == a.Plan && a.Seats > offer.MaxSeats {
			return fmt.Errorf("the %s plan holds at most %d seats", a.Plan, offer.MaxSeats)
		}
	}
	return nil
}

// ChangePlan sets a subscription's plan and number of seats.
//
//tool:mutating
//tool:idempotent
//tool:title Change a plan
//tool:example {"subscription_id":"sub_1","plan":"business","seats":8}
//tool:when upgrade us to the business tier
//tool:when we need three more seats
//tool:when downgrade to something cheaper
func (s *Service) ChangePlan(ctx context.Context, args ChangePlanArgs) (Subscription, error) {
	return s.changeSubscription(ctx, args.SubscriptionID, `plan = $3, seats = $4`, args.Plan, args.Seats)
}

// Timing says when a cancellation takes effect.
type Timing string

const (
	TimingPeriodEnd Timing = "period_end" // When the time already paid for runs out.
	TimingNow       Timing = "now"        // At once, with no refund.
)

// CancelArgs describes a cancellation.
type CancelArgs struct {
	SubscriptionArgs
	// When the service stops.
	Effective Timing `json:"effective,omitempty" jsonschema:"default=period_end"`
	// Why the customer is leaving, in their own words.
	Reason string `json:"reason,omitempty" jsonschema:"maxLength=500"`
}

// CancelSubscription ends a subscription for good.
//
//tool:destructive
//tool:title Cancel a subscription
//tool:confirm Cancel subscription {subscription_id}?
//tool:preview previewCancellation
//tool:example {"subscription_id":"sub_1","effective":"now","reason":"Closing the shop."}
//tool:when we want to stop using the service
//tool:when do not renew our contract
//tool:when close my account
func (s *Service) CancelSubscription(ctx context.Context, args CancelArgs) (Subscription, error) {
	state := StateEnding
	if args.Effective == TimingNow {
		state = StateCanceled
	}
	return s.changeSubscription(ctx, args.SubscriptionID, `state = $3, cancel_reason = $4`, state, args.Reason)
}

// previewCancellation tells the person what they would lose. Its error spares
// them a question about a subscription that does not exist.
func (s *Service) previewCancellation(ctx context.Context, args CancelArgs) (string, error) {
	current, err := database.One(ctx, s.db, ErrNoSubscription, (*Subscription).scanTargets,
		`SELECT `+subscriptionColumns+` FROM subscriptions WHERE tenant = $1 AND id = $2`, database.Tenant(ctx), args.SubscriptionID)
	if err != nil {
		return "", err
	}
	if current.State == StateCanceled {
		return "", ErrCanceled
	}
	return fmt.Sprintf("The %s plan has %d seats and is paid until %s.", current.Plan, current.Seats, current.PeriodEnd), nil
}

// changeSubscription applies SQL assignments to a subscription that has not
// stopped, and returns it after the update. The values are $3 and above.
func (s *Service) changeSubscription(ctx context.Context, id, assignments string, values ...any) (Subscription, error) {
	const byID = ` WHERE tenant = $1 AND id = $2`
	tenant := database.Tenant(ctx)
	var changed Subscription
	err := database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		current, err := database.One(ctx, tx, ErrNoSubscription, (*Subscription).scanTargets, `SELECT `+subscriptionColumns+` FROM subscriptions`+byID, tenant, id)
		if err != nil {
			return err
		}
		if current.State == StateCanceled {
			return ErrCanceled
		}
		update := `UPDATE subscriptions SET ` + assignments + byID + ` RETURNING ` + subscriptionColumns
		return tx.QueryRowContext(ctx, update, append([]any{tenant, id}, values...)...).Scan(changed.scanTargets()...)
	})
	return changed, err
}
