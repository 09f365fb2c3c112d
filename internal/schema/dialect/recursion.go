package dialect

import (
	"path"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// A traversal selects the properties that a reference search follows.
type traversal bool

const (
	allProperties traversal = false
	requiredOnly  traversal = true
)

// listSuccessors returns the children of schema, other than $defs, and its $ref target.
func listSuccessors(root, schema *jsontree.Value, through traversal) []*jsontree.Value {
	skip := map[*jsontree.Value]bool{}
	for _, def := range schema.Get("$defs").Pairs() {
		skip[def.Value] = true
	}
	if through == requiredOnly {
		required := requiredSet(schema)
		for _, property := range schema.Get("properties").Pairs() {
			skip[property.Value] = !required[property.Key]
		}
	}
	var next []*jsontree.Value
	for child := range subschema.Children(schema) {
		if isConverted(child) && !skip[child.Schema] {
			next = append(next, child.Schema)
		}
	}
	if to := subschema.ResolveRef(root, schema); to != nil {
		next = append(next, to)
	}
	return next
}

// findComponents labels each schema with its strongly connected component, by Tarjan's
// algorithm. found reports whether there is a cycle.
func findComponents(root *jsontree.Value, through traversal) (component map[*jsontree.Value]int, found bool) {
	component = map[*jsontree.Value]int{}
	order := map[*jsontree.Value]int{}
	var open []*jsontree.Value
	var visit func(*jsontree.Value) int
	visit = func(schema *jsontree.Value) (earliest int) {
		order[schema] = len(order) + 1
		earliest, start := order[schema], len(open)
		open = append(open, schema)
		for _, next := range listSuccessors(root, schema, through) {
			if order[next] == 0 {
				earliest = min(earliest, visit(next))
			} else if component[next] == 0 {
				earliest, found = min(earliest, order[next]), true
			}
		}
		if earliest == order[schema] {
			for _, member := range open[start:] {
				component[member] = earliest
			}
			open = open[:start]
		}
		return earliest
	}
	for _, schema := range walkSchemas(root) {
		if order[schema] == 0 {
			visit(schema)
		}
	}
	return component, found
}

func hasCycle(root *jsontree.Value, through traversal) bool {
	if root.Get("$defs") == nil && !hasRefs(root) {
		return false
	}
	_, found := findComponents(root, through)
	return found
}

func hasRefs(root *jsontree.Value) bool {
	for _, schema := range walkSchemas(root) {
		if schema.Get("$ref") != nil {
			return true
		}
	}
	return false
}

// relaxCycles makes the required properties on a cycle optional.
func relaxCycles(root *jsontree.Value) {
	if !hasCycle(root, requiredOnly) {
		return
	}
	component, _ := findComponents(root, requiredOnly)
	for _, schema := range walkSchemas(root) {
		for _, property := range schema.Get("properties").Pairs() {
			if component[property.Value] == component[schema] {
				removeRequired(schema, property.Key)
				appendDescription(property.Value, "Required.")
			}
		}
	}
}

// Inlining is exponential: a union with five recursive members has 5^n copies at depth n. A
// budget of schemas therefore limits the depth.
const (
	maxInlineDepth  = 8   // references followed along one path
	maxInlineCopies = 3   // of one definition along one path
	minInlineBudget = 100 // schemas that any tool may grow to
	inlineGrowth    = 3   // times its own size that a larger one may grow to
)

// inlineRefs returns a schema without references. At the depth limit a reference becomes a
// type and a description.
func inlineRefs(root *jsontree.Value) *jsontree.Value {
	size := 0
	for range walkSchemas(root) {
		size++
	}
	for depth := maxInlineDepth; ; depth-- {
		in := inliner{root: root, depth: depth, budget: max(minInlineBudget, inlineGrowth*size)}
		flat := root.Clone().Set("$defs", nil)
		in.expandRefs(flat)
		if in.budget >= 0 || depth == 0 {
			return flat
		}
	}
}

type inliner struct {
	root   *jsontree.Value
	depth  int
	budget int
	path   []*jsontree.Value // the definitions being expanded
}

func (in *inliner) expandRefs(schema *jsontree.Value) {
	in.budget--
	if in.budget < 0 {
		return
	}
	def := subschema.ResolveRef(in.root, schema)
	switch {
	case def == nil:
		for child := range subschema.Children(schema) {
			if isConverted(child) {
				in.expandRefs(child.Schema)
			}
		}
	case len(in.path) >= in.depth || in.countExpansions(def) >= maxInlineCopies:
		name := path.Base(schema.Get("$ref").Str())
		overlaySchema(schema, in.buildTypeOnlySchema(def), "$ref")
		if slices.Contains(in.path, def) {
			appendDescription(schema, "A nested "+name+", with the same shape as the one around it.")
		} else {
			appendDescription(schema, "A "+name+".")
		}
	default:
		body := def.Clone().Set("$defs", nil)
		in.path = append(in.path, def)
		in.expandRefs(body)
		in.path = in.path[:len(in.path)-1]
		overlaySchema(schema, body, "$ref")
	}
}

func (in *inliner) countExpansions(def *jsontree.Value) (n int) {
	for _, open := range in.path {
		if open == def {
			n++
		}
	}
	return n
}

// buildTypeOnlySchema returns a schema that gives only the JSON types of a definition.
func (in *inliner) buildTypeOnlySchema(def *jsontree.Value) *jsontree.Value {
	branches := jsontree.NewArray()
	for _, alternative := range listAlternatives(in.root, def) {
		branch := jsontree.NewObject().Set("type", alternative.Get("type").Clone())
		if !slices.ContainsFunc(branches.Items, branch.Equal) {
			branches.Items = append(branches.Items, branch)
		}
	}
	switch len(branches.Items) {
	case 0:
		return jsontree.NewObject()
	case 1:
		return branches.Items[0]
	}
	return jsontree.NewObject().Set("anyOf", branches)
}
