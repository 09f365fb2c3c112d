package validate

import (
	"cmp"
	"encoding/json/jsontext"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// MaskWriteOnly replaces with mask each part of value that schema marks writeOnly.
func MaskWriteOnly(schema, value, mask *jsontree.Value) {
	c := checker{root: schema, shallow: true}
	c.maskValue([]*jsontree.Value{schema}, value, mask)
}

func (c *checker) maskValue(schemas []*jsontree.Value, v, mask *jsontree.Value) {
	schemas = c.expandSchemas(schemas, v)
	if slices.ContainsFunc(schemas, isWriteOnly) {
		if v.Is(jsontree.Object) && slices.Contains(schemas, c.root) && isWriteOnly(c.root) { // keep the parameters' names
			for _, m := range v.Members {
				*m.Value = *mask
			}
			return
		}
		*v = *mask
		return
	}
	for i, item := range v.Items {
		c.maskValue(selectItemSchemas(schemas, i), item, mask)
	}
	for _, m := range v.Members {
		c.maskValue(selectPropertySchemas(schemas, m.Key), m.Value, mask)
	}
}

// OverlapsWriteOnly reports whether the value at a JSON Pointer may be writeOnly,
// be part of a writeOnly value or contain one.
func OverlapsWriteOnly(schema *jsontree.Value, pointer string) bool {
	c := checker{root: schema}
	schemas := c.expandSchemas([]*jsontree.Value{schema}, nil)
	for _, token := range strings.Split(pointer, "/")[1:] {
		if slices.ContainsFunc(schemas, isWriteOnly) {
			return true
		}
		children := selectPropertySchemas(schemas, jsontext.Pointer("/"+token).LastToken())
		if index, err := strconv.Atoi(token); err == nil && index >= 0 {
			children = append(children, selectItemSchemas(schemas, index)...)
		}
		schemas = c.expandSchemas(children, nil)
	}
	for i := 0; i < len(schemas); i++ { // appends the descendants, each once
		for child := range subschema.Children(schemas[i]) {
			switch child.Keyword {
			case "properties", "additionalProperties", "prefixItems", "items":
				schemas = append(schemas, child.Schema)
			}
		}
		schemas = c.expandSchemas(schemas, nil)
	}
	return slices.ContainsFunc(schemas, isWriteOnly)
}

// DeclaresProperty reports whether schema, or one of its alternatives, has a property named key.
func DeclaresProperty(schema *jsontree.Value, key string) bool {
	c := checker{root: schema}
	return slices.ContainsFunc(c.expandSchemas([]*jsontree.Value{schema}, nil), func(s *jsontree.Value) bool {
		return s.Get("properties").Get(key) != nil
	})
}

func isWriteOnly(schema *jsontree.Value) bool { return schema.Get("writeOnly").IsTrue() }

// expandSchemas returns schemas followed by all that apply to the same value
// through $ref, allOf, anyOf and oneOf, each once. Of alternatives it takes those
// that v matches, or all of them if v is nil or matches none.
func (c *checker) expandSchemas(schemas []*jsontree.Value, v *jsontree.Value) (expanded []*jsontree.Value) {
	add := func(more ...*jsontree.Value) {
		for _, s := range more {
			if s != nil && !slices.Contains(expanded, s) {
				expanded = append(expanded, s)
			}
		}
	}
	add(schemas...)
	for i := 0; i < len(expanded); i++ {
		s := expanded[i]
		if ref := s.Get("$ref").Str(); ref != "" {
			add(subschema.Resolve(c.root, ref))
		}
		add(s.Get("allOf").List()...)
		alternatives := slices.Concat(s.Get("anyOf").List(), s.Get("oneOf").List())
		matching := slices.DeleteFunc(slices.Clone(alternatives), func(alternative *jsontree.Value) bool {
			return v == nil || c.countMatches([]*jsontree.Value{alternative}, v) == 0
		})
		if len(matching) == 0 {
			matching = alternatives
		}
		add(matching...)
	}
	return expanded
}

func selectItemSchemas(schemas []*jsontree.Value, index int) (children []*jsontree.Value) {
	for _, s := range schemas {
		if leading := s.Get("prefixItems").List(); index < len(leading) {
			children = append(children, leading[index])
		} else {
			children = append(children, s.Get("items"))
		}
	}
	return children
}

func selectPropertySchemas(schemas []*jsontree.Value, key string) (children []*jsontree.Value) {
	for _, s := range schemas {
		children = append(children, cmp.Or(s.Get("properties").Get(key), s.Get("additionalProperties")))
	}
	return children
}
