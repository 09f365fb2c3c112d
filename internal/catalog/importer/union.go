package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/normalize"
	"github.com/toolgen/toolgen/internal/text/naming"
)

// mapUnion returns the type of a value that has several alternatives, none of them null.
func (t *typeMapper) mapUnion(alternatives []*normalize.Alternative, at typeUse) goType {
	if sameFields(alternatives) {
		return t.structType(alternatives, at)
	}
	key := findDiscriminator(alternatives, true)
	if key == "" && !differInShape(alternatives) {
		// Pydantic does not list the key as required if it has a default.
		key = findDiscriminator(alternatives, false)
		if key == "" || !isOneOf(alternatives[0]) {
			return t.mapCheckedType(alternatives, at)
		}
		t.addNote(Changed, at.path+jsontree.PointerToken(key), "it is now required, as it is the discriminator of a union")
	}
	return t.declareOnce(alternatives, func(declared *goType) {
		*declared = goType{name: t.newTypeName(at, &normalize.Alternative{}), class: nilable}
		name := declared.name
		fmt.Fprintf(t.addDeclaration(), "%stype %s interface{ is%[2]s() }\n", t.formatDirective(annotations.Union, key), name)
		for _, f := range alternatives {
			member := t.declareMember(f, key, typeUse{path: at.path, name: strings.TrimPrefix(name, t.handler), owner: at.owner, doc: at.doc})
			fmt.Fprintf(t.addDeclaration(), "func (%s) is%s() {}\n", member, name)
		}
	})
}

// isOneOf reports whether f is a branch of a oneOf whose branches may overlap.
func isOneOf(f *normalize.Alternative) bool {
	return slices.ContainsFunc(f.Rules, func(r normalize.Rule) bool { return r.Keyword == "oneOf" })
}

// findDiscriminator returns the key whose value distinguishes the alternatives, or "".
func findDiscriminator(alternatives []*normalize.Alternative, required bool) string {
	for _, p := range alternatives[0].Properties {
		if values := p.Schema.Alternatives(); len(values) != 1 || len(values[0].Enum) != 1 {
			continue
		}
		key, seen := p.Name, map[string]bool{"": true}
		for _, f := range alternatives {
			if !required || slices.Contains(f.Required, key) {
				seen[getVariantName(f, key)] = true
			}
		}
		if len(seen) > len(alternatives) && isTaggable(key) && !strings.Contains(key, " ") {
			return key
		}
	}
	return ""
}

// getVariantName returns the one word that f allows under key, or "".
func getVariantName(f *normalize.Alternative, key string) string {
	values := f.PropertyMap()[key].Alternatives()
	if len(values) != 1 || len(values[0].Enum) != 1 || !isStruct(f) {
		return ""
	}
	if word := values[0].Enum[0].Value.Str(); word == oneLine(word) && !strings.Contains(word, " ") {
		return word
	}
	return ""
}

// differInShape reports whether JSON kinds and required keys distinguish the alternatives.
func differInShape(alternatives []*normalize.Alternative) bool {
	keys, distinguishingKeys := map[*normalize.Alternative]map[string]bool{}, map[*normalize.Alternative][]string{}
	for _, f := range alternatives {
		keys[f] = f.RequiredSet()
		for _, p := range f.Properties {
			keys[f][p.Name] = true
		}
		// A renamed or omitted key cannot distinguish alternatives.
		properties := f.PropertyMap()
		distinguishingKeys[f] = slices.DeleteFunc(slices.Clone(f.Required), func(key string) bool {
			return !isTaggable(key) || cmp.Or(properties[key], f.Additional).AcceptsNothing()
		})
	}
	requiresMore := func(a, b *normalize.Alternative) bool {
		return slices.ContainsFunc(distinguishingKeys[a], func(key string) bool { return !keys[b][key] })
	}
	for i, a := range alternatives {
		for _, b := range alternatives[:i] {
			if a.Kind == b.Kind && (!isStruct(a) || !isStruct(b) || !requiresMore(a, b) && !requiresMore(b, a)) {
				return false
			}
		}
	}
	return true
}

// declareMember declares a type for one alternative of a union, and returns its name.
func (t *typeMapper) declareMember(f *normalize.Alternative, key string, at typeUse) string {
	label := cmp.Or(toCamelCase(getVariantName(f, key)), naming.Capitalize(f.Type()))
	if key == "" && len(f.Required) > 0 {
		label = "With" + toCamelCase(f.Required[0])
	}
	at.name += label
	switch {
	case key != "":
		name := t.newTypeName(at, f)
		fields := slices.DeleteFunc(t.fieldsOf([]*normalize.Alternative{f}, at), func(other *field) bool { return other.key == key })
		doc := t.typeDoc(f, at) + t.formatComment(at.path, f.PropertyMap()[key].Annotation("description").Str())
		t.declareStruct(name, joinHeader(doc, t.formatDirective(annotations.Variant, getVariantName(f, key))), []*normalize.Alternative{f}, fields, at)
		return name
	case isStruct(f):
		return t.structType([]*normalize.Alternative{f}, at).name
	case t.needsTag(f, 0):
		return t.declareChecked([]*normalize.Alternative{f}, at).name
	case hasConstants(f):
		return t.mapEnum(f, at).name
	}
	name, out := t.newTypeName(at, &normalize.Alternative{}), t.addDeclaration()
	fmt.Fprintf(out, "%stype %s %s\n", t.typeDoc(f, at), name, t.mapAlternative(f, at).name)
	return name
}

// needsTag reports whether f has constraints that only a struct tag can express, or is
// an infinitely nested container. A union member has no tag.
func (t *typeMapper) needsTag(f *normalize.Alternative, depth int) bool {
	rules, _ := partitionRules(f)
	constants := hasConstants(f) && fitsGoType(f, f.Enum...)
	if len(rules) > 0 && !isStruct(f) || f.Enum != nil && !constants || depth > maxNesting {
		return true
	}
	inner := cmp.Or(f.Items, f.Additional).NotNull()
	return !isStruct(f) && len(inner) == 1 && t.needsTag(inner[0], depth+1)
}
