package normalize

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// intersectAll intersects nodes by divide and conquer, so that a long allOf is not
// copied once for each item.
func intersectAll(nodes []*Node) (alternatives []*Alternative, ok bool) {
	switch len(nodes) {
	case 0:
		return anyAlternatives, true
	case 1:
		return nodes[0].Alternatives(), true
	}
	left, leftOK := intersectAll(nodes[:len(nodes)/2])
	right, rightOK := intersectAll(nodes[len(nodes)/2:])
	if !leftOK || !rightOK {
		return nil, false
	}
	return intersectAlternatives(left, right)
}

// intersectAlternatives returns the alternatives for the values that both lists accept.
// ok is false above maxAlternatives pairs.
func intersectAlternatives(left, right []*Alternative) (alternatives []*Alternative, ok bool) {
	pairCount := 0
	for _, b := range right {
		for _, a := range OfKind(left, b.Kind) {
			pairCount++
			if pairCount > maxAlternatives {
				return nil, false
			}
			if f := mergeAlternatives(a, b); f != nil {
				alternatives = append(alternatives, f)
			}
		}
	}
	return alternatives, true
}

// mergeAlternatives returns the intersection of a and b, or nil if it is empty.
func mergeAlternatives(a, b *Alternative) *Alternative {
	switch {
	case a.AcceptsAllOfKind():
		return b
	case b.AcceptsAllOfKind():
		return a
	}
	f := &Alternative{
		Node:       intersectNodes(a.Node, b.Node),
		Kind:       a.Kind,
		Integer:    a.Integer || b.Integer,
		Rules:      Distinct(slices.Concat(a.Rules, b.Rules)),
		Required:   Distinct(slices.Concat(a.Required, b.Required)),
		Additional: intersectNodes(a.Additional, b.Additional),
		Keys:       intersectNodes(a.Keys, b.Keys),
		Items:      intersectNodes(a.Items, b.Items),
	}
	if a.Enum != nil || b.Enum != nil {
		f.Enum = intersectEnums(a, b)
		if len(f.Enum) == 0 {
			return nil
		}
	}
	inA, inB := a.PropertyMap(), b.PropertyMap()
	for _, p := range a.Properties {
		f.Properties = append(f.Properties, Property{p.Name, intersectNodes(p.Schema, cmp.Or(inB[p.Name], b.Additional))})
	}
	for _, p := range b.Properties {
		if inA[p.Name] == nil {
			f.Properties = append(f.Properties, Property{p.Name, intersectNodes(p.Schema, a.Additional)})
		}
	}
	return f
}

// intersectEnums returns the values that two alternatives share; at least one is an enum.
func intersectEnums(a, b *Alternative) []EnumValue {
	if a.Enum == nil {
		a, b = b, a
	}
	allowed := b.Values()
	return slices.DeleteFunc(slices.Clone(a.Enum), func(c EnumValue) bool {
		return b.Enum != nil && !allowed[c.Value.Canonical()] || b.Integer && !c.Value.Decimal().IsInteger()
	})
}

// intersectNodes returns the intersection of two nodes. It returns the same node for
// the same parts, so that a traversal of recursive schemas terminates.
func intersectNodes(a, b *Node) *Node {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	parts := slices.Concat(a.getLeaves(), b.getLeaves())
	slices.SortFunc(parts, func(p, q *Node) int { return cmp.Compare(p.id, q.id) })
	parts = slices.Compact(parts)
	var key []byte
	for _, part := range parts {
		key = fmt.Append(key, part.id, " ")
	}
	known := a.schema.intersections
	if known[string(key)] == nil {
		known[string(key)] = &Node{schema: a.schema, parts: parts}
	}
	return known[string(key)]
}

func (n *Node) getLeaves() []*Node {
	if n.Source == nil {
		return n.parts
	}
	return []*Node{n}
}

// Union returns the alternatives of the values that any of the nodes accepts.
func Union(nodes ...*Node) []*Alternative {
	if len(nodes) == 1 {
		return nodes[0].Alternatives()
	}
	var union unionBuilder
	for _, n := range nodes {
		union.addBranch(n.Alternatives())
	}
	return Distinct(union.alternatives)
}

// A unionBuilder collects the branches of a union, and merges those that only list
// values into one enum for each type.
type unionBuilder struct {
	alternatives []*Alternative
	enums        map[string]*Alternative
	values       map[string]bool
	hasDuplicate bool // some value was listed twice
}

func (u *unionBuilder) addBranch(branch []*Alternative) {
	if u.enums == nil {
		u.enums, u.values = map[string]*Alternative{}, map[string]bool{}
	}
	for _, f := range branch {
		if f.Enum == nil || !f.hasOnlyEnum() {
			u.alternatives = append(u.alternatives, f)
			continue
		}
		for _, c := range f.Enum {
			text := c.Value.Canonical()
			if u.values[text] {
				u.hasDuplicate = true
				continue
			}
			if u.enums[f.Type()] == nil {
				u.enums[f.Type()] = &Alternative{Node: f.Node, Kind: f.Kind, Integer: f.Integer}
				u.alternatives = append(u.alternatives, u.enums[f.Type()])
			}
			u.values[text] = true
			u.enums[f.Type()].Enum = append(u.enums[f.Type()].Enum, c)
		}
	}
}

// isExclusive reports whether the alternatives are pairwise disjoint, in which case
// oneOf is equivalent to anyOf.
func (u *unionBuilder) isExclusive() bool {
	for i, a := range u.alternatives {
		for _, b := range u.alternatives[:i] {
			if !Disjoint(a, b) {
				return false
			}
		}
	}
	return !u.hasDuplicate
}

// Disjoint reports whether it can prove that no value matches both a and b.
func Disjoint(a, b *Alternative) bool {
	return haveDisjointValues(a, b) || a.Kind == jsontree.Object && (requiresExcludedProperty(a, b) || requiresExcludedProperty(b, a))
}

func haveDisjointValues(a, b *Alternative) bool {
	return a.Kind != b.Kind || a.Enum != nil && b.Enum != nil && len(intersectEnums(a, b)) == 0
}

// requiresExcludedProperty reports whether a requires a property that b cannot have, or not with the same value.
func requiresExcludedProperty(a, b *Alternative) bool {
	inA, inB := a.PropertyMap(), b.PropertyMap()
	return slices.ContainsFunc(a.Required, func(name string) bool {
		for _, ours := range cmp.Or(inA[name], a.Additional).approximateAlternatives() {
			for _, theirs := range cmp.Or(inB[name], b.Additional).approximateAlternatives() {
				if !haveDisjointValues(ours, theirs) {
					return false
				}
			}
		}
		return true
	})
}

// Discriminator returns the first required property that has exactly one allowed value.
// Such a property distinguishes the members of most unions.
func (f *Alternative) Discriminator() (name string, value *jsontree.Value) {
	properties := f.PropertyMap()
	for _, name := range f.Required {
		if alternatives := properties[name].Alternatives(); len(alternatives) == 1 && len(alternatives[0].Enum) == 1 {
			return name, alternatives[0].Enum[0].Value
		}
	}
	return "", nil
}
