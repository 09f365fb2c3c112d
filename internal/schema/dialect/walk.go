package dialect

import (
	"iter"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// isConverted selects the subschemas that conversion rewrites and checks. Any
// other keyword, such as not or propertyNames, is sent or moved to the
// description as a whole, and a boolean items or additionalProperties is a flag.
func isConverted(child subschema.Child) bool {
	switch child.Keyword {
	case "properties", "$defs", "anyOf", "oneOf", "allOf", "prefixItems":
		return true
	case "items", "additionalProperties":
		return child.Layout == subschema.Single && child.Schema.Is(jsontree.Object)
	}
	return false
}

// walkSchemas is [subschema.Walk] restricted by [isConverted].
func walkSchemas(root *jsontree.Value) iter.Seq2[string, *jsontree.Value] {
	return subschema.WalkFunc(root, isConverted)
}

// listAlternatives returns the leaf schemas reachable from schema through references and
// unions.
func listAlternatives(root, schema *jsontree.Value) []*jsontree.Value {
	var plain []*jsontree.Value
	seen := map[*jsontree.Value]bool{nil: true}
	var visit func(*jsontree.Value)
	visit = func(schema *jsontree.Value) {
		if seen[schema] {
			return
		}
		seen[schema] = true
		branches := slices.Concat(schema.Get("anyOf").List(), schema.Get("oneOf").List())
		if len(branches) == 0 && schema.Get("$ref") == nil {
			plain = append(plain, schema)
		}
		visit(subschema.ResolveRef(root, schema))
		for _, branch := range branches {
			visit(branch)
		}
	}
	visit(schema)
	return plain
}

func hasType(schema *jsontree.Value, name string) bool {
	types := schema.Get("type")
	return types.Str() == name || slices.Contains(types.Strings(), name)
}

func isNull(schema *jsontree.Value) bool { return hasType(schema, "null") }

func admitsNull(root, schema *jsontree.Value) bool {
	return slices.ContainsFunc(listAlternatives(root, schema), func(s *jsontree.Value) bool {
		return isNull(s) || slices.ContainsFunc(s.Get("enum").List(), func(v *jsontree.Value) bool { return v.Is(jsontree.Null) })
	})
}

func newTypeSchema(name string) *jsontree.Value {
	return jsontree.NewObject().Set("type", jsontree.NewString(name))
}

func propertyNames(schema *jsontree.Value) []string {
	var names []string
	for _, property := range schema.Get("properties").Pairs() {
		names = append(names, property.Key)
	}
	return names
}

func requiredSet(schema *jsontree.Value) map[string]bool {
	set := map[string]bool{}
	for _, name := range schema.Get("required").Strings() {
		set[name] = true
	}
	return set
}

func removeRequired(schema *jsontree.Value, name string) {
	if required := schema.Get("required"); required != nil {
		required.Items = slices.DeleteFunc(required.Items, func(v *jsontree.Value) bool { return v.Str() == name })
		if len(required.Items) == 0 {
			schema.Set("required", nil)
		}
	}
}

// overlaySchema replaces schema with base, keeping every member of schema except keyword.
func overlaySchema(schema, base *jsontree.Value, keyword string) {
	for _, m := range schema.Members {
		if m.Key != keyword {
			base.Set(m.Key, m.Value)
		}
	}
	*schema = *base
}
