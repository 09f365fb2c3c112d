// Package subschema finds the schemas inside a JSON Schema and resolves its
// references. It is the only package that lists the keywords which contain schemas.
package subschema

import (
	"iter"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Layout says how a keyword's value contains schemas.
type Layout uint8

// The layouts.
const (
	None   Layout = iota // the value is data, as in enum and default
	Single               // one schema; before draft 2020-12, items may also be an array
	List                 // an array of schemas
	Map                  // an object from names to schemas
)

// LayoutOf returns the layout of a keyword, in any draft from 4 to 2020-12.
func LayoutOf(keyword string) Layout {
	switch keyword {
	case "items", "additionalProperties", "additionalItems", "propertyNames", "contains", "not", "if", "then", "else",
		"unevaluatedProperties", "unevaluatedItems":
		return Single
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return List
	case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
		return Map
	}
	return None
}

// A Child is a schema directly inside another.
type Child struct {
	Keyword string
	Layout  Layout
	Name    string // the member's key in a Map
	Index   int    // the item's index in a List
	// Schema is an object or a boolean, unless the parent is malformed.
	Schema *jsontree.Value
}

// Pointer returns the JSON Pointer from the parent to the child.
func (c Child) Pointer() string {
	switch c.Layout {
	case List:
		return "/" + c.Keyword + "/" + strconv.Itoa(c.Index)
	case Map:
		return "/" + c.Keyword + jsontree.PointerToken(c.Name)
	}
	return "/" + c.Keyword
}

// InKeyword yields the schemas in the value of one keyword. A null value has
// none: SDKs write null for a keyword that is not set.
func InKeyword(keyword string, value *jsontree.Value) iter.Seq[Child] {
	return func(yield func(Child) bool) {
		switch layout := LayoutOf(keyword); {
		case layout == None || value == nil || value.Is(jsontree.Null):
		case layout == Map:
			for _, member := range value.Pairs() {
				isNameList := keyword == "dependencies" && member.Value.Is(jsontree.Array)
				if !isNameList && !yield(Child{Keyword: keyword, Layout: Map, Name: member.Key, Schema: member.Value}) {
					return
				}
			}
		case layout == List || keyword == "items" && value.Is(jsontree.Array):
			for index, item := range value.List() {
				if !yield(Child{Keyword: keyword, Layout: List, Index: index, Schema: item}) {
					return
				}
			}
		default:
			yield(Child{Keyword: keyword, Layout: Single, Schema: value})
		}
	}
}

// Children yields the schemas directly inside schema, in document order. It
// does not follow references.
func Children(schema *jsontree.Value) iter.Seq[Child] {
	return func(yield func(Child) bool) {
		for _, member := range schema.Pairs() {
			for child := range InKeyword(member.Key, member.Value) {
				if !yield(child) {
					return
				}
			}
		}
	}
}

// Walk yields root and then every schema inside it, parents first, each with its
// JSON Pointer. The loop body may modify the schema that it receives.
func Walk(root *jsontree.Value) iter.Seq2[string, *jsontree.Value] {
	return WalkFunc(root, func(Child) bool { return true })
}

// WalkFunc is [Walk] over only those children for which include returns true.
func WalkFunc(root *jsontree.Value, include func(Child) bool) iter.Seq2[string, *jsontree.Value] {
	return func(yield func(string, *jsontree.Value) bool) {
		var visit func(string, *jsontree.Value) bool
		visit = func(pointer string, schema *jsontree.Value) bool {
			if !yield(pointer, schema) {
				return false
			}
			for child := range Children(schema) {
				if include(child) && !visit(pointer+child.Pointer(), child.Schema) {
					return false
				}
			}
			return true
		}
		visit("", root)
	}
}
