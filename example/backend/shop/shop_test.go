package shop

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/tool"
)

// The steps share one database, and run in order.
var steps = []struct {
	description string
	tenant      string
	name, args  string
	code        tool.Code
	expected    string // a substring of the envelope
}{
	{"NULL is null and the secret is omitted", ownOrg, "get_customer_by_email", `{"email":"bakery@example.com"}`,
		tool.OK, `"data":{"id":1,"email":"bakery@example.com","phone":null,"last_login_at":null}`},
	{"another tenant has no rows", otherOrg, "get_customer_by_email", `{"email":"bakery@example.com"}`, tool.NotFound, `"evidence":{}`},
	{"the model cannot set the tenant", otherOrg, "get_customer_by_email", `{"email":"bakery@example.com","org_id":"` + ownOrg + `"}`, tool.ValidationFailed, `"/org_id"`},
	{"a tenant must be a UUID", "acme", "get_customer_by_email", `{"email":"bakery@example.com"}`, tool.AuthFailed, `"retryable":false`},

	{"a nullable column is set", ownOrg, "set_customer_phone", `{"id":1,"phone":"+12025550199"}`, tool.OK, `"phone":"+12025550199"`},
	{"its pattern is enforced", ownOrg, "set_customer_phone", `{"id":1,"phone":"555"}`, tool.ValidationFailed, `"/phone"`},
	{"an absent value does not clear it", ownOrg, "set_customer_phone", `{"id":1}`, tool.ValidationFailed, `"/phone"`},
	{"null clears it", ownOrg, "set_customer_phone", `{"id":1,"phone":null}`, tool.OK, `"phone":null`},

	{"plain parameters", ownOrg, "list_orders", `{"customer_id":1,"status":"shipped"}`,
		tool.OK, `"data":[{"id":1,"customer_id":1,"status":"shipped","total":120.50,"deliver_on":"2027-03-01"}]`},
	{"a parameter's bound is enforced", ownOrg, "list_orders", `{"customer_id":1,"page_size":101}`, tool.ValidationFailed, `"/page_size"`},

	{"validate tags are enforced", ownOrg, "refund_order", `{"order_id":1,"amount_cents":-999999,"reason":"late","idempotency_key":"refund-one"}`,
		tool.ValidationFailed, `"/amount_cents"`},
	{"a declared error", ownOrg, "refund_order", `{"order_id":1,"amount_cents":12051,"reason":"late","idempotency_key":"refund-one"}`,
		tool.ValidationFailed, "refund at most that"},
	{"it was rolled back", ownOrg, "list_orders", `{"customer_id":1,"status":"refunded"}`, tool.OK, `"data":[]`},
	{"no rows in a transaction", ownOrg, "refund_order", `{"order_id":9,"amount_cents":500,"reason":"late","idempotency_key":"refund-one"}`,
		tool.NotFound, `"evidence":{"outcome":"rolled_back"}`},
	{"the rollback freed the key", ownOrg, "refund_order", `{"order_id":1,"amount_cents":12050,"reason":"late","idempotency_key":"refund-one"}`,
		tool.OK, `"data":{"order_id":1,"amount_cents":12050,"reason":"late","issued_by":"staff-7"}`},
	{"a retry is replayed", ownOrg, "refund_order", `{"order_id":1,"amount_cents":12050,"reason":"late","idempotency_key":"refund-one"}`,
		tool.OK, `"replayed":true`},
	{"a second refund violates the primary key", ownOrg, "refund_order", `{"order_id":1,"amount_cents":1,"reason":"late","idempotency_key":"refund-two"}`,
		tool.Conflict, `"evidence":{"outcome":"rolled_back"}`},

	{"a message has protojson's form", ownOrg, "get_shipment", `{"order_id":"1"}`,
		tool.OK, `"data":{"order_id":"1","state":"STATE_IN_TRANSIT","estimated_arrival":"2027-03-01T09:30:00Z"}`},
	{"a gRPC status has its code", otherOrg, "get_shipment", `{"order_id":"1"}`, tool.NotFound, `"evidence":{}`},
	{"a oneof", ownOrg, "redirect_shipment", `{"order_id":"1","locker_code":"L-17","idempotency_key":"redirect-one"}`, tool.OK, `"destination":"L-17"`},
	{"its fields are exclusive", ownOrg, "redirect_shipment", `{"order_id":"1","locker_code":"L-17","address":"1 Main St","idempotency_key":"redirect-two"}`,
		tool.ValidationFailed, "at most one of"},
}

func TestTools(t *testing.T) {
	registry, err := NewRegistry(t.Context(), startDatabase(t), startShippingServer(t))
	requireNoError(t, err)
	for _, step := range steps {
		caller := tool.Caller{Tenant: step.tenant, User: "staff-7", Conversation: "c1"}
		result := registry.Turn(caller).Call(t.Context(), tool.Call{Name: step.name, Args: []byte(step.args)})
		if confirmation := result.Confirmation; confirmation != nil {
			_, err = registry.Approve(t.Context(), caller, confirmation.ID)
			requireNoError(t, err)
			result, err = registry.Resume(t.Context(), caller, confirmation.ID)
			requireNoError(t, err)
		}
		if result.Code != step.code || !strings.Contains(string(result.JSON), step.expected) {
			t.Errorf("%s: %s returns %s (%v), expected %s with %s", step.description, step.name, result.JSON, result.Err, step.code, step.expected)
		}
	}
}
