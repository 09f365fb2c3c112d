package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

func (g *generator) renderEnumConstant(v model.EnumValue) jen.Code {
	if v.Const != nil {
		return g.renderObject(v.Const)
	}
	return renderConstant(v.Number)
}

// readEnumName returns the statement that reads an integer enum from one of its names.
func (g *generator) readEnumName(t *model.Type, into location) jen.Code {
	args := []jen.Code{g.renderLocal("d")}
	var cases []jen.Code
	for _, v := range t.Values {
		args = append(args, renderConstant(v.Value))
		cases = append(cases, jen.Case(renderConstant(v.Value)).Block(jen.Id(into.value).Op("=").Add(g.renderEnumConstant(v))))
	}
	return jen.Switch(jen.Qual(decodePath, "EnumName").Add(renderCall(args...))).Block(cases...)
}

// writeEnumName returns the statement that writes an integer enum as its name or, if it has none, its number.
func (g *generator) writeEnumName(t *model.Type, e jen.Code, from location) jen.Code {
	var cases []jen.Code
	for _, v := range t.Values {
		cases = append(cases, jen.Case(g.renderEnumConstant(v)).Block(jen.Add(e).Dot("Raw").Call(renderJSONLiteral(v.Value.String()))))
	}
	cases = append(cases, jen.Default().Block(jen.Qual(encodePath, "Int").Call(e, jen.Id(from.pointer))))
	return jen.Switch(jen.Id(from.value)).Block(cases...)
}
