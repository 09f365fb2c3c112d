package oteltool

import (
	"strings"
	"unicode"

	"go.opentelemetry.io/otel/attribute"
)

// The keys of the GenAI conventions. The semconv packages no longer have them.
const (
	operationKey    attribute.Key = "gen_ai.operation.name"
	agentKey        attribute.Key = "gen_ai.agent.name"
	conversationKey attribute.Key = "gen_ai.conversation.id"
	providerKey     attribute.Key = "gen_ai.provider.name"
	modelKey        attribute.Key = "gen_ai.request.model"
	toolNameKey     attribute.Key = "gen_ai.tool.name"
	toolTypeKey     attribute.Key = "gen_ai.tool.type"
	callIDKey       attribute.Key = "gen_ai.tool.call.id"
	errorTypeKey    attribute.Key = "error.type"
)

// Keys that the conventions do not define.
const (
	flatCallIDKey    attribute.Key = "gen_ai.tool.call_id"
	argsHashKey      attribute.Key = "gen_ai.tool.args_hash"
	resultCodeKey    attribute.Key = "gen_ai.tool.result_code"
	retryCountKey    attribute.Key = "gen_ai.tool.retry_count"
	durationKey      attribute.Key = "gen_ai.tool.duration_ms"
	batchSizeKey     attribute.Key = "gen_ai.tool.parallel_batch_size"
	versionKey       attribute.Key = "gen_ai.tool.version"
	deprecatedKey    attribute.Key = "gen_ai.tool.deprecated"
	effectKey        attribute.Key = "toolgen.effect"
	requestedNameKey attribute.Key = "toolgen.requested_name"
	repairKey        attribute.Key = "toolgen.repair"
	replayedKey      attribute.Key = "toolgen.replayed"
	waitingKey       attribute.Key = "toolgen.awaits_confirmation"
)

// otherTool replaces every name that the registry does not have.
const otherTool = "_OTHER"

// sanitizeText truncates untrusted text and makes it valid UTF-8: one invalid
// string fails a whole OTLP request.
func sanitizeText(text string) string {
	const limit = 128
	return strings.ToValidUTF8(text[:min(len(text), limit)], "\uFFFD")
}

// trimArguments removes the arguments that a model may write into a tool's name,
// as in refund(card="...").
func trimArguments(name string) string {
	rest := strings.TrimLeftFunc(name, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./", r)
	})
	return name[:len(name)-len(rest)]
}
