package emit

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/text/naming"
)

// tableName returns the name of the variable that lists a struct's keys.
func (g *generator) tableName(t *model.Type) string {
	function := g.decoders.declareFunction(t, t.Name)
	if g.decoders.vars[function] == "" {
		g.decoders.vars[function] = g.allocateName(naming.Unexport(strings.TrimPrefix(function, "decode")) + "Fields")
	}
	return g.decoders.vars[function]
}

func (g *generator) fieldTable(t *model.Type) jen.Code {
	rows := make([]jen.Code, len(t.Fields))
	for i, f := range t.Fields {
		row := []jen.Code{renderKeyValue("Name", jen.Lit(f.Name))}
		if fallback := f.DefaultJSON(); fallback != "" {
			row = append(row, renderKeyValue("Default", renderJSONLiteral(fallback)))
		}
		row = append(row, renderFlag("Required", f.Required),
			renderFlag("AllowsNull", !f.Required && f.AllowsNull()), renderFlag("AllowsEmptyString", !f.Required && f.Type.AllowsEmptyString() != model.No),
			renderFlag("Grouped", t.IsGrouped(f)))
		rows[i] = jen.Values(row...)
	}
	return jen.Var().Id(g.tableName(t)).Op("=").Qual(decodePath, "NewFieldSet").Call(jen.Index().Qual(decodePath, "Field").Add(renderLines(rows...)))
}

func (g *generator) readStruct(t *model.Type) []jen.Code {
	var cases []jen.Code
	for _, f := range t.Fields {
		cases = append(cases, jen.Case(jen.Lit(f.Name)).Block(g.readField(f)...))
	}
	keys := g.renderLocal("d").Dot("Object").Call(jen.Id(g.tableName(t)))
	code := []jen.Code{jen.For(g.renderLocal("key").Op(":=").Range().Add(keys)).Block(jen.Switch(g.renderLocal("key")).Block(cases...))}
	if cases == nil {
		code = []jen.Code{jen.For(jen.Range().Add(keys)).Block()}
	}
	for _, groups := range t.Groups {
		if groups.AtMostOne {
			code = append(code, g.renderLocal("d").Dot("AllowOneKey").Add(renderCall(renderStrings(slices.Concat(groups.Sets...))...)))
			continue
		}
		name := "RequireAnyGroup"
		if groups.ExactlyOne {
			name = "RequireOneGroup"
		}
		var sets []jen.Code
		for _, keys := range groups.Sets {
			sets = append(sets, jen.Index().String().Values(renderStrings(keys)...))
		}
		code = append(code, g.renderLocal("d").Dot(name).Call(sets...))
	}
	return code
}

func (g *generator) readField(f *model.Field) (code []jen.Code) {
	if f.Selector == nil {
		return []jen.Code{g.renderLocal("d").Dot("Tag").Call(renderString(f.Variant))}
	}
	for _, pointer := range f.EmbeddedPointers {
		code = append(code, jen.Qual(decodePath, "New").Call(jen.Id(locateField(g.getLocalName("v"), pointer).pointer)))
	}
	if f.Accessor != nil {
		return append(code, g.readThroughAccessor(f)...)
	}
	return append(code, g.decodeInto(f.Type, locateField(g.getLocalName("v"), f.Selector), f.Selector[len(f.Selector)-1])...)
}

// shapeNames names the runtime's constant for each shape of a union's member.
var shapeNames = map[string]string{
	"string": "KindString", "number": "KindNumber", "boolean": "KindBool", "array": "KindArray", "object": "KindObject",
}

func (g *generator) readUnion(t *model.Type) []jen.Code {
	var labels, cases []jen.Code
	if t.Discriminator != "" {
		for _, m := range t.Members {
			labels = append(labels, renderString(m.Variant))
			cases = append(cases, jen.Case(renderString(m.Variant)).Block(g.readMember(t, m)...))
		}
		variant := g.renderLocal("d").Dot("Variant").Add(renderCall(append([]jen.Code{jen.Lit(t.Discriminator)}, labels...)...))
		return []jen.Code{jen.Switch(variant).Block(cases...)}
	}
	for _, shape := range []string{"string", "number", "boolean", "array", "object"} {
		members := slices.DeleteFunc(slices.Clone(t.Members), func(m model.Member) bool { return m.JSONType() != shape })
		if len(members) > 0 {
			label := jen.Qual(decodePath, shapeNames[shape])
			labels, cases = append(labels, label), append(cases, jen.Case(label).Block(g.readOneOf(t, members)...))
		}
	}
	return []jen.Code{jen.Switch(g.renderLocal("d").Dot("Kind").Call(labels...)).Block(cases...)}
}

// readOneOf reads one of the members that share a shape. If there are several,
// they are structs that are distinguished by their keys.
func (g *generator) readOneOf(union *model.Type, members []model.Member) []jen.Code {
	if len(members) == 1 {
		return g.readMember(union, members[0])
	}
	var tables, cases []jen.Code
	for i, m := range members {
		tables = append(tables, jen.Id(g.tableName(m.Type)))
		cases = append(cases, jen.Case(jen.Lit(i)).Block(g.readMember(union, m)...))
	}
	return []jen.Code{jen.Switch(g.renderLocal("d").Dot("MatchVariant").Add(renderCall(tables...))).Block(cases...)}
}

func (g *generator) readMember(union *model.Type, m model.Member) []jen.Code {
	member := location{"&" + g.getLocalName("member"), g.getLocalName("member")}
	held := member.value
	if m.Pointer {
		held = member.pointer
	}
	return slices.Concat(
		[]jen.Code{jen.Var().Id(member.value).Add(g.typeOf(m.Type))},
		g.decodeInto(m.Type, member, union.Name),
		[]jen.Code{jen.Op("*").Add(g.renderLocal("v")).Op("=").Id(held)},
	)
}
