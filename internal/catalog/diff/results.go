package diff

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/normalize"
)

// compareReturned records a breaking change for each result field that is removed or
// changes type. A new enum value or union variant is compatible.
func (w *walker) compareReturned(o *outcome, before, after *normalize.Node) {
	switch {
	case before.AcceptsAny() || len(before.NotNull()) == 0:
		if describeNode(before) != describeNode(after) {
			o.addChange("", minorChange, "the type changes from %s to %s", describeNode(before), describeNode(after))
		}
		return
	case after.AcceptsAny() || len(after.NotNull()) == 0:
		o.addChange("", breakingChange, "the type changes from %s to %s", describeNode(before), describeNode(after))
		return
	}
	oldIndex := newAlternativeIndex(before)
	var retyped, variants []*normalize.Alternative
	for _, g := range after.Alternatives() {
		switch candidates := oldIndex.findCandidates(g); {
		case oldIndex.isNewVariant(g):
			variants = append(variants, g)
		case len(candidates) == 0:
			retyped = append(retyped, g)
		default:
			o.addNested("", w.compareClosest(oldIndex, g, candidates, func(f *normalize.Alternative) comparison { return comparison{before: f, after: g} }))
		}
	}
	removed := oldIndex.listUnmatched(before)
	if len(removed) == len(before.Alternatives()) {
		o.addChange("", breakingChange, "the type changes from %s to %s", describeNode(before), describeNode(after))
		return
	}
	if retyped != nil {
		o.addChange("", breakingChange, "may now be %s", describeAlternatives(retyped))
	}
	if variants != nil {
		o.addChange("", minorChange, "may now be %s", describeAlternatives(variants))
	}
	if len(removed) > 0 {
		o.addChange("", classifySeverity(removesFields(removed, after)), "can no longer be %s", describeAlternatives(removed))
	}
}

// removesFields reports whether the removed alternatives include a tagged variant, or a
// field that no alternative of after has. This detects a renamed union member.
func removesFields(removed []*normalize.Alternative, after *normalize.Node) bool {
	kept := map[string]bool{}
	for _, g := range after.Alternatives() {
		for _, p := range g.Properties {
			kept[p.Name] = true
		}
	}
	return slices.ContainsFunc(removed, func(f *normalize.Alternative) bool {
		return getVariantTag(f) != "" || slices.ContainsFunc(f.Properties, func(p normalize.Property) bool { return !kept[p.Name] })
	})
}

// isNewVariant reports whether g has the same discriminator property as every indexed
// object, with a new value.
func (a alternativeIndex) isNewVariant(g *normalize.Alternative) bool {
	name, value := g.Discriminator()
	objects := a.byKind[jsontree.Object]
	return value != nil && len(objects) > 0 && a.byTag[getVariantTag(g)] == nil && !slices.ContainsFunc(objects, func(f *normalize.Alternative) bool {
		other, _ := f.Discriminator()
		return other != name
	})
}

func (w *walker) compareReturnedAlternative(o *outcome, f, g *normalize.Alternative) {
	switch {
	case f.Integer && !onlyIntegers(g):
		o.addChange("", breakingChange, "the type changes from integer to number")
	case g.Integer && !f.Integer:
		o.addChange("", minorChange, "the type narrows from number to integer")
	}
	if added := subtractEnums(g, f); added != nil {
		o.addChange("", minorChange, "may now be %s", formatEnumValues(added))
	}
	switch removed := subtractEnums(f, g); {
	case removed != nil:
		o.addChange("", minorChange, "can no longer be %s", formatEnumValues(removed))
	case f.Enum == nil && g.Enum != nil:
		o.addChange("", minorChange, "is now limited to %s", formatEnumValues(g.Enum))
	case f.Enum != nil && g.Enum == nil:
		o.addChange("", minorChange, "is no longer limited to %s", formatEnumValues(f.Enum))
	}
	o.compareRules(f, g, func(normalize.Rule) bool { return false }, determinesType)
	switch f.Kind {
	case jsontree.Array:
		o.addNested("/*", w.compareNodes(f.Items, g.Items, false))
	case jsontree.Object:
		w.compareReturnedObject(o, f, g)
	}
}

// determinesType reports whether a caller may rely on r to interpret a value. It
// excludes oneOf, whose branches are compared as alternatives.
func determinesType(r normalize.Rule) bool {
	return r.Keyword == "format" || r.Opaque() && r.Keyword != "oneOf"
}

func (w *walker) compareReturnedObject(o *outcome, f, g *normalize.Alternative) {
	oldIndex, newIndex := f.PropertyMap(), g.PropertyMap()
	wasRequired, isRequired := f.RequiredSet(), g.RequiredSet()
	for _, p := range f.Properties {
		token := jsontree.PointerToken(p.Name)
		switch {
		case newIndex[p.Name] == nil:
			o.addChange(token, breakingChange, "the field is removed or renamed")
			continue
		case wasRequired[p.Name] && !isRequired[p.Name]:
			o.addChange(token, breakingChange, "may now be absent")
		case !wasRequired[p.Name] && isRequired[p.Name]:
			o.addChange(token, minorChange, "is now always present")
		}
		o.addNested(token, w.compareNodes(p.Schema, newIndex[p.Name], false))
	}
	for _, p := range g.Properties {
		if oldIndex[p.Name] == nil {
			o.addChange(jsontree.PointerToken(p.Name), minorChange, "a new field")
		}
	}
	if !f.Additional.AcceptsNothing() {
		o.addNested("/*", w.compareNodes(f.Additional, g.Additional, false))
	}
}
