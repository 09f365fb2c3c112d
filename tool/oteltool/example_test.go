package oteltool_test

import (
	"context"
	"fmt"
	"log"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/oteltool"
)

func Example() {
	spans := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))
	tools := testtool.Echo() // In a service these come from the generated Tools function.

	telemetry := oteltool.New(oteltool.WithTracerProvider(provider))
	reg, err := tool.NewRegistry(tools, tool.WithStore(tool.NewMemoryStore()), tool.WithObserver(telemetry))
	if err != nil {
		log.Fatal(err)
	}

	ctx, caller := context.Background(), tool.Caller{Tenant: "acme", User: "u1", Conversation: "c9"}
	ctx, turnSpan := telemetry.StartTurn(ctx, "support", caller)
	turn := reg.Turn(caller)

	modelCtx, modelSpan := telemetry.StartModel(ctx, "anthropic", "scripted")
	calls := []tool.Call{{ID: "c1", Name: "get_invoice", Args: []byte(`{"id":"in_7"}`)}} // the model's response
	modelSpan.End()

	turn.Run(modelCtx, calls)
	turnSpan.End()

	for _, span := range spans.Started() {
		fmt.Println(span.Name())
	}
	// Output:
	// invoke_agent support
	// chat scripted
	// execute_tool get_invoice
}
