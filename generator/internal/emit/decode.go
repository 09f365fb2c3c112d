package emit

import (
	"slices"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/text/naming"
)

const decodeNote = `// These functions decode and validate arguments in one pass. The Decoder records
// each problem and continues, so that one envelope reports all of them.
`

// kindNames maps each kind to the name of its decode and encode functions.
var kindNames = map[model.Kind]string{
	model.String: "String", model.Bool: "Bool", model.Int: "Int", model.Float: "Float", model.Number: "Number",
	model.Bytes: "Bytes", model.Time: "Time", model.Duration: "Duration", model.Any: "Any", model.JSON: "JSON", model.Text: "Text",
	model.Quoted: "Quoted", model.Pointer: "Pointer", model.Nullable: "Nullable", model.List: "List", model.Array: "Array", model.Map: "Map",
	model.Content: "Content", model.SQLNull: "SQLNull",
}

func kindName(t *model.Type) string {
	// A float with constraints must be finite, as NaN would satisfy every bound.
	if t.Codec != "" && (t.Kind != model.Float || t.Rules == nil && t.Values == nil) {
		return string(t.Codec)
	}
	if t.Kind == model.Float && t.Bits() == 32 {
		return "Float32"
	}
	return kindNames[t.Kind]
}

// declareDecoder declares the function that reads t.
func (g *generator) declareDecoder(name string, t *model.Type) jen.Code {
	decl := jen.Null()
	if t.Kind == model.Struct {
		decl.Add(g.fieldTable(t)).Line().Line()
	}
	return decl.Func().Id(name).Add(g.renderDecoderBody(t, t.Name))
}

// renderDecoderBody returns the parameters and body of a function that reads t. stem
// is the base name of any declarations that it adds.
func (g *generator) renderDecoderBody(t *model.Type, stem string) *jen.Statement {
	return jen.Params(g.renderLocal("d").Op("*").Qual(decodePath, "Decoder"), g.renderLocal("v").Op("*").Add(g.typeOf(t))).
		Block(g.readInPlace(t, locatePointee(g.getLocalName("v")), stem)...)
}

// resolveDecoder returns a function that reads t: a runtime function, a declared
// function or, if t has field-specific constraints, a function literal.
func (g *generator) resolveDecoder(t *model.Type, stem string) jen.Code {
	switch {
	case t.Name != "":
		return jen.Id(g.decoders.declareFunction(t, t.Name))
	case t.Elem == nil && t.Values == nil && t.Rules == nil && t.Schema == nil && t.Validate == nil && !hasConditions(t):
		return jen.Qual(decodePath, kindName(t))
	}
	return jen.Func().Add(g.renderDecoderBody(t, stem))
}

// decodeInto returns the statements that decode t into a location.
func (g *generator) decodeInto(t *model.Type, into location, stem string) []jen.Code {
	if t.Name != "" {
		return []jen.Code{jen.Id(g.decoders.declareFunction(t, t.Name)).Call(g.renderLocal("d"), jen.Id(into.pointer))}
	}
	return g.readInPlace(t, into, stem)
}

func (g *generator) readInPlace(t *model.Type, into location, stem string) []jen.Code {
	code := g.readAndCheck(t, into, stem)
	if t.Schema != nil {
		schema := g.decoders.declareVariable(stem, "Schema", "JSON", t.Schema.String(), renderJSONLiteral(t.Schema.String()))
		code = []jen.Code{g.renderLocal("d").Dot("ReadValidated").Call(schema, jen.Func().Params().Block(code...))}
	}
	if t.Validate != nil || needsErrorMark(t) {
		code = slices.Insert(code, 0, jen.Code(g.renderLocal("mark").Op(":=").Add(g.renderLocal("d")).Dot("ErrorCount").Call()))
	}
	if t.Validate == nil {
		return code
	}
	validate := g.callValidate(t.Validate, into)
	for _, pointer := range slices.Backward(t.Validate.EmbeddedPointers) {
		validate = jen.If(jen.Id(locateField(into.pointer, pointer).value).Op("!=").Nil()).Block(validate)
	}
	return append(code, validate)
}

// readValue returns the statements that consume a value, before any check.
func (g *generator) readValue(t *model.Type, into location, stem string) []jen.Code {
	if code := g.readProto(t, into, stem); code != nil {
		return code
	}
	name, args := kindName(t), []jen.Code{g.renderLocal("d"), jen.Id(into.pointer)}
	switch t.Kind {
	case model.Struct:
		return append(g.bindFields(t), g.readStruct(t)...)
	case model.Union:
		return g.readUnion(t)
	case model.SQLNull:
		return []jen.Code{g.readSQLNull(t, into, stem)}
	case model.Optional:
		return []jen.Code{jen.If(jen.Op("!").Add(g.renderLocal("d")).Dot("Null").Call()).Block(g.decodeInto(t.Elem, into, stem)...)}
	case model.Pointer:
		if flat := g.readScalarPointer(t, into, stem); flat != nil {
			return flat
		}
	case model.String:
		if t.Codec == model.EnumName {
			return []jen.Code{g.readEnumName(t, into)}
		}
		if t.Values != nil {
			name, args = "Enum", append(args, g.enumValues(t)...)
		}
	case model.Array:
		args[1] = into.renderOperand().Index(jen.Op(":"))
	case model.Map:
		if key := t.Key; key.Kind == model.Int || key.Kind == model.Bool {
			name, args = "KeyedMap", append(args, g.resolveDecoder(&model.Type{Kind: model.Quoted, Go: key.Go, Inaccessible: key.Inaccessible, Elem: key}, stem))
		} else if key.Kind == model.Text || key.Values != nil || key.Rules != nil || key.Validate != nil || hasConditions(key) {
			name, args = "KeyedMap", append(args, g.resolveDecoder(key, stem))
		}
	}
	if t.Elem != nil {
		args = append(args, g.resolveDecoder(t.Elem, stem))
	}
	read := jen.Qual(decodePath, name).Add(renderCall(args...))
	if i := slices.IndexFunc(t.Rules, isSizeLimit); i >= 0 && (t.Kind == model.List || t.Kind == model.Map) {
		return []jen.Code{g.renderLocal("d").Dot("LimitNext").Call(renderConstant(t.Rules[i].Value)), read}
	}
	return []jen.Code{read}
}

func isSizeLimit(rule model.Rule) bool {
	return rule.Keyword == "maxLength" || rule.Keyword == "maxItems" || rule.Keyword == "maxProperties"
}

// orderRules moves the rules whose cost grows with the value after the size
// limits, as they are skipped for a value that exceeds one.
func orderRules(rules []model.Rule) []model.Rule {
	var cheap, costly []model.Rule
	for _, rule := range rules {
		if rule.Keyword == "pattern" || rule.Keyword == "format" || rule.Keyword == "uniqueItems" {
			costly = append(costly, rule)
		} else {
			cheap = append(cheap, rule)
		}
	}
	return append(cheap, costly...)
}

// readScalarPointer reads a constrained scalar through its pointer with no function
// literal, or returns nil. The pointer is set even if the value is rejected,
// which matters only where a rejected "" counts as absent.
func (g *generator) readScalarPointer(t *model.Type, into location, stem string) []jen.Code {
	elem := t.Elem
	if elem.Name != "" || elem.Elem != nil || elem.Codec == model.EnumName || elem.Validate != nil || elem.Schema != nil || hasConditions(elem) ||
		elem.Values == nil && elem.Rules == nil || elem.AllowsEmptyString() == model.Maybe {
		return nil
	}
	target := location{g.importName(decodePath, "decode") + ".New(" + into.pointer + ")", "*" + into.value}
	return g.readInPlace(elem, target, stem)
}

func (g *generator) enumValues(t *model.Type) (values []jen.Code) {
	for _, v := range t.Values {
		if v.Const != nil {
			values = append(values, g.renderObject(v.Const))
		} else {
			values = append(values, renderConstant(v.Value))
		}
	}
	return values
}

// renderChecks returns the statements that validate the decoded value against t's constraints.
func (g *generator) renderChecks(t *model.Type, at location, stem string) (code []jen.Code) {
	if t.Codec == model.ProtoDuration {
		at = at.locateMember("AsDuration()")
	}
	onValue := func(name string, args ...jen.Code) {
		code = append(code, jen.Qual(decodePath, name).Add(renderCall(append([]jen.Code{g.renderLocal("d"), jen.Id(at.value)}, args...)...)))
	}
	onText := func(name string, args ...jen.Code) { code = append(code, g.renderLocal("d").Dot(name).Call(args...)) }
	switch {
	case t.Kind == model.Bool && len(t.Values) == 1:
		onValue("Const", g.enumValues(t)...)
	case t.Values != nil && (t.Kind == model.Int || t.Kind == model.Float):
		onValue("OneOf", g.enumValues(t)...)
	}
	for _, rule := range orderRules(t.Rules) {
		if t.Codec == model.Decimal && rule.IsNumeric() {
			onText("DecimalBound", jen.Lit(rule.Keyword), jen.Lit(rule.Value.Text))
			continue
		}
		switch name := naming.Capitalize(rule.Keyword); rule.Keyword {
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
			if d, err := time.ParseDuration(rule.Value.Str()); err == nil {
				onValue(name, renderDuration(d))
			} else {
				onValue(name, renderConstant(rule.Value))
			}
		case "multipleOf":
			onValue(name, jen.Lit(rule.Value.Text))
		case "pattern":
			onText("Match", g.decoders.declareVariable(stem, "Pattern", "Expr", rule.Value.Text, renderString(rule.Value.Text)))
		case "uniqueItems":
			onText(name)
		default:
			onText(name, renderConstant(rule.Value))
		}
	}
	return code
}
