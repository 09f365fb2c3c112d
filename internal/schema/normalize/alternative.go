package normalize

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// maxAlternatives limits the alternatives of one node. A union that would expand past
// it becomes an opaque rule.
const maxAlternatives = 1024

// An Alternative is one case of a schema: the values of one JSON kind that satisfy a
// set of constraints. Alternatives are shared and must not be modified.
type Alternative struct {
	Node    *Node // the schema that declares its structure; may be nil
	Kind    jsontree.Kind
	Integer bool
	Enum    []EnumValue // nil for any value
	Rules   []Rule

	Properties []Property
	Required   []string
	Additional *Node // of an object's other properties
	Keys       *Node
	Items      *Node
}

// An EnumValue is one value of an enum.
type EnumValue struct {
	Value *jsontree.Value
	Doc   string
}

// A Property is a declared member of an object.
type Property struct {
	Name   string
	Schema *Node
}

// KindCount is how many kinds of JSON value there are.
const KindCount = 6

var kinds = []jsontree.Kind{jsontree.String, jsontree.Number, jsontree.Bool, jsontree.Array, jsontree.Object, jsontree.Null}

var anyAlternatives = func() (alternatives []*Alternative) {
	for _, kind := range kinds {
		alternatives = append(alternatives, &Alternative{Kind: kind})
	}
	return alternatives
}()

// Type returns the name of the alternative's type in JSON Schema.
func (f *Alternative) Type() string {
	if f.Integer {
		return "integer"
	}
	return f.Kind.String()
}

// AcceptsAllOfKind reports whether f accepts every value of its kind.
func (f *Alternative) AcceptsAllOfKind() bool { return f.Enum == nil && !f.Integer && f.hasOnlyEnum() }

// Unconstrained is like AcceptsAllOfKind, but ignores opaque rules.
func (f *Alternative) Unconstrained() bool {
	return f.Enum == nil && !f.Integer && !f.hasStructure() && !slices.ContainsFunc(f.Rules, func(r Rule) bool { return !r.Opaque() })
}

func (f *Alternative) hasOnlyEnum() bool {
	return len(f.Rules) == 0 && !f.hasStructure()
}

func (f *Alternative) hasStructure() bool {
	return len(f.Properties)+len(f.Required) > 0 || f.Additional != nil || f.Keys != nil || f.Items != nil
}

// Size estimates the cost of processing f, excluding its subschemas.
func (f *Alternative) Size() int {
	size := len(f.Enum) + len(f.Properties) + len(f.Required)
	for _, r := range f.Rules {
		size += 1 + len(r.Text())/32
	}
	return size
}

// PropertyMap returns the alternative's properties by name.
func (f *Alternative) PropertyMap() map[string]*Node {
	byName := make(map[string]*Node, len(f.Properties))
	for _, p := range f.Properties {
		byName[p.Name] = p.Schema
	}
	return byName
}

// RequiredSet returns the names of the required properties.
func (f *Alternative) RequiredSet() map[string]bool {
	set := make(map[string]bool, len(f.Required))
	for _, name := range f.Required {
		set[name] = true
	}
	return set
}

// Values returns the canonical text of each value of the enum.
func (f *Alternative) Values() map[string]bool {
	set := make(map[string]bool, len(f.Enum))
	for _, c := range f.Enum {
		set[c.Value.Canonical()] = true
	}
	return set
}

// AcceptsAny reports whether n accepts any JSON.
func (n *Node) AcceptsAny() bool {
	alternatives := n.Alternatives()
	return !slices.ContainsFunc(kinds, func(kind jsontree.Kind) bool {
		return !slices.ContainsFunc(OfKind(alternatives, kind), (*Alternative).AcceptsAllOfKind)
	})
}

// AcceptsNothing reports whether n has no alternatives, like the schema false.
func (n *Node) AcceptsNothing() bool { return len(n.Alternatives()) == 0 }

// NotNull returns the alternatives of n other than null.
func (n *Node) NotNull() []*Alternative {
	return slices.DeleteFunc(slices.Clone(n.Alternatives()), func(f *Alternative) bool { return f.Kind == jsontree.Null })
}

// OfKind returns those alternatives that are of one kind.
func OfKind(alternatives []*Alternative, kind jsontree.Kind) []*Alternative {
	var found []*Alternative
	for _, f := range alternatives {
		if f.Kind == kind {
			found = append(found, f)
		}
	}
	return found
}

// Alternatives returns alternatives that together accept exactly what n accepts. It
// expands references, unions, allOf and lists of types.
func (n *Node) Alternatives() []*Alternative {
	if n == nil {
		return anyAlternatives
	}
	if n.alternatives == nil {
		n.alternatives = append([]*Alternative{}, n.computeAlternatives()...)
	}
	return n.alternatives
}

// approximateAlternatives returns alternatives that accept a superset of n. It ignores
// unions, so it is safe to call while an enclosing union is being expanded.
func (n *Node) approximateAlternatives() []*Alternative {
	if n == nil {
		return anyAlternatives
	}
	if n.approximation == nil {
		alternatives := anyAlternatives
		if n.Source != nil {
			alternatives = n.computeLocalAlternatives()
		}
		for _, other := range slices.Concat(n.parts, n.getChildren("allOf"), []*Node{n.ref}) {
			alternatives, _ = intersectAlternatives(alternatives, other.approximateAlternatives()) // one alternative per kind cannot exceed the limit
		}
		n.approximation = append([]*Alternative{}, n.applyNullable(alternatives)...)
	}
	return n.approximation
}

func (n *Node) computeAlternatives() []*Alternative {
	if n.Source == nil {
		alternatives, ok := intersectAll(n.parts)
		if !ok {
			return n.addOpaqueRule(anyAlternatives, "allOf")
		}
		return alternatives
	}
	alternatives := n.computeLocalAlternatives()
	for _, keyword := range []string{"$ref", "allOf", "anyOf", "oneOf"} {
		if n.getKeyword(keyword) == nil {
			continue
		}
		others, ok := n.applyKeyword(keyword)
		if ok {
			others, ok = intersectAlternatives(alternatives, others)
		}
		if !ok {
			others = n.addOpaqueRule(alternatives, keyword)
		}
		alternatives = others
	}
	return n.applyNullable(alternatives)
}

// applyNullable applies OpenAPI 3.0's nullable.
func (n *Node) applyNullable(alternatives []*Alternative) []*Alternative {
	if n.getKeyword("nullable").IsTrue() && OfKind(alternatives, jsontree.Null) == nil {
		alternatives = append(slices.Clone(alternatives), &Alternative{Kind: jsontree.Null})
	}
	return alternatives
}

// applyKeyword returns the alternatives of a keyword that applies other schemas to the same value.
func (n *Node) applyKeyword(keyword string) (alternatives []*Alternative, ok bool) {
	switch keyword {
	case "$ref":
		return n.ref.Alternatives(), n.ref != nil
	case "allOf":
		return intersectAll(n.getChildren(keyword))
	}
	var union unionBuilder
	for _, branch := range n.getChildren(keyword) {
		union.addBranch(branch.Alternatives())
		if len(union.alternatives) > maxAlternatives {
			return nil, false
		}
	}
	if keyword == "oneOf" && !union.isExclusive() {
		return n.addOpaqueRule(union.alternatives, keyword), true
	}
	return union.alternatives, true
}

// addOpaqueRule returns alternatives with one of n's keywords added as an opaque rule.
func (n *Node) addOpaqueRule(alternatives []*Alternative, keyword string) []*Alternative {
	restricted := make([]*Alternative, len(alternatives))
	for i, f := range alternatives {
		g := *f
		g.Rules = append(slices.Clip(f.Rules), Rule{Keyword: keyword, opaque: n})
		restricted[i] = &g
	}
	return restricted
}

// computeLocalAlternatives reads the keywords that do not apply other schemas to the same value.
func (n *Node) computeLocalAlternatives() []*Alternative {
	if not := n.getKeyword("not"); n.Source.IsFalse() || not.IsTrue() || not.Is(jsontree.Object) && not.Members == nil {
		return nil
	}
	types, known := n.getTypeNames()
	var alternatives []*Alternative
	for _, kind := range kinds {
		integer := kind == jsontree.Number && slices.Contains(types, "integer") && !slices.Contains(types, "number")
		if !integer && types != nil && known && !slices.Contains(types, kind.String()) {
			continue
		}
		f := &Alternative{Node: n, Kind: kind, Integer: integer && known, Rules: n.collectRules(kind)}
		if n.fillEnum(f) {
			n.fillStructure(f)
			alternatives = append(alternatives, f)
		}
	}
	if !known {
		return n.addOpaqueRule(alternatives, "type")
	}
	return alternatives
}

// getTypeNames returns the node's type names in lower case (Gemini writes capitals),
// and whether JSON Schema knows them all.
func (n *Node) getTypeNames() (names []string, known bool) {
	names = n.getKeyword("type").Strings()
	if n.getKeyword("type").Is(jsontree.String) {
		names = []string{n.getKeyword("type").Text}
	}
	known = true
	for i, name := range names {
		names[i] = strings.ToLower(name)
		known = known && (names[i] == "integer" || slices.ContainsFunc(kinds, func(k jsontree.Kind) bool { return k.String() == names[i] }))
	}
	return names, known
}

// fillEnum fills in the enum, and reports whether any value of f's kind is left.
func (n *Node) fillEnum(f *Alternative) bool {
	values, constant := n.getKeyword("enum").List(), n.Source.Get("const")
	switch {
	case constant == nil && n.getKeyword("enum") == nil:
		return true
	case constant != nil && n.getKeyword("enum") != nil && !slices.ContainsFunc(values, constant.Equal):
		return false
	case constant != nil:
		values = []*jsontree.Value{constant}
	}
	seen := map[string]bool{}
	for _, v := range values {
		if v.Kind == f.Kind && (!f.Integer || v.Decimal().IsInteger()) && !seen[v.Canonical()] {
			seen[v.Canonical()] = true
			f.Enum = append(f.Enum, EnumValue{Value: v})
		}
	}
	if len(values) == 1 && f.Enum != nil {
		f.Enum[0].Doc = n.getKeyword("description").Str()
	}
	if f.Kind == jsontree.Null || f.Kind == jsontree.Bool && len(f.Enum) == 2 {
		f.Enum = nil // every value of the kind
	}
	return len(seen) > 0
}

func (n *Node) fillStructure(f *Alternative) {
	switch f.Kind {
	case jsontree.Array:
		if n.getKeyword("prefixItems") == nil { // otherwise items is part of that rule
			f.Items = n.getChild("items")
		}
	case jsontree.Object:
		required := n.getKeyword("required").Strings()
		for _, m := range n.getKeyword("properties").Pairs() {
			f.Properties = append(f.Properties, Property{m.Key, n.schema.bySource[m.Value]})
			if m.Value.Get("required").IsTrue() { // draft 3 syntax, still common
				required = append(required, m.Key)
			}
		}
		f.Required = Distinct(required)
		f.Keys = n.getChild("propertyNames")
		if n.getKeyword("patternProperties") == nil { // otherwise additionalProperties is part of that rule
			f.Additional = n.getChild("additionalProperties")
		}
	}
}

// Distinct removes duplicates from items in place, and preserves their order.
func Distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		repeat := seen[item]
		seen[item] = true
		return repeat
	})
}

// Nothing returns a node that accepts no value.
func Nothing() *Node { return &Node{Source: jsontree.NewBool(false), alternatives: []*Alternative{}} }
