package schema

import (
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// buildFieldsSchema returns the schema of the parameter that //tool:fields adds.
func buildFieldsSchema(t *model.Tool) *jsontree.Value {
	return jsontree.NewObject().
		Set("type", jsontree.NewString("array")).
		Set("description", jsontree.NewString("The result's fields to return. List only those that you need; the default is all.")).
		Set("items", jsontree.NewObject().Set("type", jsontree.NewString("string")).Set("enum", jsontree.NewStrings(t.SelectableFields...)))
}
