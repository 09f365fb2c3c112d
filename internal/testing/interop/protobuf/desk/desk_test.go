package desk

import (
	"context"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/toolgen/toolgen/internal/testing/interop/protobuf/opaquepb"
	"github.com/toolgen/toolgen/internal/testing/interop/protobuf/openpb"
	"github.com/toolgen/toolgen/tool"
)

// echoTickets returns the arguments of each call, and counts the writes.
type echoTickets struct{ writeCount int }

func (e *echoTickets) CreateTicket(_ context.Context, in *opaquepb.Ticket) (*opaquepb.Ticket, error) {
	e.writeCount++
	return in, nil
}

func (e *echoTickets) DeleteTicket(_ context.Context, in *openpb.Ticket) (*openpb.Ticket, error) {
	e.writeCount++
	return in, nil
}

func (*echoTickets) ListTickets(_ context.Context, in *opaquepb.Fields) (*opaquepb.Fields, error) {
	return in, nil
}

func (*echoTickets) GetRecord(_ context.Context, in *openpb.Proto2) (*openpb.Proto2, error) {
	proto.SetExtension(in, openpb.E_Revision, int64(7))
	return in, nil
}

var caller = tool.Caller{Tenant: "42", User: "ann", Conversation: "1"}

func newRegistry(t *testing.T, tickets Tickets) *tool.Registry {
	registry, err := tool.NewRegistry(Tools(tickets), tool.WithStore(tool.NewMemoryStore()))
	if err != nil {
		t.Fatal(err)
	}
	return registry
}

func callTool(t *testing.T, registry *tool.Registry, name, args string) tool.Result {
	return registry.Turn(caller).Call(t.Context(), tool.Call{Name: name, Args: []byte(args)})
}

func TestDirectivesApplyToMessages(t *testing.T) {
	for _, test := range []struct{ name, args, expected string }{
		{"create_ticket", `{"title":"Slow","user_email":"a@example.com","idempotency_key":"k"}`, `"data":{"id":"42","title":"Slow","priority":"PRIORITY_LOW"}`},
		{"create_ticket", `{"title":"Slow","id":"1","idempotency_key":"k"}`, "is not a known key"},
		{"create_ticket", `{"title":"a","idempotency_key":"k"}`, "at least 3"},
		{"create_ticket", `{"title":"Slow","priority":"PRIORITY_NEGATIVE","idempotency_key":"k"}`, "is not one of"},
		{"list_tickets", `{"tickets":[{"id":"1","due_time":"2026-03-01T09:30:00Z","team_id":2}]}`, `"data":{"tickets":[{"id":"1","team_id":2}]}`},
		{"list_tickets", `{"tickets":[{"id":"1","team_id":2}],"fields":["team_id"]}`, `"data":{"tickets":[{"team_id":2}]}`},
		{"get_record", `{"id":1}`, `"data":{"id":1,"[sample.open.revision]":"7"}`},
		{"get_record", `{"id":1,"fields":["id"]}`, `"data":{"id":1}`},
	} {
		if result := callTool(t, newRegistry(t, new(echoTickets)), test.name, test.args); !strings.Contains(string(result.JSON), test.expected) {
			t.Errorf("%s(%s) gives %s, expected it to contain %s", test.name, test.args, result.JSON, test.expected)
		}
	}
}

func TestDigestCoversOpaqueMessage(t *testing.T) {
	tickets := new(echoTickets)
	registry := newRegistry(t, tickets)
	callTool(t, registry, "create_ticket", `{"title":"Slow","priority":"PRIORITY_HIGH","team_id":2,"idempotency_key":"k"}`)
	retry := callTool(t, registry, "create_ticket", `{"team_id":2,"priority":"priority_high","title":"Slow","idempotency_key":"k"}`)
	changed := callTool(t, registry, "create_ticket", `{"title":"Slow","priority":"PRIORITY_HIGH","team_id":3,"idempotency_key":"k"}`)
	if tickets.writeCount != 1 || !retry.Replayed || changed.Code != tool.Conflict {
		t.Errorf("after %d writes the retry gives %s and other arguments give %s, expected one write, a replay and a conflict", tickets.writeCount, retry.JSON, changed.JSON)
	}
}

func TestConfirmationShowsMessage(t *testing.T) {
	tickets := new(echoTickets)
	registry := newRegistry(t, tickets)
	confirmation := callTool(t, registry, "delete_ticket", `{"id":9007199254740993,"priority":"PRIORITY_LOW","idempotency_key":"k","capability_token":""}`).Confirmation
	if confirmation == nil || tickets.writeCount != 0 {
		t.Fatalf("the confirmation is %v after %d writes, expected one before any write", confirmation, tickets.writeCount)
	}
	if prompt := confirmation.Prompt; !strings.Contains(prompt, "9007199254740993") || !strings.Contains(prompt, "PRIORITY_LOW") {
		t.Errorf("the prompt is %q, expected the id and the name of the priority", prompt)
	}
	result, err := registry.Resume(t.Context(), caller, confirmation.ID)
	if expected := `"data":{"id":"9007199254740993","title":"ann","priority":"PRIORITY_LOW"}`; !strings.Contains(string(result.JSON), expected) {
		t.Errorf("the confirmed call gives %s (error %v), expected it to contain %s", result.JSON, err, expected)
	}
}
