package emit

import (
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// readAndCheck returns the statements that read t and enforce its constraints.
func (g *generator) readAndCheck(t *model.Type, into location, stem string) []jen.Code {
	read, checks := g.readValue(t, into, stem), g.renderChecks(t, into, stem)
	var conditions []jen.Code
	for _, check := range t.Checks {
		condition, message := g.renderExpr(check.Condition, into, stem), renderString("must "+check.Text)
		if check.Key != "" {
			conditions = append(conditions, g.renderLocal("d").Dot("RequireField").Call(jen.Lit(check.Key), condition, message))
		} else {
			conditions = append(conditions, g.renderLocal("d").Dot("Require").Call(condition, message))
		}
	}
	if hint := t.FindFormatHint(); hint != "" {
		conditions = append(conditions, g.renderLocal("d").Dot("PreferFormat").Call(jen.Lit(hint)))
	}
	if needsErrorMark(t) {
		conditions = []jen.Code{jen.If(g.renderLocal("d").Dot("IsValidSince").Call(g.renderLocal("mark"))).Block(conditions...)}
	}
	checks = append(checks, conditions...)
	switch {
	case t.SkipWhen == nil:
		return slices.Concat(read, checks)
	case t.Kind == model.String && t.Codec == "": // an enum is checked as it is read
		return []jen.Code{jen.If(jen.Op("!").Add(g.renderLocal("d")).Dot("SkipEmptyString").Call()).Block(slices.Concat(read, checks)...)}
	}
	return append(read, jen.If(jen.Op("!").Add(g.renderLocal("d")).Dot("SkipZero").Call(g.renderExpr(*t.SkipWhen, into, stem))).Block(checks...))
}

// needsErrorMark reports whether t's Checks read its fields or elements, which must be valid first.
func needsErrorMark(t *model.Type) bool {
	return t.Checks != nil && (t.Kind == model.Struct || t.Elem != nil)
}

// hasConditions reports whether t has Checks or skips its constraints for a zero value.
func hasConditions(t *model.Type) bool { return t.Checks != nil || t.SkipWhen != nil }

// renderExpr renders an expression on the value at a location.
func (g *generator) renderExpr(e model.Expr, at location, stem string) *jen.Statement {
	var args []jen.Code
	for _, arg := range e.Args {
		code := g.renderExpr(arg, at, stem)
		if e.Kind == model.BinaryExpr && arg.Kind == model.BinaryExpr && arg.Name == "||" {
			code = jen.Parens(code)
		}
		args = append(args, code)
	}
	switch e.Kind {
	case model.ValueExpr:
		if e.Selector == nil {
			return jen.Id(at.value)
		}
		return at.renderOperand().Add(renderSelector(e.Selector))
	case model.ConstantExpr:
		if e.Constant.Is(jsontree.Null) {
			return jen.Nil()
		}
		return jen.Add(renderConstant(e.Constant))
	case model.CallExpr:
		if e.Package == "" {
			g.needPredeclared(strings.TrimPrefix(e.Name, "[]"))
			return jen.Id(e.Name).Call(args...)
		}
		g.importName(e.Package, path.Base(e.Package))
		return jen.Qual(e.Package, e.Name).Call(args...)
	case model.MethodExpr:
		return at.renderOperand().Dot(e.Name).Call()
	case model.MatchExpr:
		return g.renderLocal("d").Dot("IsMatch").Call(g.decoders.declareVariable(stem, "Pattern", "Expr", e.Name, renderString(e.Name)), args[0])
	case model.UnaryExpr:
		return jen.Op(e.Name).Add(args[0])
	case model.KeyExpr:
		return jen.Func().Params(g.renderLocal("member").Add(g.typeOf(e.Func[0]))).Add(g.typeOf(e.Func[1])).
			Block(jen.Return(g.renderLocal("member").Add(renderSelector(e.Selector))))
	}
	if args == nil {
		return jen.Lit(e.Name == "&&")
	}
	code := jen.Add(args[0])
	for _, arg := range args[1:] {
		code.Op(e.Name).Add(arg)
	}
	return code
}

func renderSelector(selector model.Selector) *jen.Statement {
	return jen.Dot(strings.Join(selector, "."))
}
