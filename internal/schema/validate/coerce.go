package validate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Coerce applies the coercions of generated decoders: null for an optional property, a value
// encoded as a string, and an enum value in another letter case. It returns nil unless the
// result satisfies schema, which must have no references.
func Coerce(schema, value *jsontree.Value) *jsontree.Value {
	if coerced := coerceValue(schema, value, true); Check(schema, coerced) == nil {
		return coerced
	}
	return nil
}

func coerceValue(schema, v *jsontree.Value, unwrap bool) *jsontree.Value {
	if Check(schema, v) == nil {
		return v
	}
	alternatives := slices.Concat(schema.Get("anyOf").List(), schema.Get("oneOf").List())
	if v.Is(jsontree.String) {
		rejectsString := func(schema *jsontree.Value) bool { return !hasType(schema.Get("type"), v) }
		if textual := slices.DeleteFunc(slices.Clone(alternatives), rejectsString); len(textual) > 0 {
			alternatives = textual // a string is not converted if an alternative accepts strings
		}
		switch inner, _ := jsontree.Parse(v.Text); {
		case !rejectsString(schema):
			v = foldCase(schema.Get("enum").Strings(), v)
		case unwrap && (inner.Is(jsontree.Array) || inner.Is(jsontree.Object)):
			v, unwrap = inner, false
		case inner.Is(jsontree.Number) && inner.Text == v.Text:
			v = inner
		case BoolLiteral(v.Text) != "":
			v = jsontree.NewBool(BoolLiteral(v.Text) == "true")
		}
	}
	v = coerceChildren(schema, v, unwrap)
	for _, part := range schema.Get("allOf").List() {
		v = coerceValue(part, v, unwrap)
	}
	for _, alternative := range alternatives {
		if coerced := coerceValue(alternative, v, unwrap); Check(schema, coerced) == nil {
			return coerced
		}
	}
	return v
}

// BoolLiteral returns the JSON literal of a boolean that is written as in JSON or
// as in Python, and "" for any other text.
func BoolLiteral(text string) string {
	switch text {
	case "true", "True":
		return "true"
	case "false", "False":
		return "false"
	}
	return ""
}

// foldCase returns the only element of values that equals v ignoring case, or else v.
func foldCase(values []string, v *jsontree.Value) *jsontree.Value {
	values = slices.DeleteFunc(values, func(value string) bool { return !strings.EqualFold(value, v.Text) })
	if len(values) == 1 {
		return jsontree.NewString(values[0])
	}
	return v
}

func coerceChildren(schema, v *jsontree.Value, unwrap bool) *jsontree.Value {
	if CheckCount(schema, '[', len(v.Items)) != nil {
		return v // no coercion removes an item
	}
	coerced, required := &jsontree.Value{Kind: v.Kind, Text: v.Text}, schema.Get("required").Strings()
	for i, item := range v.Items {
		part := cmp.Or(schema.Get("prefixItems").At("/"+strconv.Itoa(i)), schema.Get("items"))
		coerced.Items = append(coerced.Items, coerceValue(part, item, unwrap))
	}
	for _, m := range v.Members {
		declared := schema.Get("properties").Get(m.Key)
		if m.Value.Is(jsontree.Null) && !slices.Contains(required, m.Key) && Check(declared, m.Value) != nil {
			continue
		}
		m.Value = coerceValue(cmp.Or(declared, schema.Get("additionalProperties")), m.Value, unwrap)
		coerced.Members = append(coerced.Members, m)
	}
	return coerced
}
