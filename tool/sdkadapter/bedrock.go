package sdkadapter

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

// A BedrockModel is a model ID or ARN. It determines what Converse accepts.
type BedrockModel string

// ResolveBedrockModel returns offer.BedrockModel, or modelID if that is empty.
func ResolveBedrockModel(offer glue.Offer, modelID string) BedrockModel {
	return BedrockModel(cmp.Or(offer.BedrockModel, modelID))
}

// IsClaude reports whether m is a Claude model. Only those can disable parallel calls.
func (m BedrockModel) IsClaude() bool { return strings.Contains(string(m), "anthropic.claude") }

// SupportsCachePoint reports whether m is known to accept a cache point among its
// tools. Most Claude 3 models reject a request that has one.
func (m BedrockModel) SupportsCachePoint() bool {
	return m.IsClaude() && !strings.Contains(string(m), "anthropic.claude-3")
}

func (m BedrockModel) isNova() bool { return strings.Contains(string(m), "amazon.nova") }

// SupportsResultStatus reports whether m accepts the status field of a tool result.
func (m BedrockModel) SupportsResultStatus() bool { return m.IsClaude() || m.isNova() }

// Dialect returns the dialect of the model's tools.
func (m BedrockModel) Dialect() tool.Dialect {
	if m.isNova() {
		return tool.BedrockNova
	}
	return tool.Bedrock
}

// MayBeClaude reports whether m is a Claude model, or an ARN that may refer to one.
func (m BedrockModel) MayBeClaude() bool {
	return m.IsClaude() || strings.HasPrefix(string(m), "arn:") && !m.isNova()
}

// EncodeToolName returns the name by which m calls a tool. [NewBedrockCall] decodes it.
func (m BedrockModel) EncodeToolName(name string) string {
	if m.isNova() {
		return dialect.EncodeNovaName(name)
	}
	return name
}

// CheckBedrockToolName returns an error if a call to name would be decoded as another name.
func CheckBedrockToolName(name string) error {
	if dialect.DecodeNovaName(dialect.EncodeNovaName(name)) != name {
		return fmt.Errorf("glue: the tool name %q conflicts with %q, which encodes a hyphen on Bedrock; rename it with //tool:name", name, dialect.NovaHyphen)
	}
	return nil
}

// A SmithyDocument is the AWS SDK's representation of a JSON value.
type SmithyDocument interface {
	MarshalSmithyDocument() ([]byte, error)
}

// NewBedrockCall returns a call with the arguments in input, which may be nil.
func NewBedrockCall(id, name string, input SmithyDocument, truncated bool) tool.Call {
	call := tool.Call{ID: id, Name: dialect.DecodeNovaName(name), Truncated: truncated}
	if input != nil {
		var err error
		call.Args, err = input.MarshalSmithyDocument()
		if err != nil {
			call.Rejection = &tool.Error{Code: tool.Internal, Err: err}
		}
	}
	return call
}

// DisableClaudeParallelCalls returns the JSON of fields with disable_parallel_tool_use
// set. fields is the request's AdditionalModelRequestFields, and may be nil.
func DisableClaudeParallelCalls(fields SmithyDocument) ([]byte, error) {
	object := jsontree.NewObject()
	if fields != nil {
		text, err := fields.MarshalSmithyDocument()
		if err != nil {
			return nil, fmt.Errorf("glue: encoding AdditionalModelRequestFields: %w", err)
		}
		object, _ = jsontree.Parse(string(text))
		if !object.Is(jsontree.Object) {
			return nil, fmt.Errorf("glue: AdditionalModelRequestFields is not a JSON object: %s", text)
		}
	}
	if !object.Get("tool_choice").Is(jsontree.Object) {
		object.Set("tool_choice", jsontree.NewObject().Set("type", jsontree.NewString("auto")))
	}
	object.Get("tool_choice").Set("disable_parallel_tool_use", jsontree.NewBool(true))
	return object.Append(nil), nil
}
