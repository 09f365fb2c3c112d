package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// resolveResultEncoder returns the function that writes the result of t.
func (g *generator) resolveResultEncoder(t *model.Tool) jen.Code {
	encoder := g.resolveEncoder(t.Result)
	if t.OmittedKeys == nil {
		return encoder
	}
	name := g.allocateName("encode" + g.stems[t] + "Filtered")
	args := append([]jen.Code{g.renderLocal("e"), g.renderLocal("v"), encoder}, renderStrings(t.OmittedKeys)...)
	g.encoders.decls[name] = jen.Func().Id(name).
		Params(g.renderLocal("e").Op("*").Qual(encodePath, "Encoder"), g.renderLocal("v").Op("*").Add(g.typeOf(t.Result))).
		Block(jen.Qual(encodePath, "OmitKeys").Call(args...))
	return jen.Id(name)
}

// renderIfSelected makes write conditional on the fields parameter, if that can select f.
func (g *generator) renderIfSelected(f *model.Field, write jen.Code) jen.Code {
	if !f.Selectable {
		return write
	}
	return jen.If(g.renderLocal("e").Dot("IsSelected").Call(jen.Lit(f.Name))).Block(write)
}
