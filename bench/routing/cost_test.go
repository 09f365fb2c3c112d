package routing

import (
	"slices"
	"testing"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/tool/route"
)

// measureFirstRequests returns the mean tokens of definitions in the prompt, were each
// request of the GitHub conversations that needs a tool to start its own.
func measureFirstRequests(t testing.TB, p pricing, strategy route.Strategy) float64 {
	tools := readCatalog(t, githubCatalog)
	s := newService(t, tools, route.WithStrategy(strategy))
	cases := slices.DeleteFunc(readCases(t, githubTurns, tools), func(c evalset.Case) bool { return len(c.Tools) == 0 })
	total := 0
	for _, labelled := range cases {
		c := conversation{pricing: p, t: t, service: s}
		c.billRequest(s.beginTurn(t, &c.state, p.dialect, labelled.Query))
		total += countTokens(c.last.definitions)
	}
	return float64(total) / float64(len(cases))
}

func BenchmarkTokens(b *testing.B) {
	for _, p := range pricings {
		b.Run(string(p.dialect), func(b *testing.B) {
			for b.Loop() {
				whole, routed := measureFirstRequests(b, p, route.Whole), measureFirstRequests(b, p, route.Cheapest)
				b.ReportMetric(whole, "whole")
				b.ReportMetric(routed, "routed")
				b.ReportMetric(100*(1-routed/whole), "%saved")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func TestRoutingSavesTokens(t *testing.T) {
	for _, p := range pricings {
		if whole, routed := measureFirstRequests(t, p, route.Whole), measureFirstRequests(t, p, route.Cheapest); routed > 0.15*whole {
			t.Errorf("%s: %.0f tokens of %.0f, expected at most 15%%", p.dialect, routed, whole)
		}
	}
}

var strategies = map[string]route.Strategy{
	"default": route.Cheapest, "whole": route.Whole, "hold": route.Hold,
	"grow": route.Grow, "widen": route.Widen, "fresh": route.Fresh, "defer": route.Defer,
}

// A scenario varies the GitHub conversations.
type scenario struct {
	name  string
	tools int // in the catalog
	turns int
	pause int // see conversation
}

var scenarios = []scenario{
	{name: "standard", tools: 117, turns: 20},
	{name: "short", tools: 117, turns: 3},
	{name: "pauses", tools: 117, turns: 20, pause: 5},
	{name: "50-tools", tools: 50, turns: 20},
	{name: "50-tools-short", tools: 50, turns: 3},
}

// measureCosts returns each strategy's mean cost of a conversation, and the default's
// mean number of searches.
func (s scenario) measureCosts(t testing.TB, p pricing) (costs map[string]float64, searches float64) {
	tools := readCatalog(t, githubCatalog)
	conversations := slices.Collect(slices.Chunk(readCases(t, githubTurns, tools), 20))
	costs = map[string]float64{}
	for name, strategy := range strategies {
		for _, turns := range conversations {
			service := newService(t, shrinkCatalog(tools, turns, s.tools), route.WithStrategy(strategy))
			c := conversation{pricing: p, t: t, service: service, pause: s.pause}
			bill := c.runTurns(turns[:s.turns])
			costs[name] += bill.cost / float64(len(conversations))
			if strategy == route.Cheapest {
				searches += float64(bill.searches) / float64(len(conversations))
			}
		}
	}
	return costs, searches
}

// shrinkCatalog drops the last tools that the turns do not need, until n are left.
func shrinkCatalog(tools []catalog.Tool, turns []evalset.Case, n int) []catalog.Tool {
	tools = slices.Clone(tools)
	for i := len(tools) - 1; len(tools) > n; i-- {
		if !slices.ContainsFunc(turns, func(c evalset.Case) bool { return slices.Contains(c.Tools, tools[i].Name) }) {
			tools = slices.Delete(tools, i, i+1)
		}
	}
	return tools
}

// BenchmarkConversation reports costs in thousands of uncached input tokens.
func BenchmarkConversation(b *testing.B) {
	run := func(name string, s scenario, p pricing) {
		b.Run(name+"/"+string(p.dialect), func(b *testing.B) {
			for b.Loop() {
				costs, searches := s.measureCosts(b, p)
				for name, cost := range costs {
					b.ReportMetric(cost/1000, name)
				}
				b.ReportMetric(searches, "searches")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
	for _, s := range scenarios {
		for _, p := range pricings {
			run(s.name, s, p)
		}
	}
	run("no-cache", scenarios[0], pricing{dialect: pricings[1].dialect, read: 1, write: 1})
}

func TestDefaultStrategyIsTheCheapest(t *testing.T) {
	for _, p := range pricings {
		costs, _ := scenarios[0].measureCosts(t, p)
		for name, cost := range costs {
			if cost < costs["default"] {
				t.Errorf("%s: %s costs %.0f, and the default %.0f", p.dialect, name, cost, costs["default"])
			}
		}
	}
}
