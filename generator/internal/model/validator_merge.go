package model

import (
	"errors"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/validate"
)

// A translation is a validator rule as a Check and, where they mean the same, as keywords.
type translation struct {
	Check
	rules  []Rule
	values []*jsontree.Value // of the enum keyword
}

var errUnsatisfiable = errors.New("no value satisfies it")

// addConstraints returns t with the rules that apply to the value itself, and
// whether its zero value passes them.
func (p *validatorPass) addConstraints(t *Type, rules validatorRules, context valueContext) (_ *Type, zeroPasses bool) {
	value, derived := operand{goType: t.Go}, t.cloneUnnamed()
	derived.Checks = slices.Clip(t.Checks)
	var required, constrained, omitted bool
	var skipWhen *Expr
	zeroPasses = true
	for _, r := range rules {
		switch {
		case isFieldRule(r):
		case isOmitRule(r):
			if test, ok := buildOmitTest(value, r.Name, context.viaPointer); ok && zeroPasses && !omitted {
				omitted = true
				if !value.isNillable() || r.Name == "omitzero" && value.isCollection() { // a decoded slice or map is never nil
					skipWhen = &test
				}
			}
		case r.Name == "required":
			// By default the validator ignores required on a struct. Its key must still be sent.
			zeroPasses = zeroPasses && (omitted || context.viaPointer)
			required = !omitted && (!context.viaPointer || types.IsInterface(t.Go))
		default:
			translated, err := p.translateRule(t, r)
			if err == nil && t.Codec == EnumName && (translated.values != nil || translated.rules != nil) {
				err = derived.filterEnumNames(translated, skipWhen != nil)
			} else if err == nil {
				err = derived.addTranslation(translated, context.converted)
			}
			if err != nil {
				p.reportUntranslated(context.field, r.Text, err)
				continue
			}
			constrained = true
			zeroPasses = zeroPasses && (omitted || translated.Condition.trueForZero)
			if skipWhen == nil && !translated.Condition.trueForZero {
				derived.SkipWhen = nil // another tag's omit rule does not cover this one
			}
		}
	}
	if required && t.Codec == EnumName {
		derived.Values, constrained = slices.DeleteFunc(slices.Clone(derived.Values), EnumValue.hasZeroNumber), true
	} else if required && (context.converted || derived.SkipWhen != nil || derived.acceptsZero()) {
		if translated, needed := translateRequired(derived); needed {
			if err := derived.addTranslation(translated, context.converted); err != nil {
				p.reportUntranslated(context.field, "required", err)
			}
			constrained, derived.SkipWhen = true, nil
		}
	}
	if !constrained {
		return t, zeroPasses
	}
	// An omit rule skips the constants of an enum type, but not the constraints of another tag.
	if skipWhen != nil && !derived.acceptsZero() && (t.Name != "" || t.SkipWhen != nil || t.acceptsZero()) {
		derived.SkipWhen = skipWhen
	}
	return derived, zeroPasses
}

// buildOmitTest returns the condition under which an omit rule skips the rules
// that follow it. It reports false if the rule skips none.
func buildOmitTest(value operand, name string, viaPointer bool) (Expr, bool) {
	switch {
	case name == "omitzero" && value.isNillable() && value.isCollection():
		return newComparison(newCall("", "len", value.Expr), token.EQL, newConstant(jsontree.NewInt(0)), 0), true
	case !value.isNillable() && (name == "omitnil" || name == "omitempty" && viaPointer):
		return Expr{}, false
	}
	test, comparable := value.buildZeroTest()
	return test, comparable || isType[*types.Struct](value.goType.Underlying())
}

// translateRequired returns the constraint that excludes t's zero value. It
// reports false if no value that is sent fails required.
func translateRequired(t *Type) (_ translation, needed bool) {
	value := operand{goType: t.Go}
	test, comparable := value.buildZeroTest()
	if !comparable || slices.Contains([]Kind{List, Map, Bytes, Union}, t.Kind) || isRawJSON(t.Go) && value.isNillable() ||
		isType[*types.Struct](t.Go.Underlying()) && !value.isTime() {
		return translation{}, false
	}
	translated := translation{Check: Check{Condition: negateCondition(test), Text: "not be the zero value"}}
	minimum := t.RuleSchema().Get("minimum")
	nonNegative := value.hasInfo(types.IsUnsigned) || minimum != nil && Magnitude(minimum).Decimal().Sign() == 0
	switch {
	case value.isNillable():
		translated.Text = "not be null"
	case value.hasInfo(types.IsString):
		translated.Text, translated.rules = "not be empty", []Rule{{"minLength", jsontree.NewInt(1)}}
	case value.hasInfo(types.IsBoolean):
		translated.Text, translated.values = "be true", []*jsontree.Value{jsontree.NewBool(true)}
	case value.hasInfo(types.IsNumeric):
		translated.Text = "not be 0"
		if nonNegative && t.Kind == Int {
			translated.rules = []Rule{{"minimum", jsontree.NewInt(1)}}
		}
	}
	if t.Values != nil {
		translated.rules, translated.values = nil, []*jsontree.Value{}
		for _, v := range t.Values {
			if !v.Value.Equal(t.getZeroJSON()) {
				translated.values = append(translated.values, v.Value)
			}
		}
	}
	return translated, true
}

// addTranslation adds a constraint to t: as keywords if t's schema can state them, or else as a Check.
func (t *Type) addTranslation(translated translation, converted bool) error {
	if translated.Condition.isConstant() {
		if !translated.Condition.trueForZero {
			return errUnsatisfiable
		}
		return nil
	}
	supportsKeyword := func(keyword string) bool {
		// A schema has one pattern and one format.
		taken := (keyword == "pattern" || keyword == "format") && (t.RuleSchema().Get(keyword) != nil || keyword == "format" && t.FindFormatHint() != "")
		return !converted && !taken && slices.Contains(ruleKinds[keyword], t.Kind) && t.Kind != Bytes && t.Kind != Text
	}
	switch {
	case translated.values != nil && supportsKeyword("enum"):
		return t.intersectValues(translated.values)
	case translated.rules != nil && supportsKeyword(translated.rules[0].Keyword):
		previous := slices.Clone(t.Rules)
		for _, rule := range translated.rules {
			t.tightenRule(rule)
		}
		if checkRange(t) != nil {
			t.Rules = previous
			return errors.New("no value satisfies both it and the field's other constraints")
		}
	default:
		if !supportsKeyword("format") {
			translated.Format = ""
		}
		t.Checks = append(t.Checks, translated.Check)
	}
	return nil
}

func (t *Type) intersectValues(values []*jsontree.Value) error {
	var common []EnumValue
	for _, value := range values {
		isSame := func(v EnumValue) bool { return v.Value.Equal(value) }
		if slices.ContainsFunc(common, isSame) {
			continue
		}
		if i := slices.IndexFunc(t.Values, isSame); i >= 0 {
			common = append(common, t.Values[i])
		} else if t.Values == nil {
			common = append(common, EnumValue{Value: value})
		}
	}
	if common == nil {
		return errUnsatisfiable
	}
	t.Values = common
	return nil
}

// tightenRule adds rule to t, unless t has a stricter bound under the same keyword.
func (t *Type) tightenRule(rule Rule) {
	i := slices.IndexFunc(t.Rules, func(other Rule) bool { return other.Keyword == rule.Keyword })
	if i < 0 {
		t.Rules = append(t.Rules, rule)
	} else if rule.Keyword != "uniqueItems" {
		isLowerBound := strings.Contains(strings.ToLower(rule.Keyword), "min")
		if isGreater := Magnitude(rule.Value).Decimal().Compare(Magnitude(t.Rules[i].Value).Decimal()) > 0; isGreater == isLowerBound {
			t.Rules[i] = rule
		}
	}
}

// FindFormatHint returns the format keyword that stands for one of t's Checks, or "".
func (t *Type) FindFormatHint() string {
	if i := slices.IndexFunc(t.Checks, func(check Check) bool { return check.Format != "" }); i >= 0 {
		return t.Checks[i].Format
	}
	return ""
}

// getZeroJSON returns the JSON of t's zero value, or of an empty list or map.
func (t *Type) getZeroJSON() *jsontree.Value {
	switch t.Kind {
	case Int, Float, Duration:
		return jsontree.NewInt(0)
	case Bool:
		return jsontree.NewBool(false)
	case List:
		return jsontree.NewArray()
	case Map:
		return jsontree.NewObject()
	case String:
		return jsontree.NewString("")
	}
	return jsontree.NewNull()
}

// acceptsZero reports whether the zero value satisfies t's Values, Rules and Checks.
func (t *Type) acceptsZero() bool {
	zero, schema := t.getZeroJSON(), t.RuleSchema()
	if t.Kind == Duration {
		for _, rule := range t.Rules {
			schema.Set(rule.Keyword, Magnitude(rule.Value))
		}
	}
	return (t.Values == nil || slices.ContainsFunc(t.Values, func(v EnumValue) bool { return v.Value.Equal(zero) })) &&
		validate.Check(schema, zero) == nil && !slices.ContainsFunc(t.Checks, func(check Check) bool { return !check.Condition.trueForZero })
}
