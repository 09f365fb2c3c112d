package oteltool

import (
	"context"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/tool"
)

type agentNameKey struct{}

// StartTurn opens the span "invoke_agent {agent}", for all that answers one
// user message. The calls under it carry the agent's name, which is also a
// metric label, so its cardinality should be low. The caller ends the span.
func (t *Telemetry) StartTurn(ctx context.Context, agent string, caller tool.Caller) (context.Context, trace.Span) {
	attributes := []attribute.KeyValue{operationKey.String("invoke_agent")}
	if agent != "" {
		attributes = append(attributes, agentKey.String(agent))
	}
	if caller.Conversation != "" {
		attributes = append(attributes, conversationKey.String(sanitizeText(caller.Conversation)))
	}
	return t.tracer.Start(context.WithValue(ctx, agentNameKey{}, agent), strings.TrimSpace("invoke_agent "+agent),
		trace.WithAttributes(attributes...))
}

// StartModel opens the span "chat {model}" for one request to a model, or
// "generate_content {model}" on Google's providers. The conventions name the
// providers "openai", "anthropic", "gcp.gemini" and "aws.bedrock".
//
// End the span when the response has arrived. Calls that are run with the
// returned context are its children even after that.
func (t *Telemetry) StartModel(ctx context.Context, provider, model string) (context.Context, trace.Span) {
	operation := "chat"
	if strings.HasPrefix(provider, "gcp.") {
		operation = "generate_content"
	}
	return t.tracer.Start(ctx, operation+" "+model, trace.WithSpanKind(trace.SpanKindClient),
		trace.WithAttributes(operationKey.String(operation), providerKey.String(provider), modelKey.String(model)))
}
