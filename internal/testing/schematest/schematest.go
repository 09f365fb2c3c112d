// Package schematest provides random schemas and an independent validator for property
// tests. It does not use package normalize.
package schematest

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// A Generator makes random schemas, edits and payloads. It draws from small sets of
// names and values, so that payloads often match.
type Generator struct{ *rand.Rand }

// NewGenerator returns a generator whose output is determined by seed.
func NewGenerator(seed uint64) Generator { return Generator{rand.New(rand.NewPCG(seed, 5))} }

var (
	keys    = []string{"a", "b", "c", "kind"}
	numbers = []string{"-1", "0", "0.5", "1", "2", "2.5", "3", "4", "6"}
	texts   = []string{`""`, `"a"`, `"b"`, `"ab"`, `"abc"`, `"2027-01-05"`}
	scalars = slices.Concat(numbers, texts, []string{"true", "false", "null", "[]", "{}", `{"a":1}`})
	types   = []string{"string", "integer", "number", "boolean", "null", "array", "object"}
)

func pickItem[T any](g Generator, items []T) T { return items[g.IntN(len(items))] }

func (g Generator) pickLiteral(literals ...string) *jsontree.Value {
	return jsontree.MustParse(pickItem(g, literals))
}

func (g Generator) generateArray(maxCount int, item func() *jsontree.Value) *jsontree.Value {
	list := jsontree.NewArray()
	for range 1 + g.IntN(maxCount) {
		if v := item(); !slices.ContainsFunc(list.Items, v.Equal) {
			list.Items = append(list.Items, v)
		}
	}
	return list
}

var keywordsFor = map[string][]string{
	"string":  {"minLength", "maxLength", "pattern", "format", "enum"},
	"integer": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "enum"},
	"number":  {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "const"},
	"array":   {"items", "items", "items", "minItems", "maxItems", "uniqueItems", "prefixItems", "contains"},
	"object": {"properties", "properties", "properties", "required", "required", "additionalProperties", "additionalProperties",
		"minProperties", "maxProperties", "propertyNames", "patternProperties", "dependentRequired", "unevaluatedProperties"},
	"": {"anyOf", "anyOf", "oneOf", "allOf", "$ref", "$ref", "enum", "type", "not", "if", "then", "description"},
}

func (g Generator) generateSchema(depth int) *jsontree.Value {
	s := jsontree.NewObject()
	kind := pickItem(g, []string{"string", "integer", "number", "array", "object", "object", "", ""})
	if kind != "" {
		s.Set("type", jsontree.NewString(kind))
	}
	for range g.IntN(4) {
		g.setKeyword(s, pickItem(g, keywordsFor[kind]), depth)
	}
	return s
}

func (g Generator) setKeyword(s *jsontree.Value, keyword string, depth int) {
	sub := func() *jsontree.Value {
		if depth <= 0 {
			return g.pickLiteral(`{}`, `{"type":"string"}`, `{"type":"integer"}`, `{"const":"a"}`, `{"const":"b"}`, `{"$ref":"#/$defs/d"}`)
		}
		return g.generateSchema(depth - 1)
	}
	key := func() *jsontree.Value { return jsontree.NewString(pickItem(g, keys)) }
	var v *jsontree.Value
	switch keyword {
	case "type":
		v = g.generateArray(3, func() *jsontree.Value { return jsontree.NewString(pickItem(g, types)) })
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		v = g.pickLiteral(numbers...)
	case "multipleOf":
		v = g.pickLiteral("0.5", "1", "2", "3")
	case "pattern":
		v = g.pickLiteral(`"^a"`, `"b$"`)
	case "format":
		v = g.pickLiteral(`"date"`, `"email"`)
	case "description":
		v = g.pickLiteral(texts...)
	case "uniqueItems":
		v = g.pickLiteral("true", "false")
	case "const":
		v = g.pickLiteral(scalars...)
	case "enum":
		v = g.generateArray(6, func() *jsontree.Value { return g.pickLiteral(scalars...) })
	case "required":
		v = g.generateArray(2, key)
	case "dependentRequired":
		v = jsontree.NewObject().Set(pickItem(g, keys), g.generateArray(1, key))
	case "patternProperties":
		v = jsontree.NewObject().Set("^[ab]$", sub())
	case "propertyNames":
		v = g.pickLiteral(`{"maxLength":1}`, `{"maxLength":4}`, `{"enum":["a","b"]}`)
	case "$ref":
		v = g.pickLiteral(`"#/$defs/d"`, `"#/$defs/e"`)
	case "properties":
		v = s.Get(keyword)
		if v == nil {
			v = jsontree.NewObject().Set(pickItem(g, keys), sub())
		}
		v.Set(pickItem(g, keys), sub())
	case "anyOf", "oneOf", "allOf", "prefixItems":
		v = jsontree.NewArray(append(s.Get(keyword).List(), g.generateArray(2, sub).Items...)...)
	case "additionalProperties", "unevaluatedProperties":
		v = pickItem(g, []*jsontree.Value{g.pickLiteral("false"), g.pickLiteral("false", "true"), sub()})
	case "items", "contains", "not", "if", "then":
		v = sub()
	default:
		v = jsontree.NewInt(g.IntN(4))
	}
	s.Set(keyword, v)
}

// Root returns a schema for arguments.
func (g Generator) Root() *jsontree.Value {
	root := jsontree.MustParse(`{"type":"object"}`)
	g.setKeyword(root, "properties", 2)
	g.setKeyword(root, pickItem(g, keywordsFor["object"]), 2)
	return root.Set("$defs", jsontree.NewObject().Set("d", g.generateSchema(2)).Set("e", g.generateSchema(1)))
}

// listSubschemas returns root and the object schemas in it, except those of propertyNames.
func listSubschemas(root *jsontree.Value) (schemas []*jsontree.Value) {
	for _, s := range subschema.WalkFunc(root, func(c subschema.Child) bool { return c.Keyword != "propertyNames" }) {
		if s.Is(jsontree.Object) {
			schemas = append(schemas, s)
		}
	}
	return schemas
}

// Edit changes one part of a schema in place.
func (g Generator) Edit(root *jsontree.Value) {
	s := pickItem(g, listSubschemas(root))
	choices := slices.Concat(keywordsFor[s.Get("type").Str()], []string{pickItem(g, keywordsFor[""])})
	switch editKind := g.IntN(6); {
	case editKind == 0 && s != root:
		old := *s
		*s = *jsontree.NewObject().Set(pickItem(g, []string{"anyOf", "anyOf", "oneOf", "allOf"}), jsontree.NewArray(&old, g.generateSchema(1)))
	case editKind > 3 || len(s.Members) == 0:
		g.setKeyword(s, pickItem(g, choices), 1)
	default:
		switch m := pickItem(g, s.Members); {
		case m.Key == "$defs":
		case editKind == 1 && len(m.Value.Items) > 1:
			m.Value.Items = m.Value.Items[1:]
		case editKind == 2:
			s.Set(m.Key, nil)
		default:
			g.setKeyword(s, m.Key, 1)
		}
	}
}

// Payload returns a value that root is likely to accept. Its objects have declared
// keys, and other keys only where additionalProperties has a schema.
func (g Generator) Payload(root *jsontree.Value) *jsontree.Value {
	return g.generatePayload(root, root, 0)
}

func (g Generator) generatePayload(root, s *jsontree.Value, depth int) *jsontree.Value {
	parts := g.pickAppliedSchemas(root, s, 0)
	var kinds []string
	var values []*jsontree.Value
	for _, part := range parts {
		kinds = append(append(kinds, part.Get("type").Strings()...), part.Get("type").Str())
		values = append(append(values, part.Get("enum").List()...), part.Get("const"))
	}
	kinds, values = slices.DeleteFunc(kinds, func(k string) bool { return k == "" }), slices.DeleteFunc(values, func(v *jsontree.Value) bool { return v == nil })
	if len(kinds) == 0 {
		kinds = types
	}
	switch kind := pickItem(g, kinds); {
	case len(values) > 0:
		return pickItem(g, values)
	case kind == "string":
		return g.pickLiteral(texts...)
	case kind == "integer" || kind == "number":
		return g.pickLiteral(numbers...)
	case kind == "array" && depth < 5:
		list := jsontree.NewArray()
		for range g.IntN(4) {
			list.Items = append(list.Items, g.generatePayload(root, pickItem(g, parts).Get("items"), depth+1))
		}
		return list
	case kind == "object" && depth < 5:
		return g.generateObject(root, parts, depth)
	}
	return g.pickLiteral("true", "false", "null")
}

func (g Generator) generateObject(root *jsontree.Value, parts []*jsontree.Value, depth int) *jsontree.Value {
	object := jsontree.NewObject()
	for _, part := range parts {
		names := slices.Clone(keys)
		for _, p := range part.Get("properties").Pairs() {
			if !slices.Contains(keys, p.Key) {
				names = append(names, p.Key)
			}
		}
		for _, key := range names {
			sub, other := part.Get("properties").Get(key), part.Get("additionalProperties")
			required := slices.Contains(part.Get("required").Strings(), key)
			if sub == nil && other.Get("type") != nil && len(other.Get("type").List()) == 0 {
				sub = other
			}
			if required || sub != nil && g.IntN(2) == 0 {
				object.Set(key, g.generatePayload(root, sub, depth+1))
			}
		}
	}
	return object
}

// pickAppliedSchemas returns s, and a random choice of the schemas that it applies.
func (g Generator) pickAppliedSchemas(root, s *jsontree.Value, depth int) []*jsontree.Value {
	parts := []*jsontree.Value{s}
	others := slices.Clone(s.Get("allOf").List())
	for _, union := range []*jsontree.Value{s.Get("anyOf"), s.Get("oneOf")} {
		if union != nil {
			others = append(others, pickItem(g, union.Items))
		}
	}
	if ref := s.Get("$ref"); ref != nil && depth < 5 {
		others = append(others, subschema.Resolve(root, ref.Text))
	}
	for _, other := range others {
		parts = append(parts, g.pickAppliedSchemas(root, other, depth+1)...)
	}
	return parts
}

// NewValidator returns a function that reports whether the independent validator
// accepts a payload under s.
func NewValidator(t *testing.T, s *jsontree.Value) func(*jsontree.Value) bool {
	t.Helper()
	decode := func(v *jsontree.Value) any {
		decoded, err := jsonschema.UnmarshalJSON(strings.NewReader(v.String()))
		if err != nil {
			t.Fatal(err)
		}
		return decoded
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("schema.json", decode(s)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("schema.json")
	if err != nil {
		t.Fatalf("%v\n%s", err, s)
	}
	return func(payload *jsontree.Value) bool { return compiled.Validate(decode(payload)) == nil }
}
