package subschema_test

import (
	"slices"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

func TestWalkYieldsSchemasAndSkipsData(t *testing.T) {
	root := jsontree.MustParse(`{
		"properties": {"a/b": {"items": [{}, true]}, "not": {"default": {"items": {}}}},
		"anyOf": [{"not": {}}], "additionalProperties": false, "items": null,
		"dependencies": {"names": ["a"], "schema": {}}, "enum": [{"properties": {"x": {}}}]}`)
	var pointers []string
	for pointer, schema := range subschema.Walk(root) {
		if root.At(pointer) != schema {
			t.Errorf("%s does not select the schema that came with it", pointer)
		}
		pointers = append(pointers, pointer)
	}
	expected := []string{"", "/properties/a~1b", "/properties/a~1b/items/0", "/properties/a~1b/items/1", "/properties/not",
		"/anyOf/0", "/anyOf/0/not", "/additionalProperties", "/dependencies/schema"}
	if !slices.Equal(pointers, expected) {
		t.Errorf("got %q, expected %q", pointers, expected)
	}
}

func TestResolve(t *testing.T) {
	root := jsontree.MustParse(`{"$id": "https://example.com/root", "title": "root",
		"$defs": {"a b/c": {"title": "escaped"}, "x": {"$anchor": "node", "title": "anchored"}, "y": {"$id": "Y", "title": "identified"}},
		"anyOf": [{"title": "item"}]}`)
	resolver := subschema.NewResolver(root)
	for ref, expected := range map[string]string{
		"#": "root", "#/$defs/a%20b~1c": "escaped", "#node": "anchored", "Y": "identified", "#/anyOf/0": "item",
		"https://example.com/root#/anyOf/0": "item", "https://example.com/other#/anyOf/0": "",
		"": "", "#/$defs/missing/x": "", "#missing": "", "#/anyOf/1": "",
	} {
		target := subschema.Resolve(root, ref)
		if title := target.Get("title").Str(); title != expected || resolver.Resolve(ref) != target {
			t.Errorf("%q: got %q, and %s with an index; expected %q", ref, title, resolver.Resolve(ref), expected)
		}
	}
}
