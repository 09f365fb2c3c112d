package dialect

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// rewriteSchema returns a copy of canonical, relaxed to satisfy r as far as possible.
func (r *rules) rewriteSchema(canonical *jsontree.Value) *jsontree.Value {
	root := canonical.Clone()
	for _, keyword := range rootCombinators {
		moveToDescription(root, keyword)
	}
	if root.Get("properties") == nil {
		root.Set("properties", jsontree.NewObject())
	}
	if r.refs == optionalLoops {
		relaxCycles(root)
	}
	if r.refs == noRefs || r.refs == optionalLoops && hasCycle(root, requiredOnly) {
		root = inlineRefs(root)
	}
	for _, schema := range walkSchemas(root) {
		if schema.IsTrue() {
			*schema = *jsontree.NewObject()
		}
		if r.openAPI {
			toOpenAPI(schema, schema == root)
		} else if r.oneType {
			splitTypes(schema)
		}
		r.relaxKeywords(schema)
	}
	for _, schema := range walkSchemas(root) {
		r.rewriteStructure(schema)
	}
	if r.rootKeys != nil {
		// The root's description contains the cross-field rules, so it moves to the first property.
		if text, properties := root.Get("description").Str(), root.Get("properties").Pairs(); text != "" && len(properties) > 0 {
			appendDescription(properties[0].Value, "Of the arguments as a whole: "+text)
		}
		root.Members = slices.DeleteFunc(root.Members, func(m jsontree.Member) bool { return !slices.Contains(r.rootKeys, m.Key) })
	}
	return root
}

// relaxKeywords replaces the keywords that r does not support.
func (r *rules) relaxKeywords(schema *jsontree.Value) {
	if r.keywords != nil {
		if branches := schema.Get("oneOf"); branches != nil && schema.Get("anyOf") == nil {
			schema.Set("oneOf", nil).Set("anyOf", branches)
		}
		if value := schema.Get("const"); value != nil {
			schema.Set("const", nil).Set("enum", jsontree.NewArray(value))
		}
	}
	for _, m := range slices.Clone(schema.Pairs()) {
		if r.supportsKeyword(schema, m.Key, m.Value) {
			continue
		}
		moveToDescription(schema, m.Key)
		if m.Key == "prefixItems" {
			moveToDescription(schema, "items") // items would otherwise apply to the leading items too
		}
	}
	if r.needsItems && hasType(schema, "array") && !schema.Get("items").Is(jsontree.Object) {
		schema.Set("items", jsontree.NewObject())
	}
}

// supportsKeyword reports whether a keyword with this value is sent as it is.
func (r *rules) supportsKeyword(schema *jsontree.Value, keyword string, value *jsontree.Value) bool {
	switch {
	case r.keywords != nil && !slices.Contains(r.keywords, keyword):
		return false
	case keyword == "format":
		return r.formats == nil || slices.Contains(r.formats, value.Str())
	case keyword == "pattern":
		return r.pattern == nil || r.pattern.allowsPattern(value.Str())
	case keyword == "minItems" && r.lowMinItems:
		n, _ := value.Int()
		return n <= 1
	case keyword == "enum" && r.openAPI:
		texts := value.Strings()
		return isString(schema) && len(texts) == len(value.List()) && !slices.Contains(texts, "")
	case keyword == "enum" && r.enumKinds != nil:
		return !slices.ContainsFunc(value.List(), func(v *jsontree.Value) bool { return !slices.Contains(r.enumKinds, v.Kind) })
	}
	return true
}

// structuralKeywords are those that providers accept only beside their own type.
var structuralKeywords = map[string][]string{
	"object": {"properties", "required", "additionalProperties"},
	"array":  {"items", "prefixItems"},
}

// splitTypes turns a list of types into a union.
func splitTypes(schema *jsontree.Value) {
	names := schema.Get("type").Strings()
	if names == nil {
		return
	}
	moveToDescription(schema, "anyOf")
	branches := jsontree.NewArray()
	for _, name := range names {
		branch := newTypeSchema(name)
		for _, keyword := range structuralKeywords[name] {
			branch.Set(keyword, schema.Get(keyword))
			schema.Set(keyword, nil)
		}
		branches.Items = append(branches.Items, branch)
	}
	schema.Set("type", nil).Set("anyOf", branches)
}

// rewriteStructure applies the structural changes. It runs after relaxKeywords.
func (r *rules) rewriteStructure(schema *jsontree.Value) {
	if ref := schema.Get("$ref"); r.bareRefs && ref != nil && len(schema.Members) > 1 {
		schema.Set("$ref", nil).Set("anyOf", jsontree.NewArray(jsontree.NewObject().Set("$ref", ref)))
	}
	if r.allRequired && hasType(schema, "object") {
		required := requiredSet(schema)
		for _, property := range schema.Get("properties").Pairs() {
			if !required[property.Key] {
				allowNull(property.Value)
			}
		}
		if schema.Get("properties") == nil {
			schema.Set("properties", jsontree.NewObject())
		}
		schema.Set("required", jsontree.NewStrings(propertyNames(schema)...))
	}
}

// allowNull makes a schema accept null too, in the shortest way that is safe.
func allowNull(schema *jsontree.Value) {
	name, branches := schema.Get("type").Str(), schema.Get("anyOf")
	switch {
	case branches != nil && name == "":
		if !slices.ContainsFunc(branches.Items, isNull) {
			branches.Items = append(branches.Items, newTypeSchema("null"))
		}
	case name != "" && branches == nil && schema.Get("enum") == nil:
		schema.Set("type", jsontree.NewStrings(name, "null"))
	case schema.Is(jsontree.Object):
		value, description := *schema, schema.Get("description")
		union := jsontree.NewArray(value.Set("description", nil), newTypeSchema("null"))
		*schema = *jsontree.NewObject().Set("anyOf", union).Set("description", description)
	}
}
