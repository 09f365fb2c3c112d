package model

import (
	"go/types"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/load"
)

// addErrors reads the //tool:error directives of the package and then those of
// the user's packages that it imports, whose errors its handlers may return.
func (b *builder) addErrors() {
	for _, pkg := range append([]*load.Package{b.source}, b.MainModuleImports(b.source)...) {
		for _, name := range pkg.Errors {
			if obj := pkg.Info.Defs[name]; obj != nil {
				b.addError(obj, pkg)
			}
		}
	}
}

func (b *builder) addError(obj types.Object, pkg *load.Package) {
	d, _ := b.Comment(obj).Directives.Find(annotations.Error)
	var rule ErrorRule
	rule.Code, rule.Hint = d.CodeAndHint()
	t := obj.Type()
	switch _, isTypeName := obj.(*types.TypeName); {
	case isTypeName && isType[*types.Named](t) && types.Unalias(t).(*types.Named).TypeParams().Len() > 0:
		b.errorf(d.Pos, "//tool:error cannot apply to %s, which is generic; return a *tool.Error that wraps it", obj.Name())
		return
	case isTypeName:
		for _, errorForm := range []types.Type{t, types.NewPointer(t)} {
			if hasMethod(errorForm, "Error", errorMethod) {
				rule.Types = append(rule.Types, errorForm)
			}
		}
	case obj.Name() != "_" && (isInvalid(t) || hasMethod(t, "Error", errorMethod)): // package errors is not parsed, so the result of errors.New has no type
		rule.Value = obj
	}
	switch reason := b.explainInaccessibleObject(obj); {
	case rule.Value == nil && rule.Types == nil:
		b.errorf(d.Pos, "//tool:error cannot apply to %s, which is not an error; put it on an error variable or type", obj.Name())
	case reason == "":
		b.markReferenced(obj)
		b.recordDeprecated(obj)
		b.pkg.Errors = append(b.pkg.Errors, rule)
	case len(pkg.Handlers) == 0 && len(b.pkg.Tools) > 0:
		b.diags.Warnf(b.Position(d.Pos), "the tools of package %s cannot match %s, as %s, and will report it as internal", b.source.Name, obj.Name(), reason)
	}
}
