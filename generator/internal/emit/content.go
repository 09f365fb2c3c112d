package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// collectContentFields returns the statements that pass the content of a struct to the encoder.
func (g *generator) collectContentFields(t *model.Type) (code []jen.Code) {
	for _, f := range t.ContentFields {
		collect := jen.Qual(encodePath, "ContentField").Call(g.renderLocal("e"), jen.Id(locateField(g.getLocalName("v"), f.Selector).value))
		var omitWhen [][]model.ZeroCheck
		for _, pointer := range f.EmbeddedPointers {
			omitWhen = append(omitWhen, []model.ZeroCheck{{Selector: pointer, Zero: model.IsNil}})
		}
		if omitWhen != nil {
			collect = jen.If(g.renderIncludeCondition(omitWhen)).Block(collect)
		}
		code = append(code, collect)
	}
	return code
}

// containsContent reports whether the result type t, which may be nil, has content at any depth.
func containsContent(t *model.Type, visited map[*model.Type]bool) bool {
	if t == nil || visited[t] {
		return false
	}
	visited[t] = true
	return t.Kind == model.Content || len(t.ContentFields) > 0 || containsContent(t.Elem, visited) ||
		slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return containsContent(f.Type, visited) }) ||
		slices.ContainsFunc(t.Members, func(m model.Member) bool { return containsContent(m.Type, visited) })
}
