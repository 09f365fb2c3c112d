package routing

import (
	"cmp"
	"context"
	"testing"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/internal/testing/shareddata"
	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
)

const (
	githubCatalog = "catalogs/github-mcp.json"
	// githubTurns is three conversations of 20 turns, model-written and model-labelled.
	githubTurns = "testdata/github-conversations.jsonl"
)

func readCatalog(t testing.TB, name string) []catalog.Tool {
	t.Helper()
	file, err := catalog.Read(shareddata.Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return file.Tools
}

func readCases(t testing.TB, path string, tools []catalog.Tool) []evalset.Case {
	t.Helper()
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	cases, err := evalset.Read(path, names)
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// readSet reads one of the public routing sets.
func readSet(t testing.TB, set string) ([]catalog.Tool, []evalset.Case) {
	t.Helper()
	tools := readCatalog(t, "routing/"+set+"/catalog.json")
	return tools, readCases(t, shareddata.Path(t, "routing/"+set+"/queries.jsonl"), tools)
}

// attachHandlers gives a catalog's definitions a handler that does nothing.
func attachHandlers(definitions []catalog.Tool) []tool.Tool {
	tools := make([]tool.Tool, len(definitions))
	for i, d := range definitions {
		tools[i] = testtool.New(d.Name, tool.ReadOnly, func(context.Context, testtool.Args) (any, error) { return nil, nil })
		tools[i].Title, tools[i].Description, tools[i].When = d.Title, cmp.Or(d.Description, d.Name), d.Meta.When
		tools[i].Schemas.Canonical = d.Input.String()
	}
	return tools
}

// A service is a router and its registry.
type service struct {
	router   *route.Router
	registry *tool.Registry
}

func newService(t testing.TB, definitions []catalog.Tool, options ...route.Option) service {
	t.Helper()
	router, err := route.New(attachHandlers(definitions), options...)
	if err != nil {
		t.Fatal(err)
	}
	registry, err := tool.NewRegistry(router.Tools())
	if err != nil {
		t.Fatal(err)
	}
	return service{router, registry}
}

// beginTurn starts a turn and selects its tools.
func (s service) beginTurn(t testing.TB, state *route.State, d tool.Dialect, message string) (*tool.Turn, *route.Selection) {
	turn := s.registry.Turn(tool.Caller{})
	selection, err := s.router.Select(t.Context(), turn, state, d, message)
	if err != nil {
		t.Fatal(err)
	}
	return turn, selection
}
