package model

import (
	"go/types"
	"regexp"

	"github.com/toolgen/toolgen/annotations"
)

// A schemaMethod is a method through which another library customizes a schema.
type schemaMethod struct {
	name string
	// signature distinguishes it from an unrelated method of the same name. It is nil
	// if the name is distinctive.
	signature *regexp.Regexp
	example   string // the equivalent in toolgen; "" for the general one
}

const (
	enumExample  = `constants of the type and //tool:enum, or a tag such as jsonschema:"enum=a,enum=b"`
	unionExample = `an interface with //tool:union, or tags such as jsonschema:"oneof_required=GROUP"`
	checkExample = "a Validate() error method"
)

var schemaMethods = []schemaMethod{
	// invopop/jsonschema and alecthomas/jsonschema
	{name: "JSONSchema"}, {name: "JSONSchemaExtend"}, {name: "JSONSchemaAlias"}, {name: "JSONSchemaProperty"}, {name: "JSONSchemaType"},
	// danielgtaylor/huma
	{name: "Schema", signature: regexp.MustCompile(`Registry\) .*\*(\w+\.)?Schema\)?$`)},
	{name: "TransformSchema", signature: regexp.MustCompile(`Registry, .*Schema\)`)},
	{name: "Resolve", signature: regexp.MustCompile(`Context(, .*PathBuffer)?\) \(?(\w+ )?\[\]error\)?$`), example: checkExample},
	// swaggest/jsonschema-go
	{name: "PrepareJSONSchema"}, {name: "JSONSchemaBytes"},
	{name: "Enum", signature: regexp.MustCompile(`^func\(\) \(?(\w+ )?\[\](any|interface\{\})\)?$`), example: enumExample},
	{name: "NamedEnum", example: enumExample},
	{name: "JSONSchemaOneOf", example: unionExample}, {name: "JSONSchemaAnyOf", example: unionExample}, {name: "JSONSchemaAllOf"},
	{name: "JSONSchemaNot", example: checkExample}, {name: "JSONSchemaIf", example: checkExample},
	{name: "JSONSchemaThen", example: checkExample}, {name: "JSONSchemaElse", example: checkExample},
	// getkin/kin-openapi
	{name: "SetSchema", signature: regexp.MustCompile(`\*openapi3\.Schema\)$`)},
	// kubernetes/kube-openapi
	{name: "OpenAPIDefinition"}, {name: "OpenAPIV3Definition"}, {name: "OpenAPISchemaType"}, {name: "OpenAPISchemaFormat"}, {name: "OpenAPIV3OneOfTypes"},
}

// checkSchemaMethods rejects the schema methods of an argument type. Generating
// never runs user code, so their constraints would not be enforced.
func (g *graph) checkSchemaMethods(t types.Type, at typeUse) {
	reader, _, _ := g.findMarshaler(t)
	for _, m := range schemaMethods {
		fn, index := lookupMethod(t, m.name)
		switch {
		case fn == nil || m.signature != nil && !m.signature.MatchString(g.FormatSignature(fn)):
		case len(index) > 0 && reader == Invalid: // checked where the field is embedded
		case g.isSuppressed(ruleSchemaMethod, fn, getTypeName(t), at.decl):
		case m.example != checkExample && (g.getDirectives(t).Has(annotations.Schema) || g.getDirectives(getReceiverType(fn)).Has(annotations.Schema)):
		default:
			g.rejectSchemaMethod(fn, m.example, reader, g.enterType(at, getTypeName(t)))
		}
	}
}

func (g *graph) rejectSchemaMethod(fn *types.Func, example string, reader Kind, at typeUse) {
	owner := getReceiverType(fn)
	const tagExample = `a tag such as jsonschema:"minimum=1,maximum=100"`
	switch {
	case !g.canEdit(fn):
		example = tagExample + " on a field of yours, or the Validate method of a type of yours"
	case example != "":
	case reader != Invalid:
		example = `a directive such as //tool:schema {"type":"string"} on the type`
	case isType[*types.Struct](owner.Underlying()):
		example = tagExample + " on each of its fields"
	default:
		example = tagExample + " on each field of this type"
	}
	if g.canEdit(fn) {
		at = g.getMethodSite(fn)
	}
	g.reportError(at, "toolgen does not run the %s method of %s, so its constraints would not be enforced; state them with %s, then add //tool:nolint %s to %s",
		fn.Name(), g.formatType(owner), example, ruleSchemaMethod, at.decl.Name())
}
