package support_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/example/internal/handlertest"
	"github.com/toolgen/toolgen/tool"
)

// expectIDs makes a call whose data must hold exactly these ids, in order.
func expectIDs(t *testing.T, c handlertest.Client, name, args, expected string) {
	t.Helper()
	ids := regexp.MustCompile(`(cus|tkt)_\d+`).FindAllString(c.Data(name, args), -1)
	if got := strings.Join(ids, " "); got != expected {
		t.Errorf("%s %s returned %q, expected %q", name, args, got, expected)
	}
}

func TestFindCustomers(t *testing.T) {
	c := handlertest.New(t)
	expectIDs(t, c, "find_customers", `{"query":"SIDE"}`, "cus_2 cus_3")
	expectIDs(t, c, "find_customers", `{"query":"@example.com","limit":1}`, "cus_1")
	expectIDs(t, c, "find_customers", `{"query":"%%"}`, "")
}

func TestUpdateCustomerDistinguishesAbsentFromNull(t *testing.T) {
	c := handlertest.New(t)
	const start, end = `{"id":"cus_1","name":"Harbor Bakery","email":"bread@example.com",`, `"address":{"street":"12 Harbor Road","city":"Portland","postal_code":"04101","country":"US"}}`
	c.ExpectData("update_customer", `{"customer_id":"cus_1","email":"bread@example.com"}`, start+`"phone":"+12025550101",`+end)
	c.ExpectData("update_customer", `{"customer_id":"cus_1","phone":"+12025550199"}`, start+`"phone":"+12025550199",`+end)
	c.ExpectData("update_customer", `{"customer_id":"cus_1","phone":null}`, start+end)

	const moved = `"address":{"street":"3 Mill Lane","city":"Bangor","postal_code":"04401","country":"US"}}`
	c.Data("update_customer", `{"customer_id":"cus_1",`+moved)
	c.ExpectData("find_customers", `{"query":"bread"}`, "["+start+moved+"]")
}

func TestUpdateCustomerRejections(t *testing.T) {
	c := handlertest.New(t)
	c.ExpectFailure("update_customer", `{"customer_id":"cus_1"}`, tool.ValidationFailed, "at least one")
	c.ExpectFailure("update_customer", `{"customer_id":"cus_9","phone":null}`, tool.NotFound, "find_customers")
	c.ExpectFailure("update_customer", `{"customer_id":"cus_1","email":"clinic@example.com"}`, tool.Conflict, "Another customer")
}

func TestTicketFromOpenToClosed(t *testing.T) {
	c := handlertest.New(t)
	created := c.Data("create_ticket", `{"customer_id":"cus_1","subject":"Tax number","details":"Missing.","idempotency_key":"a"}`)
	if !strings.HasPrefix(created, `{"id":"tkt_3","subject":"Tax number","details":"Missing.","priority":"normal","opened_at":"2`) {
		t.Errorf("created %s", created)
	}
	expectIDs(t, c, "list_tickets", `{"customer_id":"cus_1"}`, "tkt_3 tkt_1")

	const closed = `{"id":"tkt_1","subject":"Storage billed twice","details":"The December invoice lists extra storage twice.",` +
		`"priority":"high","opened_at":"2026-12-28T09:30:00Z","resolution":"Refunded."}`
	c.ExpectData("close_ticket", `{"ticket_id":"tkt_1","resolution":"Refunded."}`, closed)
	c.ExpectData("close_ticket", `{"ticket_id":"tkt_1","resolution":"Something else."}`, closed)
	expectIDs(t, c, "list_tickets", `{"customer_id":"cus_1"}`, "tkt_3")
	expectIDs(t, c, "list_tickets", `{"customer_id":"cus_1","include_closed":true}`, "tkt_3 tkt_1")
}

func TestTenantIsolation(t *testing.T) {
	acme := handlertest.New(t)
	globex := acme.For("globex")
	expectIDs(t, globex, "find_customers", `{"query":"bakery"}`, "")
	expectIDs(t, globex, "list_tickets", `{"customer_id":"cus_1"}`, "")
	globex.ExpectFailure("close_ticket", `{"ticket_id":"tkt_1","resolution":"Done."}`, tool.NotFound, "list_tickets")
	globex.ExpectFailure("create_ticket", `{"customer_id":"cus_2","subject":"Hello","details":"Hello.","idempotency_key":"a"}`, tool.NotFound, "find_customers")

	// Both tenants have a cus_1.
	globex.Data("update_customer", `{"customer_id":"cus_1","email":"books@example.com"}`)
	expectIDs(t, acme, "find_customers", `{"query":"bakery@"}`, "cus_1")
}
