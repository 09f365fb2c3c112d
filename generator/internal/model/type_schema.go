package model

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// findTypeSchema returns the //tool:schema that a //tool:type directive gives obj.
func (b *builder) findTypeSchema(obj *types.TypeName) (annotations.Directive, bool) {
	for _, s := range b.source.TypeSchemas {
		if s.Matches(obj) {
			return annotations.Directive{Name: annotations.Schema, Argument: s.Schema, Pos: s.Pos}, true
		}
	}
	return annotations.Directive{}, false
}

// listMatchedTypes returns the declarations of g's types that s names.
func (g *graph) listMatchedTypes(s load.TypeSchema) (matched []*types.TypeName) {
	for obj := range g.typeSchemaUses {
		if s.Matches(obj) {
			matched = append(matched, obj)
		}
	}
	return matched
}

// checkTypeSchemas reports the //tool:type directives that would have no effect.
func (b *builder) checkTypeSchemas() {
	for _, s := range b.source.TypeSchemas {
		inArguments := b.args.listMatchedTypes(s)
		switch {
		case len(inArguments) > 1:
			b.errorf(s.Pos, "//tool:type %s matches types of several packages; write the import path in place of the package name", s.Reference)
		case len(inArguments) == 1:
			if problem := b.findTypeSchemaProblem(s, inArguments[0]); problem != "" {
				b.errorf(s.Pos, "//tool:type cannot apply to %s, %s", s.Reference, problem)
			}
		case b.results.listMatchedTypes(s) != nil:
			b.diags.Warnf(b.Position(s.Pos), "//tool:type describes arguments, and only results use %s; remove it", s.Reference)
		default:
			b.errorf(s.Pos, "//tool:type %s matches no type that the tools of this package use; write the type's package name or import path and its name, or remove it", s.Reference)
		}
	}
}

func (b *builder) findTypeSchemaProblem(s load.TypeSchema, obj *types.TypeName) string {
	first, _ := b.findTypeSchema(obj)
	switch {
	case !jsontree.MustParse(first.Argument).Equal(jsontree.MustParse(s.Schema)):
		return "which an earlier //tool:type gives another schema; keep one"
	case b.Comment(obj).Directives.Has(annotations.Schema) && b.canEdit(obj):
		return "which has its own //tool:schema; keep one"
	case isProtoMessage(obj.Type()) || isProtoEnum(obj.Type()) || b.args.resolveWellKnown(&Type{Go: obj.Type()}):
		return "which has a fixed JSON form; constrain its uses with //tool:param or jsonschema tags"
	}
	return b.findTypeDirectiveProblem(obj, first, nil)
}

// addTypeSchema returns the directives of obj, with the //tool:schema of a //tool:type first.
func (g *graph) addTypeSchema(obj *types.TypeName, own annotations.Directives) annotations.Directives {
	d, ok := g.findTypeSchema(obj)
	if !ok {
		return own
	}
	g.typeSchemaUses[obj] = true
	return slices.Insert(slices.Clone(own), 0, d)
}
