package search_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/internal/routing/search"
	"github.com/toolgen/toolgen/internal/testing/shareddata"
)

func loadDataset(t testing.TB, set string) ([]search.Doc, []evalset.Case) {
	var tools []struct {
		Name, Description string
		InputSchema       *jsontree.Value
	}
	if err := json.Unmarshal(shareddata.Read(t, "routing/"+set+"/catalog.json"), &tools); err != nil {
		t.Fatal(err)
	}
	var docs []search.Doc
	var names []string
	for _, tool := range tools {
		docs = append(docs, search.Doc{Name: tool.Name, Description: tool.Description, Schema: tool.InputSchema})
		names = append(names, tool.Name)
	}
	cases, err := evalset.Read(shareddata.Path(t, "routing/"+set+"/queries.jsonl"), names)
	if err != nil {
		t.Fatal(err)
	}
	return docs, cases
}

// measureRecall returns recall@10 in percent.
func measureRecall(docs []search.Doc, cases []evalset.Case) float64 {
	index := search.New(docs)
	var sum float64
	for _, c := range cases {
		for _, match := range index.Top(c.Query, 10, acceptAll) {
			if slices.Contains(c.Tools, docs[match.Doc].Name) {
				sum += 100 / float64(len(c.Tools))
			}
		}
	}
	return sum / float64(len(cases))
}

func acceptAll(int) bool { return true }

// splitExamples takes each tool's first n single-tool queries as its examples, and
// returns the other single-tool queries.
func splitExamples(cases []evalset.Case, n int) (examples map[string][]string, rest []evalset.Case) {
	examples = map[string][]string{}
	for _, c := range cases {
		switch name := c.Tools[0]; {
		case len(c.Tools) > 1:
		case len(examples[name]) < n:
			examples[name] = append(examples[name], c.Query)
		default:
			rest = append(rest, c)
		}
	}
	return examples, rest
}

func atLeast(t *testing.T, what string, got, expected float64) {
	t.Helper()
	t.Logf("%s: %.2f", what, got)
	if got < expected {
		t.Errorf("%s is %.2f, expected at least %.2f", what, got, expected)
	}
}

func TestRecall(t *testing.T) {
	for set, expected := range map[string]float64{"bfcl-live": 93.5, "metatool": 76.5, "livemcp": 46} {
		atLeast(t, set, measureRecall(loadDataset(t, set)), expected)
	}
}

func TestRecallWithExamples(t *testing.T) {
	docs, cases := loadDataset(t, "metatool")
	examples, rest := splitExamples(cases, 5)
	for i := range docs {
		docs[i].Examples = examples[docs[i].Name]
	}
	atLeast(t, "recall with five examples a tool", measureRecall(docs, rest), 87.5)
}

func TestExamplesDoNotPenalizeOtherTools(t *testing.T) {
	docs, cases := loadDataset(t, "metatool")
	examples, rest := splitExamples(cases, 5)
	for _, tenths := range []int{1, 3, 5, 7, 9} {
		taught := slices.Clone(docs)
		has := map[string]bool{}
		for i, doc := range docs {
			if i%10 < tenths {
				taught[i].Examples, has[doc.Name] = examples[doc.Name], true
			}
		}
		var with, without []evalset.Case
		for _, c := range rest {
			if has[c.Tools[0]] {
				with = append(with, c)
			} else {
				without = append(without, c)
			}
		}
		share := fmt.Sprintf("examples on %d0%% of tools", tenths)
		atLeast(t, share+", change for the others", measureRecall(taught, without)-measureRecall(docs, without), -1)
		atLeast(t, share+", change for those", measureRecall(taught, with)-measureRecall(docs, with), 4)
	}
}

// The examples are model-written, from each tool's definition alone.
func TestRecallWithModelWrittenExamples(t *testing.T) {
	for set, expected := range map[string]float64{"bfcl-live": 95.8, "metatool": 86.5} {
		docs, cases := loadDataset(t, set)
		var examples map[string][]string
		if err := json.Unmarshal(shareddata.Read(t, "routing/"+set+"/examples.json"), &examples); err != nil {
			t.Fatal(err)
		}
		for i := range docs {
			docs[i].Examples = examples[docs[i].Name]
		}
		atLeast(t, set, measureRecall(docs, cases), expected)
	}
}
