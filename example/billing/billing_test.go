package billing_test

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/toolgen/toolgen/example/internal/handlertest"
	"github.com/toolgen/toolgen/tool"
)

func TestSearchInvoices(t *testing.T) {
	c := handlertest.New(t)
	for args, expected := range map[string]string{
		`{"email":"bakery@example.com"}`:                                                  "inv_1003 inv_1002 inv_1001",
		`{"email":"Bakery@example.com","limit":1}`:                                        "inv_1003",
		`{"email":"bakery@example.com","status":"paid"}`:                                  "inv_1002 inv_1001",
		`{"email":"bakery@example.com","status":"void"}`:                                  "",
		`{"email":"bakery@example.com","issued":{"from":"2026-12-01","to":"2026-12-01"}}`: "inv_1002",
	} {
		ids := regexp.MustCompile(`inv_\d+`).FindAllString(c.Data("search_invoices", args), -1)
		if got := strings.Join(ids, " "); got != expected {
			t.Errorf("%s found %q, expected %q", args, got, expected)
		}
	}
	c.ExpectFailure("search_invoices", `{"email":"nobody@example.com"}`, tool.NotFound, "find_customers")
	c.ExpectFailure("search_invoices", `{"email":"bakery@example.com","issued":{"from":"2027-01-02","to":"2027-01-01"}}`, tool.ValidationFailed, "must not be after")
}

func TestBalance(t *testing.T) {
	c := handlertest.New(t)
	c.ExpectData("get_balance_v2", `{"customer_id":"cus_2"}`, `[{"currency":"EUR","owed_cents":56000,"open_invoices":1},{"currency":"USD","owed_cents":40000,"open_invoices":1}]`)
	c.ExpectData("get_balance_v2", `{"customer_id":"cus_3"}`, `[]`)
	c.ExpectData("get_balance", `{"customer_id":"cus_2"}`, `{"owed_cents":40000}`)
	c.ExpectFailure("get_balance", `{"customer_id":"cus_9"}`, tool.NotFound, "find_customers")
}

func TestVoidInvoice(t *testing.T) {
	c := handlertest.New(t)
	c.ExpectData("void_invoice", `{"invoice_id":"inv_1003","idempotency_key":"a"}`, `null`)
	c.ExpectData("get_balance_v2", `{"customer_id":"cus_1"}`, `[]`)
	c.ExpectFailure("void_invoice", `{"invoice_id":"inv_1001","idempotency_key":"b"}`, tool.Conflict, "refund_invoice")
}

func formatRefundArgs(invoice string, cents int, key, more string) string {
	return fmt.Sprintf(`{"invoice_id":%q,"amount_cents":%d,"reason":"outage","idempotency_key":%q%s}`, invoice, cents, key, more)
}

func TestRefundInvoice(t *testing.T) {
	c := handlertest.New(t)
	c.Data("refund_invoice", formatRefundArgs("inv_1001", 100, "a", ""))
	c.Data("refund_invoice", formatRefundArgs("inv_1001", 200, "b", `,"destination":{"kind":"account_credit","memo":"Sorry"}`))
	c.Data("refund_invoice", formatRefundArgs("inv_1001", 300, "c", `,"destination":{"kind":"bank_transfer","holder":"Harbor Bakery","iban":"GB00TEST00000000001234"}`))
	c.ExpectFailure("refund_invoice", formatRefundArgs("inv_1001", 6901, "d", ""), tool.Conflict, "Only 6900 cents")
	c.ExpectFailure("refund_invoice", formatRefundArgs("inv_1003", 100, "e", ""), tool.Conflict, "void_invoice")
	c.ExpectFailure("refund_invoice", formatRefundArgs("inv_9", 100, "f", ""), tool.NotFound, "search_invoices")
	c.ExpectData("get_invoice", `{"invoice_id":"inv_1001"}`,
		`{"id":"inv_1001","customer_id":"cus_1","status":"paid","issued_on":"2026-11-01","currency":"USD","total_cents":7500,"refunded_cents":600,`+
			`"lines":[{"description":"Team plan, 5 seats, November","amount_cents":7500}],"refunds":[`+
			`{"id":"ref_1","amount_cents":100,"reason":"outage","sent_to":"original payment method"},`+
			`{"id":"ref_2","amount_cents":200,"reason":"outage","sent_to":"account credit: Sorry"},`+
			`{"id":"ref_3","amount_cents":300,"reason":"outage","sent_to":"bank account of Harbor Bakery ending in 1234"}]}`)
}

func TestRefundRunsOnceAcrossARestart(t *testing.T) {
	c := handlertest.New(t)
	first := c.Data("refund_invoice", formatRefundArgs("inv_1001", 100, "a", ""))
	c.WithNewRegistry().ExpectData("refund_invoice", formatRefundArgs("inv_1001", 100, "a", ""), first)
}

func TestConcurrentRefundsNeverExceedInvoiceTotal(t *testing.T) {
	c := handlertest.New(t)
	var issued atomic.Int32
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			// The amounts differ, because identical writes never run concurrently.
			if c.Call("refund_invoice", formatRefundArgs("inv_1001", 2500-i, fmt.Sprint(i), "")).Code == tool.OK {
				issued.Add(1)
			}
		})
	}
	group.Wait()
	if issued.Load() != 3 {
		t.Errorf("%d refunds of about 2500 on an invoice of 7500", issued.Load())
	}
}

func TestChangePlan(t *testing.T) {
	c := handlertest.New(t)
	if plans := c.Data("list_plans", ``); !strings.Contains(plans, `{"plan":"starter","seat_price_cents":900,"max_seats":3}`) {
		t.Errorf("list_plans returned %s", plans)
	}
	c.ExpectFailure("change_plan", `{"subscription_id":"sub_1","plan":"starter","seats":4}`, tool.ValidationFailed, "at most 3 seats")
	c.ExpectFailure("change_plan", `{"subscription_id":"sub_3","plan":"team","seats":4}`, tool.Conflict, "already canceled")
	c.ExpectFailure("change_plan", `{"subscription_id":"sub_9","plan":"team","seats":4}`, tool.NotFound, "list_subscriptions")
	c.Data("change_plan", `{"subscription_id":"sub_1","plan":"starter","seats":3}`)
	c.ExpectData("list_subscriptions", `{"customer_id":"cus_1"}`, `[{"id":"sub_1","plan":"starter","seats":3,"state":"active","period_end":"2027-01-31"}]`)
}

func TestCancelSubscription(t *testing.T) {
	c := handlertest.New(t)
	const answer = `{"id":"sub_1","plan":"team","seats":5,"state":%q,"period_end":"2027-01-31"}`
	c.ExpectData("cancel_subscription", `{"subscription_id":"sub_1","idempotency_key":"a"}`, fmt.Sprintf(answer, "ending"))
	c.ExpectData("cancel_subscription", `{"subscription_id":"sub_1","effective":"now","idempotency_key":"b"}`, fmt.Sprintf(answer, "canceled"))
	c.ExpectFailure("cancel_subscription", `{"subscription_id":"sub_1","idempotency_key":"c"}`, tool.Conflict, "already canceled")
}

func TestTenantIsolation(t *testing.T) {
	acme := handlertest.New(t)
	globex := acme.For("globex")
	globex.ExpectFailure("search_invoices", `{"email":"bakery@example.com"}`, tool.NotFound, "")
	globex.ExpectFailure("get_invoice", `{"invoice_id":"inv_1002"}`, tool.NotFound, "")
	globex.ExpectFailure("refund_invoice", formatRefundArgs("inv_1002", 100, "a", ""), tool.NotFound, "")
	globex.ExpectFailure("list_subscriptions", `{"customer_id":"cus_2"}`, tool.NotFound, "")
	globex.ExpectData("get_balance_v2", `{"customer_id":"cus_1"}`, `[{"currency":"GBP","owed_cents":1500,"open_invoices":1}]`)

	// Both tenants have an inv_1001 and a sub_1.
	view := func() string {
		return acme.Data("get_invoice", `{"invoice_id":"inv_1001"}`) + acme.Data("list_subscriptions", `{"customer_id":"cus_1"}`)
	}
	before := view()
	globex.Data("void_invoice", `{"invoice_id":"inv_1001","idempotency_key":"b"}`)
	globex.Data("cancel_subscription", `{"subscription_id":"sub_1","idempotency_key":"c"}`)
	if after := view(); after != before {
		t.Errorf("another tenant's writes changed\n%s\nto\n%s", before, after)
	}
}
