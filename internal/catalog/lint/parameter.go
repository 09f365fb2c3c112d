package lint

import (
	"slices"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/normalize"
)

// A lintTarget is a tool and the flattened list of its parameters.
type lintTarget struct {
	catalog.Tool
	parameters []parameter
}

// A parameter is a property of the arguments, at any depth.
type parameter struct {
	path, name  string
	description string
	schema      *normalize.Node
	value       *normalize.Alternative // its only non-null alternative or that of its items; may be nil
	parent      *normalize.Alternative // the object that contains it
}

// maxVisits limits the traversal of a schema whose intersections grow exponentially.
const maxVisits = 100_000

// maxDescriptionBytes is how many bytes of a description the rules read, as any number of parameters may share one.
const maxDescriptionBytes = 4096

func collectParameters(t catalog.Tool) []parameter {
	schema, err := normalize.Parse(t.Input)
	if err != nil {
		return nil // catalog.Parse rejects it, and the generator writes none
	}
	var parameters []parameter
	visited, listed := map[*normalize.Alternative]bool{}, map[string]bool{}
	var visit func(n *normalize.Node, path string)
	visit = func(n *normalize.Node, path string) {
		for _, f := range n.Alternatives() {
			if visited[f] || f.AcceptsAllOfKind() || len(visited) == maxVisits {
				continue
			}
			visited[f] = true
			for _, p := range f.Properties {
				at := path + jsontree.PointerToken(p.Name)
				if !listed[at] && (path != "" || !t.Injects(p.Name)) {
					listed[at] = true
					text := p.Schema.Annotation("description").Str()
					parameters = append(parameters, parameter{at, p.Name, text[:min(len(text), maxDescriptionBytes)], p.Schema, getSingleValueType(p.Schema), f})
				}
				visit(p.Schema, at)
			}
			visit(f.Items, path)
			visit(f.Additional, path)
		}
	}
	visit(schema.Root, "")
	return parameters
}

func getSingleValueType(n *normalize.Node) *normalize.Alternative {
	f := getSingleAlternative(n)
	if f != nil && f.Kind == jsontree.Array {
		return getSingleAlternative(f.Items)
	}
	return f
}

func getSingleAlternative(n *normalize.Node) *normalize.Alternative {
	if alternatives := n.NotNull(); len(alternatives) == 1 {
		return alternatives[0]
	}
	return nil
}

// isNonEnum reports whether p has the given kind and no enum.
func (p parameter) isNonEnum(kind jsontree.Kind) bool {
	return p.value != nil && p.value.Kind == kind && p.value.Enum == nil
}

func (p parameter) hasRule(keywords ...string) bool {
	return slices.ContainsFunc(p.value.Rules, func(r normalize.Rule) bool { return slices.Contains(keywords, r.Keyword) })
}
