package testcase

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// generateObject returns an object with the required properties and, if the schema has
// room for them, at least size in all. It returns nil if a required one cannot
// be made.
func (s *generator) generateObject(schema *jsontree.Value, size int, r request) *jsontree.Value {
	if size < 0 || size > maxItems+1 {
		return nil
	}
	object := jsontree.NewObject()
	for _, name := range schema.Get("required").Strings() {
		v := s.generateValue(propertySchema(schema, name), r)
		if v == nil {
			return nil
		}
		object.Set(name, v)
	}
	for _, p := range schema.Get("properties").Pairs() {
		if object.Get(p.Key) == nil && (r.full || len(object.Members) < size) {
			object.Set(p.Key, s.generateValue(p.Value, r))
		}
	}
	for isMap(schema) && len(object.Members) < size {
		key := s.generateValue(mergeSchemas(keyOfMap, schema.Get("propertyNames")), request{unique: len(object.Members) > 0})
		v := s.generateValue(schema.Get("additionalProperties"), r)
		if key == nil || v == nil {
			return nil
		}
		object.Set(key.Text, v)
	}
	return object
}

var keyOfMap = jsontree.NewObject().Set("type", jsontree.NewString("string"))

// isMap reports whether an object is meant to have keys that it does not declare.
func isMap(schema *jsontree.Value) bool {
	others := schema.Get("additionalProperties")
	return !others.IsFalse() && (others != nil || schema.Get("properties") == nil)
}

func propertySchema(schema *jsontree.Value, name string) *jsontree.Value {
	if declared := schema.Get("properties").Get(name); declared != nil {
		return declared
	}
	return schema.Get("additionalProperties")
}

func (s *generator) objectCases(schema, valid *jsontree.Value) []Case {
	ofSize := func(size int) *jsontree.Value {
		s.attemptCount = 0
		return s.generateObject(schema, size, request{})
	}
	cases := s.sizeCases(schema, "Properties", ofSize)
	required := schema.Get("required").Strings()
	for _, name := range required {
		cases = append(cases, Case{Value: copyWithMember(valid, name, nil), Keyword: "required", Path: jsontree.PointerToken(name)})
	}
	for _, p := range schema.Get("properties").Pairs() {
		for _, c := range s.generateCases(p.Value) {
			c.Optional = c.Optional || c.Path == "" && !slices.Contains(required, p.Key)
			cases = append(cases, c.embedInObject(valid, p.Key))
		}
	}
	if schema.Get("additionalProperties").IsFalse() {
		unknown := Case{Value: jsontree.NewInt(7), Keyword: "additionalProperties"}
		return append(cases, unknown.embedInObject(valid, "no_such_key"))
	}
	if entries := ofSize(max(len(valid.Members), len(required)+1)); isMap(schema) && s.isValid(schema, entries) {
		cases = append(cases, s.mapCases(schema, entries)...)
	}
	return cases
}

// mapCases varies the value and the key of a map's last entry.
func (s *generator) mapCases(schema, valid *jsontree.Value) []Case {
	var cases []Case
	last := valid.Members[len(valid.Members)-1]
	for _, c := range s.generateCases(propertySchema(schema, last.Key)) {
		cases = append(cases, c.embedInObject(valid, last.Key))
	}
	if names := schema.Get("propertyNames"); names != nil {
		for _, c := range s.generateCases(mergeSchemas(keyOfMap, names)) {
			// A longer key would not be quoted in full in a problem's path.
			if key := c.Value; key.Is(jsontree.String) && len(key.Text) <= 200 {
				entry := Case{Value: last.Value, Keyword: c.Keyword}
				cases = append(cases, entry.embedInObject(copyWithMember(valid, last.Key, nil), key.Text))
			}
		}
	}
	return cases
}

// embedInObject returns c with its Value set at key in a copy of object.
func (c Case) embedInObject(object *jsontree.Value, key string) Case {
	c.Value, c.Path = copyWithMember(object, key, c.Value), jsontree.PointerToken(key)+c.Path
	return c
}
