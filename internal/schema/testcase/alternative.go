package testcase

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// maxAlternatives bounds the product of nested unions.
const maxAlternatives = 1024

// An alternative is one way to satisfy a schema: a schema with at most one type, and no
// top-level reference or union.
type alternative struct {
	schema        *jsontree.Value
	refs          []string // the references that led to it
	isUnionMember bool     // it came from anyOf or oneOf
}

// expandAlternatives returns the alternatives of schema. It does not follow a reference in
// refs.
func (s *generator) expandAlternatives(schema *jsontree.Value, refs []string) []alternative {
	if schema.IsFalse() {
		return nil
	}
	if ref := schema.Get("$ref").Str(); ref != "" {
		target := subschema.Resolve(s.root, ref)
		if target == nil || slices.Contains(refs, ref) {
			return nil
		}
		return s.expandAlternatives(mergeSchemas(target, copyWithMember(schema, "$ref", nil)), append(slices.Clip(refs), ref))
	}
	if parts := schema.Get("allOf"); parts != nil {
		alternatives := s.expandAlternatives(copyWithMember(schema, "allOf", nil), refs)
		for _, part := range parts.Items {
			alternatives = s.intersectAlternatives(alternatives, part)
		}
		return alternatives
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if members := schema.Get(keyword); members != nil {
			return s.intersectAlternatives(s.expandAlternatives(copyWithMember(schema, keyword, nil), refs), members.Items...)
		}
	}
	if types := schema.Get("type"); types.Is(jsontree.Array) {
		var alternatives []alternative
		for _, name := range types.Items {
			alternatives = append(alternatives, alternative{schema: copyWithMember(schema, "type", name), refs: refs})
		}
		return alternatives
	}
	return []alternative{{schema: mergeSchemas(nil, schema), refs: refs}}
}

// intersectAlternatives returns the intersection of each of alternatives with each of choices.
func (s *generator) intersectAlternatives(alternatives []alternative, choices ...*jsontree.Value) []alternative {
	var narrowed []alternative
	for _, f := range alternatives {
		for _, choice := range choices {
			for _, g := range s.expandAlternatives(choice, f.refs) {
				if len(narrowed) == maxAlternatives {
					return narrowed
				}
				narrowed = append(narrowed, alternative{mergeSchemas(f.schema, g.schema), g.refs, f.isUnionMember || g.isUnionMember || len(choices) > 1})
			}
		}
	}
	return narrowed
}

// mergeSchemas returns a schema with the keywords of a and b. On a conflict b takes
// precedence, which is safe because every candidate is validated afterwards.
func mergeSchemas(a, b *jsontree.Value) *jsontree.Value {
	merged := &jsontree.Value{Kind: jsontree.Object, Members: slices.Clone(a.Pairs())}
	for _, m := range b.Pairs() {
		switch earlier := a.Get(m.Key); {
		case earlier == nil:
		case m.Key == "required":
			m.Value = jsontree.NewArray(slices.Concat(earlier.Items, m.Value.Items)...)
		case m.Key == "properties":
			properties := mergeSchemas(nil, earlier)
			for _, p := range m.Value.Pairs() {
				if other := earlier.Get(p.Key); other != nil {
					p.Value = jsontree.NewObject().Set("allOf", jsontree.NewArray(other, p.Value))
				}
				properties.Set(p.Key, p.Value)
			}
			m.Value = properties
		}
		merged.Set(m.Key, m.Value)
	}
	return merged
}

// copyWithMember returns a copy of an object with one member set, or removed if value is nil.
func copyWithMember(object *jsontree.Value, key string, value *jsontree.Value) *jsontree.Value {
	return (&jsontree.Value{Kind: jsontree.Object, Members: slices.Clone(object.Pairs())}).Set(key, value)
}

// typeOf returns the JSON type to generate for schema.
func typeOf(schema *jsontree.Value) string {
	implied := "string"
	switch {
	case schema.Get("properties") != nil || schema.Get("required") != nil:
		implied = "object"
	case schema.Get("items") != nil:
		implied = "array"
	}
	return cmp.Or(schema.Get("type").Str(), implied)
}

func getIntKeyword(schema *jsontree.Value, keyword string, otherwise int) int {
	if n, ok := schema.Get(keyword).Int(); ok {
		return n
	}
	return otherwise
}
