package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/example/service"
	"github.com/toolgen/toolgen/tool"
)

func TestOnlyUsefulQuestionsAreAsked(t *testing.T) {
	db, remove, err := database.OpenTemporary(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer remove()
	registry, err := service.NewRegistry(db)
	if err != nil {
		t.Fatal(err)
	}
	caller := tool.Caller{Tenant: "acme", User: "u1"}
	sendCall := func(name, args string) tool.Result {
		return registry.Turn(caller).Call(t.Context(), tool.Call{Name: name, Args: fmt.Appendf(nil, `{%s,"idempotency_key":%[1]q}`, args)})
	}
	if result := sendCall("refund_invoice", `"invoice_id":"inv_1001","amount_cents":100,"reason":"duplicate"`); result.Code != tool.OK {
		t.Errorf("a small refund gave %s", result.JSON)
	}
	large := sendCall("refund_invoice", `"invoice_id":"inv_1001","amount_cents":5001,"reason":"duplicate"`)
	if large.Confirmation == nil {
		t.Fatalf("a large refund gave %s", large.JSON)
	}
	if result, err := registry.Resume(t.Context(), caller, large.Confirmation.ID); result.Code != tool.OK {
		t.Errorf("resuming gave %s, %v", result.JSON, err)
	}
	if result := sendCall("cancel_subscription", `"subscription_id":"sub_999"`); result.Code != tool.NotFound || result.Confirmation != nil {
		t.Errorf("cancelling an unknown subscription gave %s", result.JSON)
	}
	if asked := sendCall("cancel_subscription", `"subscription_id":"sub_1"`).Confirmation; asked == nil || !strings.Contains(asked.Prompt, "\n> The team plan has") {
		t.Errorf("the confirmation is %+v", asked)
	}
}
