package model

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/format"
	"github.com/toolgen/toolgen/internal/schema/pattern"
	"github.com/toolgen/toolgen/internal/schema/validate"
)

var (
	textKinds   = []Kind{String, Text, Bytes, Time, Duration, Formatted}
	numberKinds = []Kind{Int, Float}
	boundKinds  = []Kind{Int, Float, Duration}
)

// ruleKinds has the keys that constrain a value, and the kinds that have a
// typed check for each. Any of them can also constrain a type for which [Type.usesSchema] is true.
var ruleKinds = map[string][]Kind{
	"minimum": boundKinds, "maximum": boundKinds, "exclusiveMinimum": boundKinds, "exclusiveMaximum": boundKinds,
	"multipleOf": numberKinds,
	"minLength":  textKinds, "maxLength": textKinds, "pattern": textKinds, "format": textKinds,
	"minItems": {List}, "maxItems": {List}, "uniqueItems": {List, Array},
	"minProperties": {Map}, "maxProperties": {Map},
	"enum": {String, Bool, Int, Float},
	"type": nil, "oneof_type": nil, "anyof_type": nil,
}

// IsNumeric reports whether r constrains the magnitude of a value.
func (r Rule) IsNumeric() bool {
	return slices.Equal(ruleKinds[r.Keyword], boundKinds) || r.Keyword == "multipleOf"
}

// usesSchema reports whether t is constrained through its Schema.
func (t *Type) usesSchema() bool {
	return t.Kind == Any || t.Kind == JSON || t.Kind == Text || t.Kind == Number
}

// applyConstraints returns t with a tag's constraints, each on the outermost part of
// the type that it applies to: a pattern on a list constrains its strings.
func (g *graph) applyConstraints(t *Type, keywords annotations.Keywords, at typeUse) *Type {
	var keys []string
	for _, k := range keywords {
		if _, isRule := ruleKinds[k.Key]; isRule && !slices.Contains(keys, k.Key) {
			keys = append(keys, k.Key)
		}
	}
	// The type keyword goes first, as it determines how the other values are parsed.
	if i := slices.IndexFunc(keys, func(key string) bool { return strings.HasSuffix(key, "type") }); i > 0 {
		keys[0], keys[i] = keys[i], keys[0]
	}
	for _, key := range keys {
		if key == "format" && !g.checkFormatName(keywords.Value(key), at.obj, at) {
			continue
		}
		constrained, err := g.applyRule(t, key, keywords.Values(key), at, nil)
		switch {
		case errors.Is(err, errInapplicableKeyword):
			g.reportError(at, "%s does not apply to a %s; remove it, or change the type", key, g.formatType(t.Go))
		case err != nil:
			g.reportError(at, "%s: %v", key, err)
		default:
			t = constrained
		}
	}
	return t
}

var errInapplicableKeyword = errors.New("the keyword applies to no part of the type")

// applyRule returns a copy of t with one more constraint. The enclosing types
// in outer stop the recursion in a recursive list.
func (g *graph) applyRule(t *Type, key string, texts []string, at typeUse, outer []*Type) (*Type, error) {
	derived := t.cloneUnnamed()
	var err error
	switch {
	case t.Kind == Invalid || key == "type" && texts[0] == t.JSONType():
		return t, nil
	case slices.Contains(ruleKinds[key], t.Kind) && key == "enum":
		derived.Values, err = narrowEnum(t, texts)
	case slices.Contains(ruleKinds[key], t.Kind), t.Codec == Decimal && Rule{Keyword: key}.IsNumeric():
		err = g.addRule(derived, key, texts[0], at)
	case t.usesSchema():
		err = addKeyword(derived, key, texts)
	case t.Elem != nil && !slices.Contains(outer, t):
		derived.Elem, err = g.applyRule(t.Elem, key, texts, at, append(outer, t))
	default:
		err = errInapplicableKeyword
	}
	return derived, err
}

func (g *graph) addRule(t *Type, key, text string, at typeUse) error {
	value, err := parseRuleValue(t, key, text)
	switch {
	case err != nil:
		return err
	case value.IsFalse() || key == "format" && (t.Kind == Time && text == "date-time" || t.Kind == Bytes && text == "byte"):
		return nil
	case key == "format" && (t.Kind == Time || t.Kind == Duration):
		return fmt.Errorf("a %s has a fixed format; use a string field for %s", g.formatType(t.Go), text)
	case key == "format" && format.Sample(text) == "" && !g.isSuppressed(ruleUnknownFormat, at.obj, at.decl):
		g.reportWarning(at, "the format %q is shown to the model but not enforced; toolgen help lists the enforced formats", text)
	}
	t.Rules = append(t.Rules, Rule{key, value})
	return checkRange(t)
}

// parseRuleValue parses the value of a constraint on t.
func parseRuleValue(t *Type, key, text string) (*jsontree.Value, error) {
	switch key {
	case "pattern":
		if err := pattern.Check(text); err != nil {
			return nil, fmt.Errorf("%w; use syntax that both Go and JavaScript support, or check it in a Validate method", err)
		}
		return jsontree.NewString(text), nil
	case "format":
		return jsontree.NewString(text), nil
	case "uniqueItems":
		return jsontree.NewBool(text == "true"), nil
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		if t.usesSchema() || t.Codec == Decimal {
			t = &Type{Kind: Number}
		}
		value, err := parseScalar(t, text)
		if err == nil && key == "multipleOf" && value.Decimal().Sign() <= 0 {
			err = fmt.Errorf("%s is not positive; write a divisor greater than 0", text)
		}
		return value, err
	}
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 29)
	if err != nil {
		return nil, fmt.Errorf("%q is not a valid count; write an integer from 0 to %d", text, 1<<29-1)
	}
	return jsontree.NewInt(int(n)), nil
}

// checkRange returns an error if no value satisfies t's rules.
func checkRange(t *Type) error {
	rules := t.RuleSchema()
	for _, pair := range [][2]string{
		{"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"}, {"minimum", "maximum"},
		{"minimum", "exclusiveMaximum"}, {"exclusiveMinimum", "maximum"}, {"exclusiveMinimum", "exclusiveMaximum"},
	} {
		lower, upper := rules.Get(pair[0]), rules.Get(pair[1])
		if lower == nil || upper == nil {
			continue
		}
		order := Magnitude(lower).Decimal().Compare(Magnitude(upper).Decimal())
		if order > 0 || order == 0 && strings.Contains(pair[0]+pair[1], "exclusive") {
			return fmt.Errorf("no value satisfies both %s=%s and %s=%s; fix one of them", pair[0], lower.Text, pair[1], upper.Text)
		}
	}
	return nil
}

// narrowEnum returns the values of an enum key, which must be among t's own.
func narrowEnum(t *Type, texts []string) (values []EnumValue, err error) {
	for _, text := range texts {
		v := EnumValue{}
		v.Value, err = parseScalar(t, text)
		if err != nil {
			return nil, err
		}
		same := func(other EnumValue) bool { return other.Value.Equal(v.Value) }
		if i := slices.IndexFunc(t.Values, same); i >= 0 {
			v = t.Values[i]
		} else if t.Values != nil {
			return nil, fmt.Errorf("%s is not a constant of the field's type; declare it, or remove it here", v.Value)
		}
		if slices.ContainsFunc(values, same) {
			return nil, fmt.Errorf("%s is given twice; keep one", v.Value)
		}
		values = append(values, v)
	}
	return values, nil
}

// addKeyword adds a keyword to t.Schema.
func addKeyword(t *Type, key string, texts []string) (err error) {
	value := jsontree.NewArray()
	switch key {
	case "type":
		if known := t.JSONType(); known != "" && (known != "number" || texts[0] != "integer") {
			return fmt.Errorf("the field is always a JSON %s; remove the key", known)
		}
		value = jsontree.NewString(texts[0])
	case "oneof_type", "anyof_type":
		key = "anyOf"
		for name := range strings.SplitSeq(texts[0], ";") {
			value.Items = append(value.Items, jsontree.NewObject().Set("type", jsontree.NewString(name)))
		}
	case "enum":
		for _, text := range texts {
			item, err := parseLiteral(t, text)
			if err != nil {
				return err
			}
			value.Items = append(value.Items, item)
		}
	default:
		value, err = parseRuleValue(t, key, texts[0])
		if err != nil {
			return err
		}
	}
	if t.Schema == nil {
		t.Schema = jsontree.NewObject()
	} else if old := t.Schema.Get(key); old != nil && !old.Equal(value) {
		return fmt.Errorf("the field's type already has %s; declare it only once", key)
	}
	if err := validate.CheckSupported(t.Schema.Set(key, value)); err != nil {
		return fmt.Errorf("%w; use string, integer, number, boolean, array, object or null", err)
	}
	return nil
}
