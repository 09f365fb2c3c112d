package normalize

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Rule is a condition on a value, such as a bound or a pattern. An opaque
// rule is one that this package does not reason about, such as "not".
type Rule struct {
	Keyword string
	Value   *jsontree.Value // nil if the rule is opaque

	opaque *Node
}

var (
	simpleKeywords = map[jsontree.Kind][]string{
		jsontree.Number: {"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "format"},
		jsontree.String: {"minLength", "maxLength", "pattern", "format"},
		jsontree.Array:  {"minItems", "maxItems", "uniqueItems"},
		jsontree.Object: {"minProperties", "maxProperties"},
	}
	opaqueKeywords = map[jsontree.Kind][]string{
		jsontree.Array:  {"prefixItems", "contains", "unevaluatedItems"},
		jsontree.Object: {"patternProperties", "dependentRequired", "dependentSchemas", "dependencies", "unevaluatedProperties"},
	}
	// dependentKeywords lists the keywords on which the meaning of an opaque one depends.
	dependentKeywords = map[string][]string{
		"if":                {"then", "else"},
		"items":             {"additionalItems"},
		"prefixItems":       {"items"},
		"contains":          {"minContains", "maxContains"},
		"patternProperties": {"properties", "additionalProperties"},
	}
	// exclusiveKeywords maps a bound to the keyword that, if true, makes it exclusive.
	exclusiveKeywords = map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}

	// Annotations lists the keywords that describe a value and do not constrain it.
	Annotations = []string{"description", "title", "default", "examples", "example", "deprecated", "readOnly", "writeOnly"}
)

func (n *Node) collectRules(kind jsontree.Kind) []Rule {
	var rules []Rule
	for _, keyword := range simpleKeywords[kind] {
		v := n.getKeyword(keyword)
		switch {
		case v == nil || keyword == "uniqueItems" && !v.IsTrue() || v.Is(jsontree.Bool) && kind == jsontree.Number:
			continue
		case keyword != "pattern" && keyword != "format" && v.Is(jsontree.String):
			v = jsontree.NewNumber(v.Text)
		}
		if kind != jsontree.Number && strings.HasPrefix(keyword, "min") && v.Decimal().Sign() <= 0 {
			continue
		}
		if exclusive := exclusiveKeywords[keyword]; exclusive != "" && n.getKeyword(exclusive).IsTrue() {
			keyword = exclusive
		}
		rules = append(rules, Rule{Keyword: keyword, Value: v})
	}
	for _, keyword := range append([]string{"not", "if", "$dynamicRef", "$recursiveRef"}, opaqueKeywords[kind]...) {
		if n.getKeyword(keyword) != nil {
			rules = append(rules, Rule{Keyword: keyword, opaque: n})
		}
	}
	if kind == jsontree.Array && n.getKeyword("items").Is(jsontree.Array) { // a tuple, before 2020-12
		rules = append(rules, Rule{Keyword: "items", opaque: n})
	}
	return rules
}

// Opaque reports whether the rule is one that this package does not reason about.
func (r Rule) Opaque() bool { return r.opaque != nil }

// Text returns a canonical text of r. Two rules with the same keyword and text are equivalent.
func (r Rule) Text() string {
	if r.opaque == nil {
		return r.Value.Canonical()
	}
	if text, known := r.opaque.schema.ruleTexts[r]; known {
		return text
	}
	p := printer{schema: r.opaque.schema, numbers: map[*Node]int{}}
	for _, n := range r.opaque.getLeaves() {
		if r.opaque.Source == nil || strings.HasPrefix(r.Keyword, "unevaluated") {
			p.writeNode(n)
			continue
		}
		for _, keyword := range append([]string{r.Keyword}, dependentKeywords[r.Keyword]...) {
			p.writeKeyword(n, keyword, n.Source.Get(keyword))
		}
	}
	p.schema.ruleTexts[r] = p.String()
	return p.String()
}

// Text returns a canonical text of n, which does not depend on the names of definitions
// or on the order of members, required names, types and enum values.
func (n *Node) Text() string {
	p := printer{schema: n.schema, numbers: map[*Node]int{}, annotations: true}
	p.writeNode(n)
	return p.String()
}

// A printer writes schemas in a canonical notation, and follows each reference once.
type printer struct {
	strings.Builder
	schema      *Schema
	numbers     map[*Node]int
	annotations bool
}

func (p *printer) writeNode(n *Node) {
	if number, seen := p.numbers[n]; seen {
		fmt.Fprintf(p, "#%d", number)
		return
	}
	p.numbers[n] = len(p.numbers)
	p.WriteString("(" + n.Source.Text)
	for _, m := range sortMembers(n.Source.Members) {
		if !isDefinitionsKeyword(m.Key) && (p.annotations || !slices.Contains(Annotations, m.Key)) {
			p.writeKeyword(n, m.Key, m.Value)
		}
	}
	p.WriteString(")")
}

func (p *printer) writeKeyword(n *Node, keyword string, v *jsontree.Value) {
	fmt.Fprintf(p, "%q:", keyword)
	switch {
	case keyword == "$ref" && n.ref != nil:
		p.writeNode(n.ref)
	case keyword == "$ref" || keyword == "$dynamicRef":
		p.writeValue(v)
		p.WriteString(p.schema.digestNamed())
	case v.Is(jsontree.Array) && (keyword == "required" || keyword == "enum" || keyword == "type"):
		set := map[string]bool{}
		for _, item := range v.Items {
			set[item.Canonical()] = true
		}
		fmt.Fprint(p, slices.Sorted(maps.Keys(set)))
	default:
		p.writeValue(v)
	}
}

// digestNamed returns a digest of the subschemas that have an $id or an anchor, because
// an unresolved reference may target any of them.
func (s *Schema) digestNamed() string {
	if s.namedDigest == "" {
		s.namedDigest = "?" // terminates recursion through references in those subschemas
		p := printer{schema: s, numbers: map[*Node]int{}}
		for _, n := range s.named {
			p.writeNode(n)
		}
		s.namedDigest = fmt.Sprintf("%x", sha256.Sum256([]byte(p.String())))
	}
	return s.namedDigest
}

func (p *printer) writeValue(v *jsontree.Value) {
	switch n := p.schema.bySource[v]; {
	case n != nil:
		p.writeNode(n)
	case len(v.List())+len(v.Pairs()) == 0:
		p.WriteString(v.Canonical() + ",")
	default:
		p.WriteString("[")
		for _, item := range v.Items {
			p.writeValue(item)
		}
		for _, m := range sortMembers(v.Members) {
			fmt.Fprintf(p, "%q:", m.Key)
			p.writeValue(m.Value)
		}
		p.WriteString("]")
	}
}

func sortMembers(members []jsontree.Member) []jsontree.Member {
	return slices.SortedFunc(slices.Values(members), func(a, b jsontree.Member) int { return strings.Compare(a.Key, b.Key) })
}
