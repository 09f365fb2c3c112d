package dialect

import "github.com/toolgen/toolgen/internal/jsontree"

// InlineReferences returns schema without $ref and $defs, for a consumer that drops $defs.
// A recursive type is cut off at a depth limit.
func InlineReferences(schema *jsontree.Value) *jsontree.Value {
	if !hasRefs(schema) {
		return schema
	}
	return inlineRefs(schema)
}
