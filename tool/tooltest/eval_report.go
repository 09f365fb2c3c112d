package tooltest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/routing/evalset"
)

// A Metric is something that an [Eval] measures, as a share from 0 to 1.
type Metric string

const (
	// PickAccuracy is the share of requests for which the model called every
	// needed tool and no other. For one tool, it is taken over the requests
	// that need it.
	PickAccuracy Metric = "pick accuracy"
	// ArgumentAccuracy is the share of expected arguments that a valid call
	// had, first time or repaired, where the model called that tool at all.
	ArgumentAccuracy Metric = "argument accuracy"
	// RepairRate is how often a needed tool's first call was invalid.
	RepairRate Metric = "repair rate"
)

var metrics = []Metric{PickAccuracy, ArgumentAccuracy, RepairRate}

// EachTool as a gate's Tool applies the threshold to each tool separately.
const EachTool = "*"

// A Gate is a threshold: the minimum accuracy, or the maximum repair rate, that
// passes. A gate with nothing to measure fails.
type Gate struct {
	Metric    Metric
	Threshold float64
	// Tool is empty for the whole set, a tool's name, or EachTool.
	Tool string
}

// A Ratio is Count out of Total.
type Ratio struct{ Count, Total int }

func (r Ratio) String() string {
	if r.Total == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%% (%d/%d)", 100*float64(r.Count)/float64(r.Total), r.Count, r.Total)
}

// EvalScores has the value of each metric.
type EvalScores map[Metric]Ratio

func (s EvalScores) addCounts(metric Metric, count, total int) {
	s[metric] = Ratio{s[metric].Count + count, s[metric].Total + total}
}

// An EvalReport is the outcome of an [Eval].
type EvalReport struct {
	Overall EvalScores
	Tools   map[string]EvalScores
	// Mistakes has a line for each thing that the model got wrong.
	Mistakes []string
	// Failures has a sentence for each gate that was not met.
	Failures []string
}

func (r *EvalReport) addCase(j *scorer, c evalset.Case, answer modelAnswer) {
	v := j.scoreCase(c, answer)
	mistake := func(format string, args ...any) {
		r.Mistakes = append(r.Mistakes, fmt.Sprintf("line %d, %.60q: ", c.Line, c.Query)+fmt.Sprintf(format, args...))
	}
	names := slices.Sorted(maps.Keys(v.needed))
	var called []string
	for _, name := range names {
		use := v.needed[name]
		called = append(called, slices.Repeat([]string{name}, min(use.calls, use.expectedCalls))...)
	}
	picked := len(called) == len(c.Tools) && len(v.unexpectedTools) == 0
	if !picked {
		mistake("called %q, expected %q", append(called, v.unexpectedTools...), c.Tools)
	}
	r.Overall.addCounts(PickAccuracy, oneIf(picked), 1)
	for _, name := range names {
		if r.Tools[name] == nil {
			r.Tools[name] = EvalScores{}
		}
		r.Tools[name].addCounts(PickAccuracy, oneIf(picked), 1)
		use := v.needed[name]
		if use.calls == 0 {
			continue
		}
		if use.repaired {
			mistake("%s needed a repair: %q", name, use.problem)
		}
		expectedValues := expectedArguments(c, name)
		unmet := findUnmatched(expectedValues, use.valid, j.schemas[name])
		for _, expected := range unmet {
			mistake("the valid calls to %s were %s, expected %s", name, use.valid, expected)
		}
		for _, scores := range []EvalScores{r.Overall, r.Tools[name]} {
			scores.addCounts(RepairRate, oneIf(use.repaired), 1)
			scores.addCounts(ArgumentAccuracy, len(expectedValues)-len(unmet), len(expectedValues))
		}
	}
}

func expectedArguments(c evalset.Case, name string) []*jsontree.Value {
	var expectedValues []*jsontree.Value
	arguments, _ := c.Arguments() // checkCase has read them
	for i, expected := range arguments {
		if c.Tools[i] == name && expected != nil {
			expectedValues = append(expectedValues, expected)
		}
	}
	return expectedValues
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (r *EvalReport) checkGates(gates []Gate) {
	for _, g := range gates {
		switch g.Tool {
		case "":
			r.checkThreshold(g, "overall", r.Overall)
		case EachTool:
			measured := false
			for _, name := range slices.Sorted(maps.Keys(r.Tools)) {
				if r.Tools[name][g.Metric].Total > 0 {
					measured = true
					r.checkThreshold(g, "of "+name, r.Tools[name])
				}
			}
			if !measured {
				r.checkThreshold(g, "of each tool", nil)
			}
		default:
			r.checkThreshold(g, "of "+g.Tool, r.Tools[g.Tool])
		}
	}
}

func (r *EvalReport) checkThreshold(g Gate, scope string, scores EvalScores) {
	ratio := scores[g.Metric]
	var problem string
	switch share := float64(ratio.Count) / float64(ratio.Total); {
	case ratio.Total == 0:
		problem = "has a gate, but no request measured it"
	case g.Metric == RepairRate && share > g.Threshold:
		problem = fmt.Sprintf("is %s, above the threshold of %v", ratio, g.Threshold)
	case g.Metric != RepairRate && share < g.Threshold:
		problem = fmt.Sprintf("is %s, below the threshold of %v", ratio, g.Threshold)
	default:
		return
	}
	r.Failures = append(r.Failures, fmt.Sprintf("%s %s %s", g.Metric, scope, problem))
}

// String returns the mistakes and a table of the scores.
func (r *EvalReport) String() string {
	var b strings.Builder
	for _, mistake := range r.Mistakes {
		fmt.Fprintln(&b, mistake)
	}
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "tool\t%s\t%s\t%s\n", PickAccuracy, ArgumentAccuracy, RepairRate)
	row := func(name string, s EvalScores) {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", name, s[PickAccuracy], s[ArgumentAccuracy], s[RepairRate])
	}
	for _, name := range slices.Sorted(maps.Keys(r.Tools)) {
		row(name, r.Tools[name])
	}
	row("overall", r.Overall)
	table.Flush()
	return b.String()
}
