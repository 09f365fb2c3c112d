package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/toolgen/toolgen/tool"
)

// runScript makes a scripted sequence of calls that a model might make.
func runScript(ctx context.Context, out io.Writer, first, second *tool.Registry) error {
	caller := tool.Caller{Tenant: "acme", User: "support-desk", Conversation: "demo"}
	show := func(title string, replica *tool.Registry, calls ...tool.Call) []tool.Result {
		results := replica.Turn(caller).Run(ctx, calls)
		fmt.Fprintf(out, "# %s\n", title)
		for i, result := range results {
			fmt.Fprintf(out, "> %s %s\n< %s\n", calls[i].Name, calls[i].Args, result.JSON)
		}
		fmt.Fprintln(out)
		return results
	}

	show("A good call.", first,
		newCall("search_invoices", `{"email":"bakery@example.com","status":"open"}`))
	show("Unambiguous mistakes are coerced.", first,
		newCall("search_invoices", `{"email":"bakery@example.com","status":"Paid","limit":"1","issued":null}`))
	show("Anything else is rejected, with every problem at once.", first,
		newCall("search_invoices", `{"emial":"bakery@example.com","status":"overdue","limit":500}`))
	show("In a batch, one failure spoils no other call.", first,
		newCall("get_balance_v2", `{"customer_id":"cus_1"}`),
		newCall("get_invoice", `{"invoice_id":"inv_9999"}`),
		newCall("list_subscriptions", `{"customer_id":"cus_1"}`))

	refund := newCall("refund_invoice", `{"invoice_id":"inv_1002","amount_cents":1200,"reason":"duplicate","idempotency_key":"storage-refund"}`)
	show("A refund runs once.", first, refund)
	show("Sent again, to another replica, it is replayed and no money moves.", second, refund)

	results := show("A cancellation waits for a person.", first,
		newCall("cancel_subscription", `{"subscription_id":"sub_1","idempotency_key":"cancel-team-plan","capability_token":""}`))
	confirmation := results[0].Confirmation
	if confirmation == nil {
		return errors.Join(errors.New("the cancellation asked for no confirmation"), results[0].Err)
	}
	fmt.Fprintf(out, "# The person is asked:\n%s\n\n", confirmation.Prompt)
	result, err := second.Resume(ctx, caller, confirmation.ID)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "# Their yes arrives in a second request, at another replica, and the stored call runs.\n< %s\n", result.JSON)
	return nil
}

func newCall(name, args string) tool.Call {
	return tool.Call{Name: name, Args: []byte(args)}
}
