package support

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/toolgen/toolgen/example/database"
)

// ErrNoTicket means that the caller's tenant has no such ticket.
//
//tool:error not_found Call list_tickets to find the ticket's id.
var ErrNoTicket = errors.New("no such ticket")

// Priority says how soon a person should look at a ticket.
type Priority string

const (
	PriorityLow    Priority = "low"    // Within a week.
	PriorityNormal Priority = "normal" // Within two working days.
	PriorityHigh   Priority = "high"   // Today: money was taken wrongly, or the customer cannot work.
)

// Ticket is a matter handed to the support staff.
type Ticket struct {
	ID       string    `json:"id"`
	Subject  string    `json:"subject"`
	Details  string    `json:"details"`
	Priority Priority  `json:"priority"`
	OpenedAt time.Time `json:"opened_at"`
	// How it was settled. Absent while the ticket is open.
	Resolution *string `json:"resolution,omitempty"`
}

const ticketColumns = `id, subject, details, priority, opened_at, resolution`

func (t *Ticket) scanTargets() []any {
	return []any{&t.ID, &t.Subject, &t.Details, &t.Priority, &t.OpenedAt, &t.Resolution}
}

// ListTicketsArgs selects a customer's tickets.
type ListTicketsArgs struct {
	CustomerArgs
	// Also list the tickets that have been closed.
	IncludeClosed bool `json:"include_closed,omitempty"`
}

// ListTickets lists a customer's open support tickets, newest first.
//
//tool:readonly
//tool:title List tickets
//tool:example {"customer_id":"cus_1","include_closed":true}
//tool:when any news on the problem I reported?
//tool:when have we complained about this before?
func (s *Service) ListTickets(ctx context.Context, args ListTicketsArgs) ([]Ticket, error) {
	if _, err := findCustomer(ctx, s.db, args.CustomerID); err != nil {
		return nil, err
	}
	return database.All(ctx, s.db, (*Ticket).scanTargets, `
		SELECT `+ticketColumns+` FROM tickets
		WHERE tenant = $1 AND customer_id = $2 AND ($3 OR resolution IS NULL) ORDER BY rowid DESC`,
		database.Tenant(ctx), args.CustomerID, args.IncludeClosed)
}

// CreateTicketArgs describes a new ticket.
type CreateTicketArgs struct {
	CustomerArgs
	// The matter in one line.
	Subject string `json:"subject" jsonschema:"minLength=3,maxLength=120"`
	// What happened and what has been tried, for a reader who has not seen the conversation.
	Details string `json:"details" jsonschema:"minLength=1,maxLength=4000"`
	// How soon a person should look at it.
	Priority Priority `json:"priority,omitempty" jsonschema:"default=normal"`
}

// CreateTicket hands a matter that the other tools cannot settle to the support staff.
//
//tool:mutating
//tool:title Create a ticket
//tool:example {"customer_id":"cus_2","subject":"Needs a tax number on invoices","details":"Asks for their VAT number to be printed on inv_1004."}
//tool:when I want to talk to a human
//tool:when please escalate this
//tool:when I would like to file a complaint
func (s *Service) CreateTicket(ctx context.Context, args CreateTicketArgs) (Ticket, error) {
	var ticket Ticket
	err := database.Transact(ctx, s.db, func(tx *sql.Tx) (err error) {
		ticket, err = database.One(ctx, tx, ErrNoCustomer, (*Ticket).scanTargets, `
			INSERT INTO tickets
			SELECT tenant, 'tkt_' || (SELECT count(*) + 1 FROM tickets WHERE tenant = $1), id, $3, $4, $5, $6, NULL
			FROM customers WHERE tenant = $1 AND id = $2 RETURNING `+ticketColumns,
			database.Tenant(ctx), args.CustomerID, args.Subject, args.Details, args.Priority, time.Now().UTC().Truncate(time.Second))
		return err
	})
	return ticket, err
}

// CloseTicketArgs settles a ticket.
type CloseTicketArgs struct {
	// Id of the ticket, from list_tickets.
	TicketID string `json:"ticket_id" jsonschema:"pattern=^tkt_[0-9]+$,example=tkt_1"`
	// What was done for the customer.
	Resolution string `json:"resolution" jsonschema:"minLength=1,maxLength=1000"`
}

// CloseTicket marks a ticket as settled and records how. One that is already
// closed keeps its first resolution.
//
//tool:mutating
//tool:idempotent
//tool:title Close a ticket
//tool:example {"ticket_id":"tkt_1","resolution":"Refunded the second storage charge."}
//tool:when that fixed it, you can mark the case resolved
//tool:when never mind, I withdraw my complaint
func (s *Service) CloseTicket(ctx context.Context, args CloseTicketArgs) (Ticket, error) {
	return database.One(ctx, s.db, ErrNoTicket, (*Ticket).scanTargets, `
		UPDATE tickets SET resolution = coalesce(resolution, $1) WHERE tenant = $2 AND id = $3 RETURNING `+ticketColumns,
		args.Resolution, database.Tenant(ctx), args.TicketID)
}
