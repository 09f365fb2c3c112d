// Package eval scores routing: how often the tools that a request needs are
// among those that package route would pick for it, and what that saves.
package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/internal/routing/search"
)

// Options adjust a run. The zero value scores the router's defaults.
type Options struct {
	// Limit is how many tools are picked for a request; 10 if zero. Misses and
	// tokens are counted at this depth.
	Limit int
	// MinRecall maps a depth to the minimum recall, from 0 to 1.
	MinRecall map[int]float64
}

// A Report is the outcome of a run.
type Report struct {
	Tools   int `json:"tools"`
	Queries int `json:"queries"` // those that need a tool; the others are not scored
	Limit   int `json:"limit"`
	// Recall maps a depth k to the share of a query's tools that are pinned or
	// among its first k picks, averaged over the queries.
	Recall     map[int]float64 `json:"recall"`
	Tokens     Tokens          `json:"tokens"`
	Misses     []Miss          `json:"misses"`
	Confusions []Confusion     `json:"confusions"` // most frequent first
	Untested   []string        `json:"untested"`   // tools that are routed, but that no query needs
	// Failures has a sentence for each threshold that was not met.
	Failures []string `json:"failures"`
}

// Tokens estimates the prompt tokens of tool definitions in a first request.
type Tokens struct {
	Catalog int     `json:"catalog"`
	Offered int     `json:"offered"` // the mean, with pinned tools and search_tools
	Saved   float64 `json:"saved"`   // as a share of the catalog
}

// A Miss is a tool that a query needs and was not given.
type Miss struct {
	Line   int      `json:"line"`
	Query  string   `json:"query"`
	Tool   string   `json:"tool"`
	Reason string   `json:"reason"`
	Picked []string `json:"picked"`
}

// A Confusion counts the queries for which a wrong tool came first.
type Confusion struct {
	Want  string `json:"want"`
	Got   string `json:"got"`
	Count int    `json:"count"`
}

// missDepth is the ranking depth searched to report the rank of a missed tool.
const missDepth = 50

// Run scores tools on the golden set in the file at path.
func Run(tools []catalog.Tool, path string, options Options) (*Report, error) {
	limit := cmp.Or(options.Limit, search.DefaultLimit)
	report := &Report{
		Tools: len(tools), Limit: limit, Recall: map[int]float64{1: 0, 5: 0, 10: 0, limit: 0},
		Misses: []Miss{}, Confusions: []Confusion{}, Untested: []string{}, Failures: []string{},
	}
	for k, threshold := range options.MinRecall {
		if !(threshold >= 0 && threshold <= 1) {
			return nil, fmt.Errorf("a threshold of %v is not a share from 0 to 1; write 90%% as 0.9", threshold)
		}
		report.Recall[k] = 0
	}
	depths := report.listDepths()
	if depths[0] < 1 {
		return nil, fmt.Errorf("recall cannot be measured in the first %d tools; use 1 or more", depths[0])
	}
	s := newScorer(tools, report)
	cases, err := evalset.Read(path, s.names)
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		if len(c.Tools) > 0 {
			s.scoreCase(c, max(depths[len(depths)-1], missDepth))
		}
	}
	if report.Queries == 0 {
		return nil, fmt.Errorf("%s: no query needs a tool, so there is no routing to score", path)
	}
	s.finishReport()
	for _, k := range depths {
		const rounding = 1e-9 // tolerance for floating-point error
		if threshold := options.MinRecall[k]; report.Recall[k] < threshold-rounding {
			report.Failures = append(report.Failures, fmt.Sprintf("recall@%d is %.4f, below the threshold of %v", k, report.Recall[k], threshold))
		}
	}
	return report, nil
}

// A scorer accumulates a report, one query at a time.
type scorer struct {
	*Report
	tools      []catalog.Tool
	names      []string
	positions  map[string]int
	index      *search.Index
	tokens     []int
	picked     int // tokens, over all queries
	tested     map[string]bool
	confusions map[Confusion]int
}

func newScorer(tools []catalog.Tool, report *Report) *scorer {
	s := &scorer{Report: report, tools: tools, positions: map[string]int{}, tested: map[string]bool{}, confusions: map[Confusion]int{}}
	docs := make([]search.Doc, len(tools))
	for i, t := range tools {
		docs[i] = search.Doc{Name: t.Name, Title: t.Title, Description: t.Description, Schema: t.Input, Examples: t.Meta.When}
		s.names = append(s.names, t.Name)
		s.positions[t.Name] = i
		s.tokens = append(s.tokens, catalog.Tokens(t))
	}
	s.index = search.New(docs)
	return s
}

func (s *scorer) isRoutable(i int) bool {
	return !s.tools[i].Meta.Pinned && s.tools[i].Meta.Deprecated == nil
}

func (s *scorer) scoreCase(c evalset.Case, depth int) {
	s.Queries++
	ranking := []string{}
	for rank, match := range s.index.Top(c.Query, depth, s.isRoutable) {
		ranking = append(ranking, s.names[match.Doc])
		if rank < s.Limit {
			s.picked += s.tokens[match.Doc]
		}
	}
	needed := slices.Compact(slices.Sorted(slices.Values(c.Tools)))
	for _, name := range needed {
		s.tested[name] = true
		meta := s.tools[s.positions[name]].Meta
		rank := slices.Index(ranking, name) + 1
		within := func(k int) bool { return meta.Pinned || rank > 0 && rank <= k }
		for k := range s.Recall {
			if within(k) {
				s.Recall[k] += 1 / float64(len(needed))
			}
		}
		if !within(s.Limit) {
			picked := slices.Clone(ranking[:min(len(ranking), s.Limit)])
			s.Misses = append(s.Misses, Miss{c.Line, c.Query, name, missReason(meta, rank, len(ranking), depth), picked})
		}
		if !meta.Pinned && len(ranking) > 0 && !slices.Contains(needed, ranking[0]) {
			s.confusions[Confusion{Want: name, Got: ranking[0]}]++
		}
	}
}

func missReason(meta catalog.Meta, rank, ranked, depth int) string {
	switch {
	case meta.Deprecated != nil:
		return "deprecated, so never picked"
	case rank > 0:
		return fmt.Sprintf("ranked %d", rank)
	case ranked == depth:
		return fmt.Sprintf("ranked below %d", depth)
	}
	return "too few words in common"
}

func (s *scorer) finishReport() {
	for k := range s.Recall {
		s.Recall[k] = min(s.Recall[k]/float64(s.Queries), 1)
	}
	search := catalog.Tool{Name: search.SearchName, Description: search.SearchDescription, Input: jsontree.MustParse(search.SearchSchema)}
	s.Tokens.Offered = catalog.Tokens(search) + s.picked/s.Queries
	for i, t := range s.tools {
		s.Tokens.Catalog += s.tokens[i]
		if t.Meta.Pinned {
			s.Tokens.Offered += s.tokens[i]
		} else if s.isRoutable(i) && !s.tested[t.Name] {
			s.Untested = append(s.Untested, t.Name)
		}
	}
	s.Tokens.Saved = max(1-float64(s.Tokens.Offered)/float64(s.Tokens.Catalog), 0)
	for confusion, count := range s.confusions {
		confusion.Count = count
		s.Confusions = append(s.Confusions, confusion)
	}
	slices.SortFunc(s.Confusions, func(a, b Confusion) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Want, b.Want), cmp.Compare(a.Got, b.Got))
	})
}
