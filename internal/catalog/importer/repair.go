package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// typeAliases maps the type names of other languages, which providers tolerate, to
// those of JSON Schema.
var typeAliases = map[string]string{
	"str": "string", "text": "string", "int": "integer", "long": "integer", "float": "number", "double": "number",
	"bool": "boolean", "list": "array", "tuple": "array", "dict": "object", "map": "object",
}

// repairSchema corrects, in place, unambiguous mistakes in a hand-written schema.
func (b *builder) repairSchema(s *jsontree.Value, path string) {
	if !s.Is(jsontree.Object) {
		return
	}
	kind := strings.ToLower(s.Get("type").Str())
	if standard := typeAliases[kind]; standard != "" {
		b.addNote(Guessed, path, "the type %q is interpreted as %s", kind, standard)
		kind = standard
		s.Set("type", jsontree.NewString(standard))
	}
	if s.Get("format").Str() == "enum" { // Gemini's, for a list that is always of strings
		s.Set("format", nil)
	}
	values, items := s.Get("enum").List(), s.Get("items")
	switch {
	case s.Get("enum").Is(jsontree.Array) && len(values) == 0:
		b.addNote(Changed, path, "an enum with no values is omitted")
		s.Set("enum", nil)
	case kind == "array" && len(values) > 0 && !values[0].Is(jsontree.Array) && (items == nil || items.Is(jsontree.Object)):
		b.addNote(Changed, path, "the enum is on an array, and is applied to its items")
		if items == nil {
			items = jsontree.NewObject()
		}
		s.Set("items", items.Set("enum", s.Get("enum"))).Set("enum", nil)
	default:
		if len(values) > 0 && slices.Contains(s.Get("type").Strings(), "null") && !slices.ContainsFunc(values, jsontree.NewNull().Equal) {
			// OpenAI's strict mode documents this notation for an optional enum.
			b.addNote(Guessed, path, "its type allows null, so null is interpreted as a value of its enum")
			s.Set("enum", jsontree.NewArray(append(values, jsontree.NewNull())...))
		}
		for _, value := range values {
			if coerceType(value, kind) {
				b.addNote(Changed, path, "values of the enum are written as another type, and are read as %s", kind)
			}
		}
	}
	if s.Get("required").IsTrue() {
		b.addNote(Guessed, path, `"required": true is read as making it required`)
	}
	if coerceType(s.Get("default"), kind) {
		b.addNote(Guessed, path, "the default is written as another type, and is read as %s", kind)
	}
	foldTuple(s)
	for child := range subschema.Children(s) {
		// Only these keywords become Go types, so a note about another would mislead.
		switch child.Keyword {
		case "properties":
			b.repairSchema(child.Schema, path+jsontree.PointerToken(child.Name))
		case "$defs", "definitions":
			b.repairSchema(child.Schema, path+child.Pointer())
		case "items", "additionalProperties":
			if child.Layout == subschema.Single {
				b.repairSchema(child.Schema, path+"/*")
			}
		case "anyOf", "oneOf", "allOf":
			b.repairSchema(child.Schema, path)
		}
	}
}

// foldTuple converts a tuple with identical item schemas, such as a pair of
// coordinates, to an array schema.
func foldTuple(s *jsontree.Value) {
	items := cmp.Or(s.Get("prefixItems"), s.Get("items")).List()
	maxItems, bounded := s.Get("maxItems").Int()
	if bounded && len(items) >= max(maxItems, 1) && !slices.ContainsFunc(items, func(item *jsontree.Value) bool { return !item.Equal(items[0]) }) {
		s.Set("prefixItems", nil).Set("items", items[0])
	}
}

// coerceType converts v in place to the JSON type kind, such as "5" to 5, and reports whether it did.
func coerceType(v *jsontree.Value, kind string) bool {
	switch {
	case v.Is(jsontree.String) && (kind == "integer" || kind == "number") && jsonscan.IsNumber(v.Text):
		v.Kind = jsontree.Number
	case v.Is(jsontree.String) && kind == "boolean" && (v.Text == "true" || v.Text == "false"):
		v.Kind = jsontree.Bool
	case v.Is(jsontree.Number) && kind == "string":
		v.Kind = jsontree.String
	default:
		return false
	}
	return true
}
