package routing

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/catalog/eval"
	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/internal/testing/shareddata"
)

// BenchmarkRecall reports what `toolgen eval` does for each public set.
func BenchmarkRecall(b *testing.B) {
	for _, set := range []string{"bfcl-live", "metatool", "livemcp"} {
		b.Run(set, func(b *testing.B) {
			tools, _ := readSet(b, set)
			reportRecall(b, tools, shareddata.Path(b, "routing/"+set+"/queries.jsonl"))
		})
	}
	b.Run("github", func(b *testing.B) { reportRecall(b, readCatalog(b, githubCatalog), githubTurns) })
}

func reportRecall(b *testing.B, tools []catalog.Tool, queries string) {
	for b.Loop() {
		for k, share := range measureRecall(b, tools, queries) {
			b.ReportMetric(100*share, fmt.Sprintf("recall@%d", k))
		}
	}
	b.ReportMetric(0, "ns/op")
}

func measureRecall(t testing.TB, tools []catalog.Tool, queries string) map[int]float64 {
	report, err := eval.Run(tools, queries, eval.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report.Recall
}

// BenchmarkExamples gives tools their first five single-tool queries as
// //tool:when lines, and scores the other single-tool queries.
func BenchmarkExamples(b *testing.B) {
	for _, count := range []int{0, 5} {
		b.Run(fmt.Sprint("metatool/examples=", count), func(b *testing.B) {
			tools, cases := readSet(b, "metatool")
			rest := addExamples(tools, cases)
			for i := range tools {
				tools[i].Meta.When = tools[i].Meta.When[:min(count, len(tools[i].Meta.When))]
			}
			reportRecall(b, tools, writeCases(b, rest))
		})
	}
}

// BenchmarkSuggestedExamples gives each tool five model-written requests, as toolgen suggest would.
func BenchmarkSuggestedExamples(b *testing.B) {
	for _, set := range []string{"bfcl-live", "metatool"} {
		b.Run(set, func(b *testing.B) {
			tools, _ := readSet(b, set)
			var examples map[string][]string
			if err := json.Unmarshal(shareddata.Read(b, "routing/"+set+"/examples.json"), &examples); err != nil {
				b.Fatal(err)
			}
			for i := range tools {
				tools[i].Meta.When = examples[tools[i].Name]
			}
			reportRecall(b, tools, shareddata.Path(b, "routing/"+set+"/queries.jsonl"))
		})
	}
}

// BenchmarkCrowding gives examples to only some of the tools, and reports the
// change in recall@10 for those and for the others.
func BenchmarkCrowding(b *testing.B) {
	for _, tenths := range []int{1, 3, 5, 7, 9} {
		b.Run(fmt.Sprintf("metatool/with-examples=%d0%%", tenths), func(b *testing.B) {
			plain, cases := readSet(b, "metatool")
			tools := slices.Clone(plain)
			rest := addExamples(tools, cases)
			group := map[string]string{}
			for i, t := range tools {
				group[t.Name] = "with-examples"
				if i%10 >= tenths {
					group[t.Name], tools[i] = "others", plain[i]
				}
			}
			for b.Loop() {
				for _, name := range []string{"with-examples", "others"} {
					queries := writeCases(b, slices.DeleteFunc(slices.Clone(rest), func(c evalset.Case) bool { return group[c.Tools[0]] != name }))
					b.ReportMetric(100*(measureRecall(b, tools, queries)[10]-measureRecall(b, plain, queries)[10]), name+"-points")
				}
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// addExamples adds examples to tools, and returns the single-tool cases that it did not use.
func addExamples(tools []catalog.Tool, cases []evalset.Case) (rest []evalset.Case) {
	for _, c := range cases {
		t := &tools[slices.IndexFunc(tools, func(t catalog.Tool) bool { return t.Name == c.Tools[0] })]
		switch {
		case len(c.Tools) > 1:
		case len(t.Meta.When) < 5:
			t.Meta.When = append(t.Meta.When, c.Query)
		default:
			rest = append(rest, c)
		}
	}
	return rest
}

func writeCases(t testing.TB, cases []evalset.Case) string {
	var text []byte
	for _, c := range cases {
		line, err := json.Marshal(map[string]any{"query": c.Query, "tools": c.Tools})
		if err != nil {
			t.Fatal(err)
		}
		text = append(append(text, line...), '\n')
	}
	path := filepath.Join(t.TempDir(), "queries.jsonl")
	if err := os.WriteFile(path, text, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}
