package model

import (
	"slices"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// applyProjection makes the fields of t's result, or of its rows, selectable. The
// directive's argument, if any, names the result's field that holds the rows.
func (b *builder) applyProjection(t *Tool, d annotations.Directive, suffix string) {
	if t.Result == nil {
		b.errorf(d.Pos, "%s has no result, so //tool:fields has nothing to select; remove it", t.Name)
		return
	}
	row := cloneToRow(&t.Result, "Projection", suffix)
	if d.Argument != "" && row.Kind != Invalid {
		f := row.Field(d.Argument)
		if f == nil {
			b.errorf(d.Pos, "the result of %s has no field %s; use the JSON name of the field that holds the rows", t.Name, d.Argument)
			return
		}
		row = cloneToRow(&f.Type, "Row", suffix)
	}
	for _, f := range row.Fields {
		if !f.Hidden {
			f.Selectable, f.Required = true, false
			t.SelectableFields = append(t.SelectableFields, f.Name)
		}
	}
	switch {
	case row.Kind == Invalid:
	case row.Kind != Struct || t.SelectableFields == nil:
		b.errorf(d.Pos, "//tool:fields needs a struct with fields and no marshal method, or a list or map of them, but the rows of %s are %s; change the type, or remove the directive",
			t.Name, b.formatType(row.Go))
	case t.Args != nil && (t.Args.Inner().Field(toolspec.FieldsParameter) != nil || t.Args.Inner().Schema.Get("properties").Get(toolspec.FieldsParameter) != nil):
		b.errorf(d.Pos, "%s declares %s, which //tool:fields adds; rename the parameter, or remove the directive", t.Name, toolspec.FieldsParameter)
	}
}

// cloneToRow replaces *slot and the chain of its element types with copies, and
// returns the last. A nested use of the same types keeps all of its fields.
func cloneToRow(slot **Type, role, suffix string) *Type {
	var seen []*Type
	for {
		seen = append(seen, *slot)
		copied := (*slot).cloneForTool(role, suffix)
		*slot = copied
		if copied.Elem == nil || slices.Contains(seen, copied.Elem) {
			return copied
		}
		slot = &copied.Elem
	}
}
