package dialect

import (
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// Define returns a tool's entry in a provider's tool list.
func Define(d toolspec.Dialect, src Source, providerSchema ProviderSchema) *jsontree.Value {
	def := jsontree.NewObject()
	if d == toolspec.OpenAIResponses {
		def.Set("type", newOptionalString("function"))
	}
	def.Set("name", newOptionalString(src.Name))
	if d == toolspec.MCP {
		def.Set("title", newOptionalString(src.Title))
	}
	def.Set("description", newOptionalString(src.Description))

	var strict *jsontree.Value
	// The Responses API defaults "strict" to true, and the model then invents optional values.
	if providerSchema.Strict || d == toolspec.OpenAI || d == toolspec.OpenAIResponses {
		strict = jsontree.NewBool(providerSchema.Strict)
	}
	switch d {
	case toolspec.OpenAI, toolspec.OpenAICompatible:
		def.Set("parameters", providerSchema.Schema).Set("strict", strict)
		return jsontree.NewObject().Set("type", newOptionalString("function")).Set("function", def)
	case toolspec.OpenAIResponses:
		def.Set("parameters", providerSchema.Schema).Set("strict", strict)
	case toolspec.Anthropic:
		def.Set("input_schema", providerSchema.Schema).Set("strict", strict)
		if len(src.Examples) > 0 {
			def.Set("input_examples", jsontree.NewArray(src.Examples...))
		}
	case toolspec.Gemini:
		def.Set("parametersJsonSchema", providerSchema.Schema)
	case toolspec.GeminiOpenAPI:
		if len(propertyNames(providerSchema.Schema)) > 0 {
			def.Set("parameters", providerSchema.Schema)
		}
	case toolspec.Bedrock, toolspec.BedrockNova:
		def.Set("inputSchema", jsontree.NewObject().Set("json", providerSchema.Schema)).Set("strict", strict)
		return jsontree.NewObject().Set("toolSpec", def)
	case toolspec.MCP:
		def.Set("inputSchema", providerSchema.Schema).Set("outputSchema", src.Output).Set("annotations", Annotations(src))
		addMissingMembers(def, src.Meta)
	}
	return def
}

// newOptionalString returns nil for "", because Bedrock rejects an empty description.
func newOptionalString(s string) *jsontree.Value {
	if s == "" {
		return nil
	}
	return jsontree.NewString(s)
}

// Annotations returns the MCP hints of src, and the annotations of src.Meta. All four hints
// are set, because destructiveHint and openWorldHint default to true.
func Annotations(src Source) *jsontree.Value {
	annotations := jsontree.NewObject().
		Set("readOnlyHint", jsontree.NewBool(src.ReadOnly)).
		Set("destructiveHint", jsontree.NewBool(src.Destructive)).
		Set("idempotentHint", jsontree.NewBool(src.ReadOnly || src.Idempotent)).
		Set("openWorldHint", jsontree.NewBool(!src.ClosedWorld))
	addMissingMembers(annotations, src.Meta.Get("annotations"))
	return annotations
}

// addMissingMembers adds to object each member of extra whose key it lacks.
func addMissingMembers(object, extra *jsontree.Value) {
	for _, m := range extra.Pairs() {
		if object.Get(m.Key) == nil {
			object.Set(m.Key, m.Value)
		}
	}
}

// DefineAll returns the tool definitions of one request. The error names the tools that d does
// not support; see [CheckSendable].
func DefineAll(d toolspec.Dialect, sources []Source) ([]*jsontree.Value, error) {
	var (
		budget Budget
		errs   []error
	)
	defs := make([]*jsontree.Value, len(sources))
	for i, src := range sources {
		variants := NewVariants(d, src, Convert(d, src), func(schema ProviderSchema) *jsontree.Value { return Define(d, src, schema) })
		defs[i] = variants.Select(&budget)
		errs = append(errs, CheckSendable(d, src.Name, src.Schema))
	}
	return defs, errors.Join(errs...)
}

// Variants holds the definitions of one tool, of which a request sends one.
type Variants[T any] struct {
	preferred T
	cost      Cost
	nonStrict *T // nil unless preferred is charged to a Budget
}

// NewVariants calls define with schema, the result of [Convert], and also with
// the non-strict schema if a [Budget] could reject the strict one.
func NewVariants[T any](d toolspec.Dialect, src Source, schema ProviderSchema, define func(ProviderSchema) T) Variants[T] {
	variants := Variants[T]{preferred: define(schema)}
	if schema.Strict && HasStrictBudget(d) {
		src.Strict = false
		variants.cost, variants.nonStrict = CostOf(schema.Schema), new(define(Convert(d, src)))
	}
	return variants
}

// Select returns the preferred definition and charges it to budget, or returns
// the non-strict one if the cost exceeds what remains.
func (v *Variants[T]) Select(budget *Budget) T {
	if v.nonStrict != nil && !budget.Admit(v.cost) {
		return *v.nonStrict
	}
	return v.preferred
}

// CheckSendable returns an error if d rejects the name of the tool or of a parameter. For a
// tool that passed [CheckNames] only gemini-openapi can, and its stricter rule does not affect
// the other dialects.
func CheckSendable(d toolspec.Dialect, name string, schema *jsontree.Value) error {
	p := providers[d]
	if !p.toolName.allowsName(name) {
		return fmt.Errorf("%s rejects the tool name %q; use %s", d, name, &p.toolName)
	}
	if rejected := findRejectedParameters(p.nonStrict.parameterName, schema); len(rejected) > 0 {
		fixHint := "rename it with " + p.nonStrict.parameterName.String()
		if d == toolspec.GeminiOpenAPI {
			fixHint = "use the gemini dialect, or " + fixHint
		}
		return fmt.Errorf("%s rejects the parameter name %q of %s; %s", d, rejected[0], name, fixHint)
	}
	return nil
}

// A Definition is the result of [ParseDefinition].
type Definition struct {
	Name        string
	Description *jsontree.Value
	Schema      *jsontree.Value
	Strict      *jsontree.Value
}

// ParseDefinition parses def, which is in the wire format of d.
func ParseDefinition(d toolspec.Dialect, def *jsontree.Value) Definition {
	schema := "/parameters"
	switch d {
	case toolspec.OpenAI, toolspec.OpenAICompatible:
		def = def.Get("function")
	case toolspec.Anthropic:
		schema = "/input_schema"
	case toolspec.Gemini:
		schema = "/parametersJsonSchema"
	case toolspec.Bedrock, toolspec.BedrockNova:
		def, schema = def.Get("toolSpec"), "/inputSchema/json"
	case toolspec.MCP:
		schema = "/inputSchema"
	}
	return Definition{def.Get("name").Str(), def.Get("description"), def.At(schema), def.Get("strict")}
}
