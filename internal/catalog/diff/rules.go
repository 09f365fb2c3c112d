package diff

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/format"
	"github.com/toolgen/toolgen/internal/schema/normalize"
	"github.com/toolgen/toolgen/internal/schema/validate"
)

// compareRules records the rules that only one of f and g has. breaksIfAdded and
// breaksIfDropped classify each as breaking or compatible.
func (o *outcome) compareRules(f, g *normalize.Alternative, breaksIfAdded, breaksIfDropped func(normalize.Rule) bool) {
	dropped := subtractRules(f, g)
	for _, r := range subtractRules(g, f) {
		w := classifySeverity(breaksIfAdded(r))
		i := slices.IndexFunc(dropped, func(old normalize.Rule) bool { return old.Keyword == r.Keyword })
		switch {
		case i >= 0 && r.Opaque():
			w = max(w, classifySeverity(breaksIfDropped(dropped[i])))
			o.addChange("", w, "its %s changes%s", r.Keyword, formatUnprovenSuffix(w))
		case i >= 0:
			o.addChange("", max(w, classifySeverity(breaksIfDropped(dropped[i]))), "%s goes from %s to %s", r.Keyword, formatValue(dropped[i].Value), formatValue(r.Value))
		case r.Opaque():
			o.addChange("", w, "gains a condition under %s%s", r.Keyword, formatUnprovenSuffix(w))
		default:
			o.addChange("", w, "gains %s %s", r.Keyword, formatValue(r.Value))
		}
		if i >= 0 {
			dropped = slices.Delete(dropped, i, i+1)
		}
	}
	for _, r := range dropped {
		o.addChange("", classifySeverity(breaksIfDropped(r)), "loses its %s", r.Keyword)
	}
}

func classifySeverity(breaking bool) severity {
	if breaking {
		return breakingChange
	}
	return minorChange
}

func formatUnprovenSuffix(w severity) string {
	if w == breakingChange {
		return ", which cannot be proved compatible"
	}
	return ""
}

// subtractRules returns the rules that f has and g has not.
func subtractRules(f, g *normalize.Alternative) []normalize.Rule {
	if len(f.Rules) == 0 {
		return nil
	}
	shared := map[[2]string]bool{}
	for _, r := range g.Rules {
		shared[[2]string{r.Keyword, r.Text()}] = true
	}
	return slices.DeleteFunc(slices.Clone(f.Rules), func(r normalize.Rule) bool { return shared[[2]string{r.Keyword, r.Text()}] })
}

// impliesRule reports whether it can prove that every value of f satisfies r.
func impliesRule(f *normalize.Alternative, r normalize.Rule) bool {
	switch {
	case r.Opaque():
		return false
	case f.Enum != nil && allSatisfyRule(f.Enum, r):
		return true
	case r.Keyword == "format" && f.Kind == jsontree.Number: // the widest OpenAPI formats add no constraint
		return r.Value.Text == "double" || r.Value.Text == "int64" && f.Integer
	case r.Keyword == "multipleOf":
		return f.Integer && jsontree.NewInt(1).Decimal().IsMultipleOf(r.Value.Decimal()) ||
			slices.ContainsFunc(f.Rules, func(old normalize.Rule) bool {
				return old.Keyword == r.Keyword && old.Value.Decimal().IsMultipleOf(r.Value.Decimal())
			})
	}
	return slices.ContainsFunc(f.Rules, func(old normalize.Rule) bool { return old.Implies(r, f.Integer) })
}

func allSatisfyRule(choices []normalize.EnumValue, r normalize.Rule) bool {
	schema := jsontree.NewObject().Set(r.Keyword, r.Value)
	if validate.CheckSupported(schema) != nil || r.Keyword == "format" && format.Sample(r.Value.Text) == "" {
		return false
	}
	return !slices.ContainsFunc(choices, func(c normalize.EnumValue) bool { return validate.Check(schema, c.Value) != nil })
}

func onlyIntegers(f *normalize.Alternative) bool {
	return impliesRule(f, normalize.Rule{Keyword: "multipleOf", Value: jsontree.NewInt(1)})
}
