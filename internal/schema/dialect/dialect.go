// Package dialect describes the tool definitions that each model provider accepts.
//
// [Convert] converts a canonical schema for a provider, [Define] wraps it in that provider's
// wire format, and [Check] reports what a provider would reject. All three use the table in
// rules.go.
//
// A conversion only relaxes the schema: an unsupported constraint moves to the description,
// and the generated decoder enforces it.
package dialect

import (
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// A Source is a provider-independent tool definition. [Convert] reads only Schema, Strict and
// Destructive.
type Source struct {
	Name, Title, Description string

	Schema   *jsontree.Value   // canonical
	Output   *jsontree.Value   // may be nil
	Examples []*jsontree.Value // complete argument objects
	Meta     *jsontree.Value   // further members of the MCP definition; may be nil

	Strict                            bool // marked //tool:strict
	ReadOnly, Destructive, Idempotent bool
	ClosedWorld                       bool
}

// A ProviderSchema is a tool's schema in one dialect.
type ProviderSchema struct {
	Schema          *jsontree.Value
	Strict          bool   // supports constrained decoding, and is sent as strict
	NonStrictReason string // why not, if the tool would otherwise have been strict
}

// Convert returns a tool's schema in a dialect. Where the provider needs no
// change, it is equal to the canonical schema. The source is not modified.
func Convert(d toolspec.Dialect, src Source) ProviderSchema {
	p := providers[d]
	var providerSchema ProviderSchema
	if p.strict != nil && (src.Strict || !p.hasStrictBudget) {
		schema := p.strict.rewriteSchema(src.Schema)
		providerSchema.NonStrictReason = p.getNonStrictReason(src.Schema, schema)
		if providerSchema.NonStrictReason == "" {
			return ProviderSchema{Schema: schema, Strict: true}
		}
	}
	providerSchema.Schema = p.nonStrict.rewriteSchema(src.Schema)
	if d == toolspec.MCP && src.Destructive {
		if properties := providerSchema.Schema.Get("properties"); properties != nil {
			properties.Set(toolspec.TokenParameter, nil)
		}
		removeRequired(providerSchema.Schema, toolspec.TokenParameter)
	}
	return providerSchema
}

// getNonStrictReason returns why rewritten cannot be sent in strict mode, or "".
func (p *provider) getNonStrictReason(canonical, rewritten *jsontree.Value) string {
	problems := p.strict.checkSchema(rewritten)
	if len(problems) > 0 {
		return problems[0].String()
	}
	if p.strict.allRequired {
		if path, found := findNullableOptional(canonical); found {
			return Problem{Path: path, Message: "tells null from absent, but strict mode sends null for whatever is left out"}.String()
		}
	}
	if cost := CostOf(rewritten); p.hasStrictBudget && !new(Budget).Admit(cost) {
		return cost.describeExceededLimit()
	}
	return ""
}

// findNullableOptional finds an optional property for which null differs from absent.
func findNullableOptional(root *jsontree.Value) (path string, found bool) {
	for at, schema := range walkSchemas(root) {
		required := requiredSet(schema)
		for _, property := range schema.Get("properties").Pairs() {
			if !required[property.Key] && admitsNull(root, property.Value) {
				return at + "/properties" + jsontree.PointerToken(property.Key), true
			}
		}
	}
	return "", false
}
