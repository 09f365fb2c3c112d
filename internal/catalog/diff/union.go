package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/normalize"
)

// An alternativeIndex indexes the alternatives of a schema for matching with those of another.
type alternativeIndex struct {
	byKind map[jsontree.Kind][]*normalize.Alternative
	byTag  map[string][]*normalize.Alternative
	used   map[*normalize.Alternative]bool
}

func newAlternativeIndex(n *normalize.Node) alternativeIndex {
	a := alternativeIndex{map[jsontree.Kind][]*normalize.Alternative{}, map[string][]*normalize.Alternative{}, map[*normalize.Alternative]bool{}}
	for _, f := range n.Alternatives() {
		a.byKind[f.Kind] = append(a.byKind[f.Kind], f)
		if tag := getVariantTag(f); tag != "" {
			a.byTag[tag] = append(a.byTag[tag], f)
		}
	}
	return a
}

// findCandidates returns the alternatives that may correspond to f.
func (a alternativeIndex) findCandidates(f *normalize.Alternative) []*normalize.Alternative {
	if tagged := a.byTag[getVariantTag(f)]; tagged != nil {
		return tagged
	}
	if len(a.byKind[f.Kind]) == 1 {
		return a.byKind[f.Kind]
	}
	return slices.DeleteFunc(slices.Clone(a.byKind[f.Kind]), func(g *normalize.Alternative) bool { return getVariantTag(g) != "" && normalize.Disjoint(f, g) })
}

// compareClosest compares f with each candidate and returns the least severe outcome. A
// candidate with the same required keys is the likeliest match, so it is tried first.
func (w *walker) compareClosest(a alternativeIndex, f *normalize.Alternative, candidates []*normalize.Alternative, with func(*normalize.Alternative) comparison) *outcome {
	sameRequiredIndex := slices.IndexFunc(candidates, func(g *normalize.Alternative) bool {
		return len(f.Required) > 0 && slices.Equal(f.Required, g.Required)
	})
	match := candidates[max(sameRequiredIndex, 0)]
	best := w.compareAlternatives(with(match))
	for _, candidate := range candidates {
		if len(best.entries) == 0 || sameRequiredIndex >= 0 && best.breaking == 0 || w.remainingWork < 0 {
			break
		}
		if o := w.compareAlternatives(with(candidate)); o.breaking < best.breaking || o.breaking == best.breaking && len(o.entries) < len(best.entries) {
			best, match = o, candidate
		}
	}
	a.used[match] = true
	return best
}

// listUnmatched returns the alternatives of n that compareClosest never selected.
func (a alternativeIndex) listUnmatched(n *normalize.Node) []*normalize.Alternative {
	return slices.DeleteFunc(slices.Clone(n.Alternatives()), func(f *normalize.Alternative) bool { return a.used[f] })
}

func getVariantTag(f *normalize.Alternative) string {
	if name, value := f.Discriminator(); value != nil {
		return name + "=" + value.Canonical()
	}
	return ""
}

// describeAlternatives names some alternatives for a message.
func describeAlternatives(alternatives []*normalize.Alternative) string {
	var names []string
	for _, f := range alternatives {
		name := f.Type()
		switch {
		case getVariantTag(f) != "":
			name = fmt.Sprintf("the variant %.80s", getVariantTag(f))
		case f.Enum != nil:
			name = formatEnumValues(f.Enum)
		case len(f.Required) > 0:
			name = "an object with " + formatList(f.Required)
		}
		names = append(names, name)
	}
	if names == nil {
		return "nothing"
	}
	return strings.Join(truncateList(names), " or ")
}

func describeNode(n *normalize.Node) string {
	if n.AcceptsAny() {
		return "any JSON"
	}
	return describeAlternatives(n.Alternatives())
}

func formatEnumValues(choices []normalize.EnumValue) string {
	values := make([]string, len(choices))
	for i, c := range choices {
		values[i] = formatValue(c.Value)
	}
	return formatList(values)
}

func formatValue(v *jsontree.Value) string {
	if v == nil {
		return "none"
	}
	return fmt.Sprintf("%.80s", v)
}

func formatList(items []string) string { return strings.Join(truncateList(items), ", ") }

func truncateList(items []string) []string {
	const maxItems = 8
	if len(items) <= maxItems {
		return items
	}
	return append(items[:maxItems:maxItems], fmt.Sprintf("%d more", len(items)-maxItems))
}
