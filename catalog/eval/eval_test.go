package eval_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/catalog/eval"
	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/internal/testing/shareddata"
	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readTools(t *testing.T, path string) []catalog.Tool {
	t.Helper()
	file, err := catalog.Read(path)
	must(t, err)
	return file.Tools
}

func TestThresholdsAndLimit(t *testing.T) {
	report, err := eval.Run(readTools(t, "testdata/tools.json"), "testdata/golden.jsonl",
		eval.Options{Limit: 1, MinRecall: map[int]float64{1: 0.376, 2: 0.625}})
	must(t, err)
	if expected := []string{"recall@1 is 0.3750, below the threshold of 0.376"}; !slices.Equal(report.Failures, expected) {
		t.Errorf("got failures %q, expected %q", report.Failures, expected)
	}
	if miss := report.Misses[0]; miss.Line != 2 || miss.Reason != "ranked 2" || !slices.Equal(miss.Picked, []string{"list_invoices"}) {
		t.Errorf("the first miss is %+v", miss)
	}
}

func TestInvalidInputIsRejected(t *testing.T) {
	const good = `{"query":"forecast","tools":["get_weather"]}`
	for _, test := range []struct {
		queries  string
		options  eval.Options
		expected string
	}{
		{good, eval.Options{MinRecall: map[int]float64{5: 90}}, "write 90% as 0.9"},
		{good, eval.Options{MinRecall: map[int]float64{5: math.NaN()}}, "not a share"},
		{good, eval.Options{MinRecall: map[int]float64{0: 1}}, "1 or more"},
		{good, eval.Options{Limit: -1}, "1 or more"},
		{`{"query":"hi","tools":[]}`, eval.Options{}, "no query needs a tool"},
		{`{"query":"hi","tools":["get_wether"]}`, eval.Options{}, `did you mean "get_weather"`},
	} {
		path := filepath.Join(t.TempDir(), "queries.jsonl")
		must(t, os.WriteFile(path, []byte(test.queries), 0o666))
		if _, err := eval.Run(readTools(t, "testdata/tools.json"), path, test.options); err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("got %v, expected an error with %q", err, test.expected)
		}
	}
}

// The report must agree with the router's selection.
func TestAgreesWithTheRouter(t *testing.T) {
	definitions := readTools(t, shareddata.Path(t, "routing/bfcl-live/catalog.json"))
	queries := shareddata.Path(t, "routing/bfcl-live/queries.jsonl")
	var tools []tool.Tool
	var names []string
	for i := range definitions {
		d, next := &definitions[i], testtool.New(definitions[i].Name, tool.ReadOnly, nil)
		d.Meta.Pinned = i%100 == 0
		if i%30 == 1 {
			d.Meta.Deprecated, next.Deprecation = &catalog.Deprecation{}, &tool.Deprecation{}
		}
		next.Description, next.Pinned, next.Schemas.Canonical = d.Description, d.Meta.Pinned, d.Input.String()
		tools, names = append(tools, next), append(names, d.Name)
	}
	report, err := eval.Run(definitions, queries, eval.Options{})
	must(t, err)
	router, err := route.New(tools)
	must(t, err)
	registry, err := tool.NewRegistry(router.Tools())
	must(t, err)
	cases, err := evalset.Read(queries, names)
	must(t, err)

	for _, c := range cases {
		selection, err := router.Select(t.Context(), registry.Turn(tool.Caller{}), new(route.State), tool.OpenAI, c.Query)
		must(t, err)
		for _, name := range c.Tools {
			offered := slices.Contains(selection.Offer().Tools, name)
			missed := slices.ContainsFunc(report.Misses, func(m eval.Miss) bool { return m.Line == c.Line && m.Tool == name })
			if offered == missed {
				t.Errorf("line %d, %s: offered is %v, and so is missed", c.Line, name, offered)
			}
		}
	}
}
