// Package desk applies each directive that names fields to protobuf messages.
package desk

import (
	"context"

	"github.com/toolgen/toolgen/internal/testing/interop/protobuf/opaquepb"
	"github.com/toolgen/toolgen/internal/testing/interop/protobuf/openpb"
)

//go:generate go tool toolgen -dialects none

// Tickets has the form of a gRPC client.
type Tickets interface {
	// CreateTicket opens a ticket.
	//
	//tool:mutating
	//tool:bind id tenant
	//tool:param title description=The problem,minLength=3,required
	//tool:param priority enum=PRIORITY_LOW,enum=PRIORITY_HIGH,default=PRIORITY_LOW
	//tool:omit user_email
	CreateTicket(ctx context.Context, in *opaquepb.Ticket) (*opaquepb.Ticket, error)

	// DeleteTicket deletes a ticket.
	//
	//tool:destructive
	//tool:confirm Delete ticket {id}?
	//tool:bind title user
	//tool:param id minimum=1,required
	DeleteTicket(ctx context.Context, in *openpb.Ticket) (*openpb.Ticket, error)

	// ListTickets lists tickets.
	//
	//tool:readonly
	//tool:fields tickets
	//tool:omit due_time
	ListTickets(ctx context.Context, in *opaquepb.Fields) (*opaquepb.Fields, error)

	// GetRecord returns a record that has extensions.
	//
	//tool:readonly
	//tool:fields
	GetRecord(ctx context.Context, in *openpb.Proto2) (*openpb.Proto2, error)
}
