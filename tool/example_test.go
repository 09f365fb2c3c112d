package tool_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

// InvoiceArgs and billingTools stand in for a service's argument type and its
// generated Tools function.
type InvoiceArgs = testtool.Args

func billingTools() []tool.Tool {
	return testtool.All(func(_ context.Context, args InvoiceArgs) (any, error) {
		switch args.ID {
		case "in_404":
			return nil, fmt.Errorf("loading the invoice: %w", sql.ErrNoRows)
		case "in_draft":
			return nil, &tool.Error{
				Code:     tool.Conflict,
				Hint:     "A draft cannot be refunded. Offer to cancel it instead.",
				Evidence: map[string]any{"status": "draft"},
			}
		}
		return map[string]any{"id": args.ID}, nil
	})
}

func newBillingRegistry(options ...tool.Option) *tool.Registry {
	reg, err := tool.NewRegistry(billingTools(), append(options, tool.WithStore(tool.NewMemoryStore()))...)
	if err != nil {
		log.Fatal(err)
	}
	return reg
}

func Example() {
	ctx := context.Background()
	reg, err := tool.NewRegistry(billingTools(), tool.WithStore(tool.NewMemoryStore()))
	if err != nil {
		log.Fatal(err)
	}
	turn := reg.Turn(tool.Caller{Tenant: "acme", User: "u1", Conversation: "c9"})
	results := turn.Run(ctx, []tool.Call{
		{ID: "c1", Name: "get_invoice", Args: []byte(`{"id":"in_7"}`)},
		{ID: "c2", Name: "get_invoice", Args: []byte(`{"id":7,"cent":1}`)},
	})
	for _, result := range results {
		fmt.Printf("%s\n", result.JSON)
	}
	// Output:
	// {"ok":true,"data":{"id":"in_7"}}
	// {"ok":false,"code":"validation_failed","retryable":true,"hint":"Fix the listed arguments and call again.","evidence":{"problems":[{"path":"/id","problem":"must be a string, not 7"},{"path":"/cent","problem":"is not a known key; did you mean \"cents\"?"}]}}
}

// A write that is sent again under its key does not run again.
func Example_replay() {
	turn := newBillingRegistry().Turn(tool.Caller{User: "u1"})
	for _, args := range []string{
		`{"id":"in_7","cents":500,"idempotency_key":"k1"}`,
		`{"idempotency_key":"k1","cents":"500","id":"in_7"}`,
		`{"id":"in_7","cents":900,"idempotency_key":"k1"}`,
	} {
		result := turn.Call(context.Background(), tool.Call{Name: "refund_invoice", Args: []byte(args)})
		fmt.Println(result.Code, result.Replayed)
	}
	// Output:
	// ok false
	// ok true
	// conflict false
}

func ExampleError() {
	result := newBillingRegistry().Turn(tool.Caller{User: "u1"}).Call(context.Background(),
		tool.Call{Name: "refund_invoice", Args: []byte(`{"id":"in_draft","idempotency_key":"k1"}`)})
	fmt.Printf("%s\n", result.JSON)
	// Output:
	// {"ok":false,"code":"conflict","retryable":false,"hint":"A draft cannot be refunded. Offer to cancel it instead.","evidence":{"status":"draft"}}
}

func ExampleWithErrorMapper() {
	mapper := tool.WithErrorMapper(func(err error) *tool.Error {
		if errors.Is(err, sql.ErrNoRows) {
			return &tool.Error{Code: tool.NotFound, Hint: "Search for the id first."}
		}
		return nil
	})
	result := newBillingRegistry(mapper).Turn(tool.Caller{}).Call(context.Background(),
		tool.Call{Name: "get_invoice", Args: []byte(`{"id":"in_404"}`)})
	fmt.Printf("%s\n%v\n", result.JSON, result.Err)
	// Output:
	// {"ok":false,"code":"not_found","retryable":false,"hint":"Search for the id first.","evidence":{}}
	// loading the invoice: sql: no rows in result set
}

func ExampleWithAllowList() {
	reg := newBillingRegistry(tool.WithAllowList(map[string][]string{"acme": {"get_invoice"}}))
	for _, tenant := range []string{"acme", "globex"} {
		result := reg.Turn(tool.Caller{Tenant: tenant}).Call(context.Background(), tool.Call{Name: "get_invoice", Args: []byte(`{"id":"in_7"}`)})
		fmt.Println(tenant, result.Code)
	}
	// Output:
	// acme ok
	// globex auth_failed
}

func ExampleRegistry_Resume() {
	ctx, reg, caller := context.Background(), newBillingRegistry(), tool.Caller{Tenant: "acme", User: "u1", Conversation: "c9"}
	call := tool.Call{Name: "delete_invoice", Args: []byte(`{"id":"in_7","idempotency_key":"k1","capability_token":""}`)}

	// The model's call does not run. Show the prompt and keep the id.
	asked := reg.Turn(caller).Call(ctx, call).Confirmation
	fmt.Println(asked.Prompt)

	// The person says yes, in a later request and on any replica.
	result, err := reg.Resume(ctx, caller, asked.ID)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", result.JSON)
	// Output:
	// Run delete_invoice?
	//   id: "in_7"
	//   cents: 100
	// {"ok":true,"data":{"id":"in_7"}}
}

func ExampleRegistry_Approve() {
	ctx, reg, caller := context.Background(), newBillingRegistry(), tool.Caller{User: "u1"}
	deleteWith := func(token string) tool.Result {
		args := fmt.Appendf(nil, `{"id":"in_7","idempotency_key":"k1","capability_token":%q}`, token)
		return reg.Turn(caller).Call(ctx, tool.Call{Name: "delete_invoice", Args: args})
	}
	asked := deleteWith("")
	token, err := reg.Approve(ctx, caller, asked.Confirmation.ID)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(asked.Code, deleteWith("made up").Code, deleteWith(token).Code)
	// Output: auth_failed auth_failed ok
}

func ExampleInterceptor() {
	audit := tool.WithInterceptor(func(ctx context.Context, call tool.Invocation, next func(context.Context) tool.Result) error {
		if args, ok := call.Args.(InvoiceArgs); ok && args.Cents > 10_000 {
			return &tool.Error{Code: tool.AuthFailed, Hint: "Refunds above $100 need a manager. Tell the user."}
		}
		result := next(ctx)
		fmt.Println("audit:", call.Caller.User, call.Tool.Name, result.Code)
		return nil
	})
	results := newBillingRegistry(audit).Turn(tool.Caller{User: "u1"}).Run(context.Background(), []tool.Call{
		{Name: "refund_invoice", Args: []byte(`{"id":"in_7","cents":500,"idempotency_key":"k1"}`)},
		{Name: "refund_invoice", Args: []byte(`{"id":"in_8","cents":50000,"idempotency_key":"k2"}`)},
	})
	fmt.Println(results[0].Code, results[1].Code)
	// Output:
	// audit: u1 refund_invoice ok
	// ok auth_failed
}

func ExampleWithConfirmationPolicy() {
	policy := tool.WithConfirmationPolicy(func(ctx context.Context, call tool.Invocation) (required bool, err error) {
		args, ok := call.Args.(InvoiceArgs)
		return call.Tool.Effect == tool.Destructive || ok && args.Cents > 10_000, nil
	})
	results := newBillingRegistry(policy).Turn(tool.Caller{User: "u1"}).Run(context.Background(), []tool.Call{
		{Name: "refund_invoice", Args: []byte(`{"id":"in_7","cents":500,"idempotency_key":"k1"}`)},
		{Name: "refund_invoice", Args: []byte(`{"id":"in_8","cents":50000,"idempotency_key":"k2"}`)},
	})
	fmt.Println(results[0].Code, results[1].Code)
	fmt.Printf("%s\n", results[1].Confirmation.Args)
	// Output:
	// ok auth_failed
	// {"id":"in_8","cents":50000}
}
