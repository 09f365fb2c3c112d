package emit

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

const encodeNote = `// These functions write results as encoding/json would, except that a nil
// slice or map is empty and a time.Duration is text.
`

// declareEncoder declares the function that writes t.
func (g *generator) declareEncoder(name string, t *model.Type) jen.Code {
	var body []jen.Code
	switch t.Kind {
	case model.Struct:
		body = g.writeStruct(t)
	case model.Union:
		body = g.writeUnion(t)
	default:
		body = []jen.Code{g.writeInPlace(t, g.renderLocal("e"), locatePointee(g.getLocalName("v")))}
	}
	return jen.Func().Id(name).Params(g.renderLocal("e").Op("*").Qual(encodePath, "Encoder"), g.renderLocal("v").Op("*").Add(g.typeOf(t))).Block(body...)
}

// resolveEncoder returns a function that writes t. Types without a name share one if
// they are the same to Go.
func (g *generator) resolveEncoder(t *model.Type) jen.Code {
	switch {
	case t.Name != "":
		return jen.Id(g.encoders.declareFunction(t, t.Name))
	case t.Elem == nil && t.Codec != model.EnumName:
		return jen.Qual(encodePath, kindName(t))
	}
	stem := buildEncoderStem(t)
	for _, other := range g.unnamed[stem] {
		if types.Identical(other.Go, t.Go) {
			return jen.Id(g.encoders.declareFunction(other, stem))
		}
	}
	g.unnamed[stem] = append(g.unnamed[stem], t)
	return jen.Id(g.encoders.declareFunction(t, stem))
}

// buildEncoderStem names a type after its parts: "InvoicePointerList".
func buildEncoderStem(t *model.Type) string {
	switch {
	case t.Name != "":
		return t.Name
	case t.Elem == nil:
		return kindName(t)
	}
	return buildEncoderStem(t.Elem) + kindName(t)
}

// writeValue returns the call that writes a location to the encoder e.
func (g *generator) writeValue(t *model.Type, e jen.Code, from location) jen.Code {
	if t.Name != "" {
		return jen.Id(g.encoders.declareFunction(t, t.Name)).Call(e, jen.Id(from.pointer))
	}
	return g.writeInPlace(t, e, from)
}

func (g *generator) writeInPlace(t *model.Type, e jen.Code, from location) jen.Code {
	if write := g.writeProto(t, e, from); write != nil {
		return write
	}
	name, args := kindName(t), []jen.Code{e, jen.Id(from.pointer)}
	switch {
	case t.Kind == model.SQLNull:
		return g.writeSQLNull(t, e, from)
	case t.Codec == model.EnumName:
		return g.writeEnumName(t, e, from)
	case t.Kind == model.Map && t.Key.Codec == model.EnumName:
		name, args = "EnumNameMap", append(args, g.resolveEncoder(t.Key))
	case t.Kind == model.Array:
		args[1] = from.renderOperand().Index(jen.Op(":"))
	case t.Kind == model.Map && t.Key.Kind != model.String:
		name = kindName(t.Key) + name
	}
	if t.Elem != nil {
		args = append(args, g.resolveEncoder(t.Elem))
	}
	return jen.Qual(encodePath, name).Call(args...)
}

func (g *generator) writeStruct(t *model.Type) []jen.Code {
	code := []jen.Code{g.renderLocal("object").Op(":=").Add(g.renderLocal("e")).Dot("Open").Call()}
	code = append(code, g.collectContentFields(t)...)
	for _, f := range t.Fields {
		quoted := jsonscan.Quote(f.Name)
		key := g.renderLocal("e").Dot("Field").Call(jen.Lit(quoted[1 : len(quoted)-1]))
		if f.Variant != "" {
			code = append(code, g.renderIfSelected(f, key.Dot("Raw").Call(renderJSONLiteral(jsonscan.Quote(f.Variant)))))
			continue
		}
		write := g.writeValue(f.Type, key, locateField(g.getLocalName("v"), f.Selector))
		if f.Accessor != nil {
			write = g.writeThroughAccessor(f, key)
		}
		if len(f.OmitWhen) > 0 {
			write = jen.If(g.renderIncludeCondition(f.OmitWhen)).Block(write)
		}
		code = append(code, g.renderIfSelected(f, write))
	}
	code = append(code, g.writeExtensions(t)...)
	return append(code, g.renderLocal("e").Dot("Close").Call(g.renderLocal("object")))
}

// renderIncludeCondition returns the condition under which a field is not omitted.
func (g *generator) renderIncludeCondition(reasons [][]model.ZeroCheck) jen.Code {
	all := jen.Null()
	for i, checks := range reasons {
		some := jen.Null()
		for j, check := range checks {
			if j > 0 {
				some.Op("||")
			}
			some.Add(g.renderNonZero(check))
		}
		if len(checks) > 1 && len(reasons) > 1 {
			some = jen.Parens(some)
		}
		if i > 0 {
			all.Op("&&")
		}
		all.Add(some)
	}
	return all
}

func (g *generator) renderNonZero(check model.ZeroCheck) jen.Code {
	return g.renderNonZeroAt(locateField(g.getLocalName("v"), check.Selector), check.Zero)
}

func (g *generator) renderNonZeroAt(at location, zero model.Zero) jen.Code {
	switch value := jen.Id(at.value); zero {
	case model.IsPositiveZero:
		return jen.Op("!").Qual(encodePath, "IsPositiveZero").Call(value)
	case model.IsNil:
		return value.Op("!=").Nil()
	case model.IsEmpty:
		return jen.Len(value).Op(">").Lit(0)
	case model.IsFalse:
		return value
	case model.IsZeroNumber:
		return value.Op("!=").Lit(0)
	case model.IsEmptyString:
		return value.Op("!=").Lit("")
	case model.IsZeroByMethod:
		return jen.Op("!").Add(value).Dot("IsZero").Call()
	}
	return jen.Op("!").Qual(encodePath, "IsZero").Call(jen.Id(at.pointer))
}

func (g *generator) writeUnion(t *model.Type) []jen.Code {
	member := location{"&" + g.getLocalName("member"), g.getLocalName("member")}
	var cases []jen.Code
	for _, m := range t.Members {
		if !m.Pointer {
			cases = append(cases, jen.Case(g.typeOf(m.Type)).Block(g.writeValue(m.Type, g.renderLocal("e"), member)))
		}
		cases = append(cases, jen.Case(jen.Op("*").Add(g.typeOf(m.Type))).Block(
			jen.Qual(encodePath, "Pointer").Call(g.renderLocal("e"), jen.Id(member.pointer), g.resolveEncoder(m.Type))))
	}
	cases = append(cases, jen.Default().Block(jen.Qual(encodePath, "NoMember").Call(g.renderLocal("e"), jen.Id(member.value))))
	dynamic := jen.Parens(jen.Op("*").Add(g.renderLocal("v"))).Assert(jen.Type())
	return []jen.Code{jen.Switch(jen.Id(member.value).Op(":=").Add(dynamic)).Block(cases...)}
}
