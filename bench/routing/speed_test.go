//go:build unix

package routing

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/index/scorch"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
)

// A picker returns the names of the tools for a request.
type picker func(query string) []string

// routerPicker does all that a host does for the first message of a conversation.
func routerPicker(t testing.TB, tools []catalog.Tool) picker {
	s := newService(t, tools)
	return func(query string) []string {
		_, selection := s.beginTurn(t, new(route.State), tool.OpenAI, query)
		return selection.Offer().Tools
	}
}

// plainBleve is an index in memory with bleve's own defaults.
func plainBleve() (bleve.Index, error) { return bleve.NewMemOnly(bleve.NewIndexMapping()) }

// tunedBleve is the fastest set-up that we found: the scorch engine, BM25 over
// English stems, and nothing stored but terms.
func tunedBleve() (bleve.Index, error) {
	field := bleve.NewTextFieldMapping()
	field.Analyzer = en.AnalyzerName
	field.Store, field.IncludeTermVectors, field.IncludeInAll, field.DocValues = false, false, false, false
	mapping := bleve.NewIndexMapping()
	mapping.ScoringModel = "bm25"
	mapping.DefaultMapping.AddFieldMappingsAt("text", field)
	return bleve.NewUsing("", mapping, scorch.Name, scorch.Name, nil)
}

// blevePicker indexes each tool as one field, which is quicker to search than several.
func blevePicker(t testing.TB, tools []catalog.Tool, open func() (bleve.Index, error)) picker {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	index, err := open()
	must(err)
	t.Cleanup(func() { must(index.Close()) })
	batch := index.NewBatch()
	for _, d := range tools {
		text := d.Name + " " + d.Description
		for _, p := range d.Input.Get("properties").Pairs() {
			text += " " + p.Key + " " + p.Value.Get("description").Str()
		}
		must(batch.Index(d.Name, map[string]string{"text": strings.ReplaceAll(text, "_", " ")}))
	}
	must(index.Batch(batch))
	return func(query string) []string {
		match := bleve.NewMatchQuery(query)
		match.SetField("text")
		result, err := index.Search(bleve.NewSearchRequestOptions(match, 10, 0, false))
		must(err)
		names := make([]string, len(result.Hits))
		for i, hit := range result.Hits {
			names[i] = hit.ID
		}
		return names
	}
}

func (p picker) measureRecall(cases []evalset.Case) float64 {
	var sum float64
	for _, c := range cases {
		for _, name := range p(c.Query) {
			if slices.Contains(c.Tools, name) {
				sum += 100 / float64(len(c.Tools))
			}
		}
	}
	return sum / float64(len(cases))
}

// newPassJob returns a job that picks for every case.
func (p picker) newPassJob(cases []evalset.Case) func() {
	return func() {
		for _, c := range cases {
			p(c.Query)
		}
	}
}

// cpuTime is the processor time used so far, the garbage collector's included.
// Unlike wall time, it does not advance while other programs run.
func cpuTime(t testing.TB) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// timeJobs times two jobs in alternate rounds, so that a busy machine slows both,
// and returns each one's median in microseconds.
func timeJobs(b *testing.B, first, second func()) (float64, float64) {
	var times [2][]float64
	for b.Loop() {
		for i, job := range []func(){first, second} {
			runtime.GC() // exclude the previous job's garbage
			start := cpuTime(b)
			job()
			times[i] = append(times[i], float64(cpuTime(b)-start)/float64(time.Microsecond))
		}
	}
	b.ReportMetric(0, "ns/op")
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	return median(times[0]), median(times[1])
}

func BenchmarkSelect(b *testing.B) {
	for _, set := range []string{"bfcl-live", "livemcp"} {
		for _, peer := range []struct {
			name string
			open func() (bleve.Index, error)
		}{{"plain", plainBleve}, {"tuned", tunedBleve}} {
			b.Run(set+"/"+peer.name, func(b *testing.B) {
				tools, cases := readSet(b, set)
				ours, theirs := routerPicker(b, tools), blevePicker(b, tools, peer.open)
				round := slices.Repeat(cases, 1100/len(cases))
				fast, slow := timeJobs(b, ours.newPassJob(round), theirs.newPassJob(round))
				b.ReportMetric(fast/float64(len(round)), "toolgen-µs")
				b.ReportMetric(slow/float64(len(round)), "bleve-µs")
				b.ReportMetric(slow/fast, "times-faster")
				b.ReportMetric(ours.measureRecall(cases), "toolgen-recall@10")
				b.ReportMetric(theirs.measureRecall(cases), "bleve-recall@10")
			})
		}
	}
}

// BenchmarkScale compares a catalog with one ten times its size.
func BenchmarkScale(b *testing.B) {
	bfcl, cases := readSet(b, "bfcl-live")
	live, _ := readSet(b, "livemcp")
	meta, _ := readSet(b, "metatool")
	// Distinct tools bring new words; copies make every word's list of tools longer.
	pooled := makeNamesUnique(slices.Concat(bfcl, live, meta)[:1230])
	var tenth []catalog.Tool
	for chunk := range slices.Chunk(pooled, 10) {
		tenth = append(tenth, chunk[0])
	}
	copies := makeNamesUnique(slices.Repeat(bfcl[:500], 10))
	for _, pair := range [][2][]catalog.Tool{{tenth, pooled}, {copies[:500], copies}} {
		small, large := pair[0], pair[1]
		name := fmt.Sprintf("%d-%d/", len(small), len(large))
		report := func(b *testing.B, unit string, small, large float64) {
			b.ReportMetric(small, "small-"+unit)
			b.ReportMetric(large, "large-"+unit)
			b.ReportMetric(large/small, "ratio-"+unit)
		}
		b.Run(name+"select", func(b *testing.B) {
			s, l := timeJobs(b, routerPicker(b, small).newPassJob(cases), routerPicker(b, large).newPassJob(cases))
			report(b, "µs", s/float64(len(cases)), l/float64(len(cases)))
		})
		b.Run(name+"index", func(b *testing.B) {
			buildSmall, buildLarge := newRouterBuilder(b, small), newRouterBuilder(b, large)
			// Ten small ones take as long as a large one, and so meet as many interruptions.
			s, l := timeJobs(b, func() {
				for range 10 {
					buildSmall()
				}
			}, func() { buildLarge() })
			report(b, "ms", s/10/1000, l/1000)
			report(b, "MB", measureRetainedHeap(buildSmall), measureRetainedHeap(buildLarge))
		})
	}
}

func makeNamesUnique(tools []catalog.Tool) []catalog.Tool {
	for i := range tools {
		tools[i].Name += fmt.Sprint("_", i)
	}
	return tools
}

func newRouterBuilder(t testing.TB, definitions []catalog.Tool) func() *route.Router {
	tools := attachHandlers(definitions)
	return func() *route.Router {
		router, err := route.New(tools)
		if err != nil {
			t.Fatal(err)
		}
		return router
	}
}

// measureRetainedHeap returns the megabytes of heap that a router retains.
func measureRetainedHeap(build func() *route.Router) float64 {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // pools are emptied in two steps
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	before := heap()
	router := build()
	defer runtime.KeepAlive(router)
	defer runtime.KeepAlive(build)
	return heap() - before
}
