// Package normalize parses JSON Schemas of any draft and reduces each to a list of
// alternatives. Equivalent notations give the same alternatives, which callers compare,
// lint or convert to Go types.
package normalize

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// maxChain bounds how many $ref, allOf and the like may apply to one value.
const maxChain = 200

// A Schema is a whole schema with its references resolved.
type Schema struct {
	Root       *Node
	Nodes      []*Node           // every subschema as written
	Unresolved []*jsontree.Value // references with no target in this schema

	bySource      map[*jsontree.Value]*Node
	named         []*Node // subschemas with an $id or an anchor
	namedDigest   string
	intersections map[string]*Node
	ruleTexts     map[Rule]string
}

// A Node is one subschema. A nil Node accepts any JSON.
type Node struct {
	Source *jsontree.Value // nil for the intersection of other nodes
	Name   string          // of a definition under $defs

	schema *Schema
	id     int
	ref    *Node
	parts  []*Node // of an intersection

	alternatives, approximation []*Alternative // computed lazily
}

// An Error describes an invalid part of a schema.
type Error struct {
	At     *jsontree.Value
	Reason string
}

func (e *Error) Error() string { return e.Reason }

// Parse reads a schema. It never fetches anything. Its errors are of type *[Error].
func Parse(root *jsontree.Value) (*Schema, error) {
	p := parser{
		Schema:   &Schema{bySource: map[*jsontree.Value]*Node{}, intersections: map[string]*Node{}, ruleTexts: map[Rule]string{}},
		resolver: subschema.NewResolver(root),
		heights:  map[*Node]int{},
	}
	p.Root = p.parseNode(root)
	for i := 0; i < len(p.Nodes); i++ { // resolving can add nodes
		p.resolveRef(p.Nodes[i])
	}
	for _, n := range p.Nodes {
		p.measureChain(n, 0)
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.Schema, nil
}

type parser struct {
	*Schema
	resolver *subschema.Resolver
	heights  map[*Node]int
	err      *Error
}

func (p *parser) recordError(at *jsontree.Value, format string, args ...any) {
	if p.err == nil {
		p.err = &Error{at, fmt.Sprintf(format, args...)}
	}
}

func (p *parser) expectKind(m jsontree.Member, expected string, kinds ...jsontree.Kind) {
	if !slices.Contains(kinds, m.Value.Kind) {
		p.recordError(m.Value, "%s must be %s, not %.40s", m.Key, expected, m.Value)
	}
}

func (p *parser) parseNode(v *jsontree.Value) *Node {
	if n := p.bySource[v]; n != nil {
		return n
	}
	if !v.Is(jsontree.Object) && !v.Is(jsontree.Bool) {
		p.recordError(v, `a schema must be an object such as {"type":"string"}, not %.40s`, v)
	}
	n := &Node{Source: v, schema: p.Schema, id: len(p.Nodes)}
	p.bySource[v] = n
	p.Nodes = append(p.Nodes, n)
	for _, m := range v.Pairs() {
		if m.Value.Kind != jsontree.Null { // SDKs write null for a keyword that is not set
			p.parseKeyword(v, m)
		}
	}
	return n
}

func (p *parser) parseKeyword(owner *jsontree.Value, m jsontree.Member) {
	switch layout := subschema.LayoutOf(m.Key); {
	case layout == subschema.Map && m.Key != "dependencies":
		p.expectKind(m, "an object", jsontree.Object)
	case layout == subschema.List:
		p.expectKind(m, "an array of schemas", jsontree.Array)
	}
	for child := range subschema.InKeyword(m.Key, m.Value) {
		n := p.parseNode(child.Schema)
		if isDefinitionsKeyword(m.Key) {
			n.Name = child.Name
		}
	}
	switch m.Key {
	case "$anchor", "$dynamicAnchor", "$id":
		if owner != p.Nodes[0].Source {
			p.named = append(p.named, p.bySource[owner])
		}
	case "$dynamicRef", "$recursiveRef":
		p.Unresolved = append(p.Unresolved, m.Value)
	case "$ref", "pattern", "format":
		p.expectKind(m, "a string", jsontree.String)
	case "enum":
		p.expectKind(m, "an array", jsontree.Array)
	case "type", "required":
		isScalar := m.Key == "type" && m.Value.Is(jsontree.String) || m.Key == "required" && m.Value.Is(jsontree.Bool)
		if !isScalar && (!m.Value.Is(jsontree.Array) || len(m.Value.Strings()) != len(m.Value.Items)) {
			p.recordError(m.Value, "%s must be a list of names, not %.40s", m.Key, m.Value)
		}
	case "exclusiveMinimum", "exclusiveMaximum":
		if m.Value.Is(jsontree.Bool) { // as in draft 4 and OpenAPI 3.0
			return
		}
		fallthrough
	case "minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		if !jsonscan.IsNumber(m.Value.Text) { // Gemini writes its counts as strings
			p.recordError(m.Value, "%s must be a number, not %.40s", m.Key, m.Value)
		} else if m.Key == "multipleOf" && jsonscan.ParseDecimal(m.Value.Text).Sign() <= 0 {
			p.recordError(m.Value, "multipleOf must be above zero, not %.40s", m.Value)
		}
	}
}

func (p *parser) resolveRef(n *Node) {
	ref := n.getKeyword("$ref")
	if ref == nil {
		return
	}
	target := p.resolver.Resolve(cmp.Or(ref.Text, "#")) // an empty reference names the root
	if target == nil {
		p.Unresolved = append(p.Unresolved, ref)
		return
	}
	n.ref = p.parseNode(target)
}

func isDefinitionsKeyword(keyword string) bool { return keyword == "$defs" || keyword == "definitions" }

// measureChain returns the length of the longest chain of schemas that apply to the
// same value as n. Recursion through a property or an item ends a chain, and is
// allowed.
func (p *parser) measureChain(n *Node, depth int) int {
	const measuring = -1
	height, seen := p.heights[n]
	switch {
	case p.err != nil:
		return 0
	case height == measuring:
		p.recordError(n.Source, "this schema is defined as itself, through a cycle of $ref; recursion must pass through a property or an item")
		return 0
	case !seen && depth <= maxChain:
		p.heights[n] = measuring
		for _, next := range slices.Concat(n.getChildren("allOf"), n.getChildren("anyOf"), n.getChildren("oneOf"),
			[]*Node{n.ref, n.getChild("not"), n.getChild("if"), n.getChild("then"), n.getChild("else")}) {
			if next != nil {
				height = max(height, 1+p.measureChain(next, depth+1))
			}
		}
		p.heights[n] = height
	}
	if depth+height > maxChain {
		p.recordError(n.Source, "more than %d $ref and union steps apply to one value", maxChain)
	}
	return height
}

// getKeyword returns the value of a keyword, or nil if it is absent or null.
func (n *Node) getKeyword(keyword string) *jsontree.Value {
	if v := n.Source.Get(keyword); !v.Is(jsontree.Null) {
		return v
	}
	return nil
}

func (n *Node) getChild(keyword string) *Node { return n.schema.bySource[n.Source.Get(keyword)] }

func (n *Node) getChildren(keyword string) []*Node {
	var nodes []*Node
	for child := range subschema.InKeyword(keyword, n.Source.Get(keyword)) {
		nodes = append(nodes, n.schema.bySource[child.Schema])
	}
	return nodes
}

// Annotation returns an annotation such as "description" or "default", looking
// through the wrappers that only refer to a schema or add null to it.
func (n *Node) Annotation(keyword string) *jsontree.Value {
	for ; n != nil; n = n.getWrappedNode() {
		if v := n.getKeyword(keyword); v != nil {
			return v
		}
		for _, part := range n.parts {
			if v := part.Annotation(keyword); v != nil {
				return v
			}
		}
	}
	return nil
}

func (n *Node) getWrappedNode() *Node {
	if n.ref != nil {
		return n.ref
	}
	branches := slices.Concat(n.getChildren("allOf"), n.getChildren("anyOf"), n.getChildren("oneOf"))
	branches = slices.DeleteFunc(branches, func(b *Node) bool { return b.getKeyword("type").Str() == "null" })
	if len(branches) == 1 {
		return branches[0]
	}
	return nil
}
