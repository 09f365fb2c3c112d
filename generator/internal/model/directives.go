package model

import (
	"go/types"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// checkTypeDirectives reports the directives on a type that cannot apply to it.
func (b *builder) checkTypeDirectives(obj *types.TypeName) {
	if !b.isInMainModule(obj) || isInvalid(obj.Type()) {
		return
	}
	ds := b.Comment(obj).Directives
	for _, d := range ds {
		if problem := b.findTypeDirectiveProblem(obj, d, ds); problem != "" {
			b.errorf(d.Pos, "//tool:%s cannot apply to %s, %s", d.Name, obj.Name(), problem)
		}
	}
}

func (b *builder) findTypeDirectiveProblem(obj *types.TypeName, d annotations.Directive, all annotations.Directives) string {
	t := obj.Type()
	reader, _, _ := b.args.findMarshaler(t)
	switch {
	case d.Name == annotations.Nolint || d.Name == annotations.Error:
		return ""
	case obj.IsAlias():
		return "which is an alias; put it on the type itself, or declare a type of your own"
	}
	switch d.Name {
	case annotations.Enum:
		switch {
		case getBasicInfo(t)&(types.IsString|types.IsInteger) == 0:
			return "which is not a string or an integer; remove it"
		case d.Argument != "" && getBasicInfo(t)&types.IsInteger == 0:
			return "whose values are strings already; remove the word names"
		case all.Has(annotations.Open):
			return "which is also //tool:open; keep one"
		case reader != Invalid:
			return `which has an unmarshal method; list the accepted values in //tool:schema {"type":"string","enum":[...]}`
		case b.listConstants(obj) == nil:
			return "which has no constants; declare constants of this type in its package"
		}
	case annotations.Open:
		if getBasicInfo(t)&types.IsString == 0 {
			return "which is not a string; remove it"
		}
	case annotations.Union:
		switch iface, ok := t.Underlying().(*types.Interface); {
		case !ok:
			return "which is not an interface; remove it"
		case iface.NumMethods() == 0:
			return "which has no methods; add a method such as is" + obj.Name() + "(), and implement it on each member"
		case t.(*types.Named).TypeParams().Len() == 0 && b.findImplementers(t) == nil:
			return "which no type of its package implements; declare its members in that package"
		}
	case annotations.Variant:
		if !b.isVariant(obj) {
			return "which is not a member of a union with a discriminator; implement an interface of this package that has //tool:union FIELD"
		}
	case annotations.Schema:
		if reader == Invalid {
			return "which has no UnmarshalJSON(data []byte) error; use jsonschema tags instead"
		} else if reader == Text && jsontree.MustParse(d.Argument).Get("type").Str() != "string" {
			return `which is decoded by UnmarshalText; set "type":"string" in the schema`
		}
	}
	return ""
}
