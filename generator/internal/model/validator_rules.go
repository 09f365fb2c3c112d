package model

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
)

var (
	errNoTranslation = errors.New("it has no translation for this type")
	errBadParameter  = errors.New("its parameter is not valid for this type")
)

// comparisonOperators has the rules that compare a value, or its length, with their parameter.
var comparisonOperators = map[string]token.Token{
	"min": token.GEQ, "gte": token.GEQ, "max": token.LEQ, "lte": token.LEQ, "gt": token.GTR, "lt": token.LSS,
	"len": token.EQL, "eq": token.EQL, "ne": token.NEQ,
}

var (
	comparisonPhrases = map[token.Token]string{
		token.GEQ: "at least", token.LEQ: "at most", token.GTR: "more than", token.LSS: "less than", token.EQL: "exactly", token.NEQ: "other than",
	}
	timePhrases = map[token.Token]string{
		token.GEQ: "no earlier than", token.LEQ: "no later than", token.GTR: "after", token.LSS: "before", token.EQL: "equal to", token.NEQ: "other than",
	}
	boundKeywords = map[token.Token][]string{
		token.GEQ: {"minimum"}, token.LEQ: {"maximum"}, token.GTR: {"exclusiveMinimum"}, token.LSS: {"exclusiveMaximum"}, token.EQL: {"minimum", "maximum"},
	}
)

// translateRule translates a rule that applies to a value of type t alone.
func (p *validatorPass) translateRule(t *Type, r annotations.ValidatorRule) (translation, error) {
	value := operand{goType: t.Go}
	operator, isComparison := comparisonOperators[r.Name]
	isEquality := r.Name == "eq" || r.Name == "ne"
	switch valuer, _ := lookupMethod(t.Go, "ValidatorValue"); {
	case valuer != nil:
		return translation{}, errors.New("it applies to the result of a ValidatorValue method")
	case r.Alternatives != nil:
		return p.translateAlternatives(t, r.Alternatives)
	case isEquality && value.hasInfo(types.IsString|types.IsBoolean):
		return translateEquality(value, operator, r.Parameter)
	case isComparison && (value.hasInfo(types.IsString) || value.isCollection()):
		return translateLength(value, operator, r.Parameter)
	case isComparison && value.hasInfo(types.IsNumeric):
		return translateBound(value, operator, r.Parameter)
	case isComparison && value.isTime() && !isEquality && r.Name != "len":
		order := newCall("time", "Time.Compare", value.Expr, newCall("time", "Now"))
		return newTranslation(newComparison(order, operator, newConstant(jsontree.NewInt(0)), -1), "be "+timePhrases[operator]+" the current time"), nil
	case (r.Name == "oneof" || r.Name == "noneof") && value.hasInfo(types.IsString|types.IsInteger):
		return translateOneOf(value, r)
	case r.Name == "unique" && value.isCollection():
		return p.translateUnique(t, r.Parameter)
	case r.Name == "boolean" && value.hasInfo(types.IsBoolean), (r.Name == "number" || r.Name == "numeric") && value.hasInfo(types.IsNumeric):
		return newTranslation(newBoolean(true), ""), nil
	case numberRanges[r.Name] != [2]string{} && value.hasInfo(types.IsNumeric):
		return translateRange(value, numberRanges[r.Name])
	}
	return translateStringRule(value, r)
}

func newTranslation(condition Expr, text string) translation {
	return translation{Check: Check{Condition: condition, Text: text}}
}

// translateAlternatives translates "a|b". It has keywords if all are enums, or all are patterns.
func (p *validatorPass) translateAlternatives(t *Type, alternatives validatorRules) (translation, error) {
	var conditions []Expr
	var texts, patterns []string
	var values []*jsontree.Value
	allEnums := true
	for _, r := range alternatives {
		translated, err := p.translateRule(t, r)
		if err != nil {
			return translation{}, err
		}
		conditions, texts = append(conditions, translated.Condition), append(texts, translated.Text)
		values, allEnums = append(values, translated.values...), allEnums && translated.values != nil
		if translated.rules != nil && translated.rules[0].Keyword == "pattern" {
			patterns = append(patterns, translated.rules[0].Value.Str())
		}
	}
	joined := newTranslation(joinAny(conditions...), strings.Join(texts, ", or "))
	if allEnums {
		joined.values = values
	} else if len(patterns) == len(alternatives) {
		joined.rules = []Rule{{"pattern", jsontree.NewString(strings.Join(patterns, "|"))}}
	}
	return joined, nil
}

// translateEquality translates eq or ne on a string or a boolean.
func translateEquality(value operand, operator token.Token, parameter string) (translation, error) {
	constant := jsontree.NewString(parameter)
	condition := newComparison(value.Expr, token.EQL, newConstant(constant), strings.Compare("", parameter))
	if value.hasInfo(types.IsBoolean) {
		expected, err := strconv.ParseBool(parameter)
		if err != nil {
			return translation{}, errBadParameter
		}
		expected, operator = expected == (operator == token.EQL), token.EQL
		constant, condition = jsontree.NewBool(expected), value.convertToBasic()
		if !expected {
			condition = negateCondition(condition)
		}
	}
	if operator == token.NEQ {
		return newTranslation(negateCondition(condition), "not be "+constant.String()), nil
	}
	translated := newTranslation(condition, "be "+constant.String())
	translated.values = []*jsontree.Value{constant}
	return translated, nil
}

// translateLength translates a comparison of the number of runes, elements or entries.
func translateLength(value operand, operator token.Token, parameter string) (translation, error) {
	parsed, err := strconv.ParseInt(parameter, 0, 64)
	if err != nil {
		return translation{}, errBadParameter
	}
	count := int(max(min(parsed, math.MaxInt32), -1))
	counted, suffix, unit, zeroLength := value.Expr, "Items", "items", 0
	switch under := value.goType.Underlying().(type) {
	case *types.Basic:
		counted, suffix, unit = newCall("", "[]rune", value.Expr), "Length", "characters"
	case *types.Map:
		suffix, unit = "Properties", "entries"
	case *types.Array:
		zeroLength = int(under.Len())
	case *types.Slice:
		if types.Identical(under, byteSlice) {
			unit = "bytes"
		}
	}
	condition := newComparison(newCall("", "len", counted), operator, newConstant(jsontree.NewInt(count)), zeroLength-count)
	if isType[*types.Array](value.goType.Underlying()) || count < 0 || count == math.MaxInt32 || count == 0 && (operator == token.GEQ || operator == token.LSS) {
		condition = newBoolean(condition.trueForZero) // every length gives the same result
	}
	translated := newTranslation(condition, fmt.Sprintf("have %s %d %s", comparisonPhrases[operator], count, unit))
	lower, upper := "min"+suffix, "max"+suffix
	translated.rules = map[token.Token][]Rule{
		token.GEQ: {{lower, jsontree.NewInt(count)}}, token.GTR: {{lower, jsontree.NewInt(count + 1)}},
		token.LEQ: {{upper, jsontree.NewInt(count)}}, token.LSS: {{upper, jsontree.NewInt(count - 1)}},
		token.EQL: {{lower, jsontree.NewInt(count)}, {upper, jsontree.NewInt(count)}},
	}[operator]
	return translated, nil
}

// parseValidatorNumber parses a rule's parameter as the validator does for a field of
// type goType, and reports whether that type can represent it.
func parseValidatorNumber(goType types.Type, parameter string) (number *jsontree.Value, representable bool, _ error) {
	t, text := &Type{Kind: Int, Go: goType}, ""
	if duration, err := time.ParseDuration(parameter); err == nil && isNamed(goType, "time", "Duration") {
		text = strconv.FormatInt(int64(duration), 10)
	} else if getBasicInfo(goType)&types.IsFloat != 0 {
		if f, err := strconv.ParseFloat(parameter, t.Bits()); err == nil {
			t.Kind, text = Float, strconv.FormatFloat(f, 'g', -1, t.Bits())
		}
	} else if n, err := strconv.ParseInt(parameter, 0, 64); err == nil {
		text = strconv.FormatInt(n, 10)
	} else if n, err := strconv.ParseUint(parameter, 0, 64); err == nil {
		text = strconv.FormatUint(n, 10)
	}
	if !jsonscan.IsNumber(text) {
		return nil, false, errBadParameter
	}
	number = jsontree.NewNumber(jsonscan.ParseDecimal(text).String())
	return number, t.CanRepresent(number), nil
}

// translateBound translates a comparison of a number or a duration.
func translateBound(value operand, operator token.Token, parameter string) (translation, error) {
	number, representable, err := parseValidatorNumber(value.goType, parameter)
	if err != nil {
		return translation{}, err
	}
	condition := newComparison(value.Expr, operator, newConstant(number), -number.Decimal().Sign())
	if !representable { // every value is on the same side of it
		return newTranslation(newBoolean(condition.trueForZero), ""), nil
	}
	bound := number
	if nanoseconds, err := strconv.ParseInt(number.Text, 10, 64); err == nil && isNamed(value.goType, "time", "Duration") {
		bound = jsontree.NewString(time.Duration(nanoseconds).String())
	}
	translated := newTranslation(condition, "be "+comparisonPhrases[operator]+" "+bound.Text)
	for _, keyword := range boundKeywords[operator] {
		translated.rules = append(translated.rules, Rule{keyword, bound})
	}
	if operator == token.EQL {
		translated.values = []*jsontree.Value{bound}
	}
	return translated, nil
}

// numberRanges has the rules that are an inclusive range on a number.
var numberRanges = map[string][2]string{"latitude": {"-90", "90"}, "longitude": {"-180", "180"}, "port": {"1", "65535"}}

func translateRange(value operand, bounds [2]string) (translation, error) {
	lower, lowerErr := translateBound(value, token.GEQ, bounds[0])
	upper, upperErr := translateBound(value, token.LEQ, bounds[1])
	translated := newTranslation(joinAll(lower.Condition, upper.Condition), "be from "+bounds[0]+" to "+bounds[1])
	translated.rules = slices.Concat(lower.rules, upper.rules)
	return translated, errors.Join(lowerErr, upperErr)
}

// translateOneOf translates oneof or noneof. An integer is compared as decimal text, so 01 matches nothing.
func translateOneOf(value operand, r annotations.ValidatorRule) (translation, error) {
	var conditions []Expr
	var values []*jsontree.Value
	var texts []string
	for _, word := range r.SplitParameter() {
		constant, zeroOrder := jsontree.NewString(word), strings.Compare("", word)
		if value.hasInfo(types.IsInteger) {
			number, representable, _ := parseValidatorNumber(value.goType.Underlying(), word)
			if !representable || number.Text != word {
				continue
			}
			constant, zeroOrder = number, -number.Decimal().Sign()
		}
		if !slices.ContainsFunc(values, constant.Equal) {
			conditions = append(conditions, newComparison(value.Expr, token.EQL, newConstant(constant), zeroOrder))
			values, texts = append(values, constant), append(texts, constant.String())
		}
	}
	if r.Name == "noneof" {
		return newTranslation(negateCondition(joinAny(conditions...)), "not be one of: "+strings.Join(texts, ", ")), nil
	}
	translated := newTranslation(joinAny(conditions...), "be one of: "+strings.Join(texts, ", "))
	translated.values = values
	return translated, nil
}

// translateUnique translates unique, or unique=Field on a slice of structs.
func (p *validatorPass) translateUnique(t *Type, fieldName string) (translation, error) {
	isScalar := func(t *Type) bool { return getBasicInfo(t.Go) != 0 }
	switch {
	case t.Kind == Map && isScalar(t.Elem):
		return newTranslation(newCall(rulePath, "HasUniqueValues", Expr{}).withZeroResult(true), "not repeat a value"), nil
	case t.Kind != List:
	case fieldName == "" && types.Comparable(t.Elem.Go) && hasOnlyScalars(t.Elem.Go):
		translated := newTranslation(newCall(rulePath, "HasUniqueItems", Expr{}).withZeroResult(true), "not repeat an item")
		if kind := t.Elem.Kind; kind == String || kind == Int || kind == Bool { // different JSON values are different Go values
			translated.rules = []Rule{{"uniqueItems", jsontree.NewBool(true)}}
		}
		return translated, nil
	case t.Elem.Kind == Struct || t.Elem.Kind == Pointer:
		for _, f := range t.Elem.Inner().Fields {
			if f.declared != nil && f.declared.Name() == fieldName && f.EmbeddedPointers == nil && hasOnlyScalars(f.Type.Go) {
				key := Expr{Kind: KeyExpr, Selector: f.Selector, Func: [2]*Type{t.Elem, f.Type}}
				return newTranslation(newCall(rulePath, "HasUniqueKeys", Expr{}, key).withZeroResult(true), "not have two items with the same "+f.Name), nil
			}
		}
	}
	return translation{}, errNoTranslation
}

// hasOnlyScalars reports whether t is a scalar, or an array or struct of them.
func hasOnlyScalars(t types.Type) bool {
	switch under := t.Underlying().(type) {
	case *types.Array:
		return hasOnlyScalars(under.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(under.Fields()), func(f *types.Var) bool { return !hasOnlyScalars(f.Type()) })
	}
	return getBasicInfo(t) != 0
}
