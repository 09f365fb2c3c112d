package validate

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/pattern"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

var typeNames = []string{"null", "boolean", "integer", "number", "string", "array", "object"}

// CheckSupported returns an error unless schema is well formed, has no references and uses
// only annotations and keywords that [Check] enforces.
func CheckSupported(schema *jsontree.Value) error {
	if !schema.Is(jsontree.Object) {
		return fmt.Errorf("%s is not a schema object", schema)
	}
	for _, m := range schema.Members {
		if err := checkKeyword(m.Key, m.Value); err != nil {
			return err
		}
		for child := range subschema.InKeyword(m.Key, m.Value) {
			if child.Keyword == "additionalProperties" && child.Schema.Is(jsontree.Bool) {
				continue
			}
			if err := CheckSupported(child.Schema); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkKeyword returns an error if keyword is unsupported or its value v is malformed.
func checkKeyword(keyword string, v *jsontree.Value) (err error) {
	ok := true
	switch keyword {
	case "type":
		names := v.Strings()
		if v.Is(jsontree.String) {
			names = []string{v.Text}
		}
		ok = len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(typeNames, name) })
	case "pattern":
		ok, err = v.Is(jsontree.String), pattern.Check(v.Str())
	case "title", "description", "format", "contentEncoding", "contentMediaType":
		ok = v.Is(jsontree.String)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		ok = v.Is(jsontree.Number)
	case "multipleOf":
		ok = v.Decimal().Sign() > 0
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		n, isInt := v.Int()
		ok = isInt && n >= 0
	case "uniqueItems", "deprecated", "readOnly", "writeOnly":
		ok = v.Is(jsontree.Bool)
	case "enum", "examples":
		ok = len(v.List()) > 0
	case "required":
		ok = v.Is(jsontree.Array) && len(v.Strings()) == len(v.Items)
	case "const", "default":
	case "anyOf", "oneOf", "allOf", "prefixItems":
		ok = len(v.List()) > 0
	case "properties":
		ok = v.Is(jsontree.Object)
	case "items", "not", "propertyNames", "additionalProperties":
		if v.Is(jsontree.Null) || v.Is(jsontree.Array) { // subschema.InKeyword accepts both
			return fmt.Errorf("%s is not a schema object", v)
		}
	default:
		return fmt.Errorf("the keyword %q cannot be enforced", keyword)
	}
	if !ok {
		return fmt.Errorf("%s is not a valid value of %q", v, keyword)
	}
	return err
}
