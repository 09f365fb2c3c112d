package tooltest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/tooltest"
)

// An evalScript stands in for a model: it maps a query to its responses. A
// response is calls joined by " & ", and a call is a name and its arguments.
type evalScript map[string][]string

func (s evalScript) runAgent(ctx context.Context, turn *tool.Turn, query string) error {
	for _, response := range s[query] {
		if err := ctx.Err(); err != nil {
			return err
		}
		var calls []tool.Call
		for call := range strings.SplitSeq(response, " & ") {
			name, args, _ := strings.Cut(call, " ")
			args, cut := strings.CutSuffix(args, " cut off")
			calls = append(calls, tool.Call{Name: name, Args: []byte(args), Truncated: cut})
		}
		turn.Run(ctx, calls)
	}
	return nil
}

// erringScript is what testdata/recording-format1.json recorded.
var erringScript = evalScript{
	"Show me invoice inv_1": {`get_invoice {"id":"inv_1"}`},
	"Refund $12 of inv_2": {
		`refund_invoice {"id":"inv_2","cents":12.5,"idempotency_key":"k1"}`,
		`refund_invoice {"id":"inv_2","cents":1200,"idempotency_key":"k1"}`,
	},
	"Cancel inv_3": {`delete_invoice {"id":"inv_3","idempotency_key":"k2","capability_token":""}`},
}

// invoiceTools defines everything that the stored recording's fingerprint covers.
func invoiceTools(handler testtool.Handler) []tool.Tool {
	build := func(name string, effect tool.Effect) tool.Tool {
		return tool.Tool{
			Name: name, Effect: effect, Adapter: testtool.New(name, effect, handler).Adapter,
			Schemas: &tool.Schemas{Canonical: `{"type":"object","properties":{"id":{},"cents":{"default":100},"note":{}}}`},
		}
	}
	return []tool.Tool{
		build("get_invoice", tool.ReadOnly),
		build("refund_invoice", tool.Mutating), build("tag_invoice", tool.Mutating),
		build("cancel_invoice", tool.Destructive), build("delete_invoice", tool.Destructive),
	}
}

func newEval(t *testing.T, script evalScript) tooltest.Eval {
	return tooltest.Eval{
		Tools: invoiceTools(func(context.Context, testtool.Args) (any, error) {
			t.Error("a real handler ran")
			return nil, nil
		}),
		Golden: "testdata/golden.jsonl",
		Agent:  script.runAgent,
		Gates:  []tooltest.Gate{{Metric: tooltest.PickAccuracy, Threshold: 0.5}},
	}
}

func writeEvalFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func runEval(t *testing.T, e tooltest.Eval) *tooltest.EvalReport {
	t.Helper()
	report, err := e.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func expectEvalError(t *testing.T, e tooltest.Eval, expected string) {
	t.Helper()
	if _, err := e.Run(t.Context()); err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got error %v, expected one with %q", err, expected)
	}
}

func TestEvalScores(t *testing.T) {
	const one, two = `"tools":["get_invoice"],"arguments":`, `"tools":["get_invoice","get_invoice"],"arguments":`
	const a, b = `get_invoice {"id":"a"}`, `get_invoice {"id":"b"}`
	type r = tooltest.Ratio
	yes, no, none := r{Count: 1, Total: 1}, r{Total: 1}, r{}
	tests := map[string]struct {
		labels             string
		responses          []string
		pick, args, repair r
	}{
		"right":                   {one + `{"id":"a"}`, []string{a}, yes, yes, no},
		"wrong value":             {one + `{"id":"a"}`, []string{b}, yes, no, no},
		"no second guess":         {one + `{"id":"a"}`, []string{b, a}, yes, no, no},
		"no call":                 {one + `{"id":"a"}`, nil, no, none, none},
		"wrong tool first":        {one + `{"id":"a"}`, []string{`tag_invoice {"id":"a"}`, a}, no, none, none},
		"a tool too many":         {one + `{"id":"a"}`, []string{a + ` & tag_invoice {"id":"a"}`}, no, yes, no},
		"an invented tool":        {one + `null`, []string{`invoice {}`}, no, none, none},
		"repaired":                {one + `{"id":"a"}`, []string{`get_invoice {}`, a}, yes, yes, yes},
		"never repaired":          {one + `{"id":"a"}`, slices.Repeat([]string{`get_invoice {`}, 20), yes, no, yes},
		"cut off":                 {one + `{"id":"a"}`, []string{a + " cut off"}, yes, no, yes},
		"decoder panics":          {one + `null`, []string{`get_invoice {"id":"panic"}`}, yes, none, yes},
		"a coerced value matches": {one + `{"cents":7}`, []string{`get_invoice {"id":"a","cents":"7"}`}, yes, yes, no},
		"a default counts":        {one + `{"cents":100}`, []string{a}, yes, yes, no},
		"null is absent":          {one + `{"note":null}`, []string{a}, yes, yes, no},
		"null is not set":         {one + `{"note":null}`, []string{`get_invoice {"id":"a","note":"x"}`}, yes, no, no},
		"any order":               {two + `[{"id":"a"},{"id":"b"}]`, []string{b, a}, yes, r{Count: 2, Total: 2}, no},
		"loose one yields":        {two + `[{},{"id":"a"}]`, []string{a + " & " + b}, yes, r{Count: 2, Total: 2}, no},
		"one call for two":        {two + `[{"id":"a"},{"id":"a"}]`, []string{a}, no, r{Count: 1, Total: 2}, no},
		"rightly silent":          {`"tools":[]`, nil, yes, none, none},
		"needless call":           {`"tools":[]`, []string{a}, no, none, none},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			e := newEval(t, evalScript{"q": test.responses})
			e.Golden = writeEvalFile(t, `{"query":"q",`+test.labels+`}`)
			e.Recording = filepath.Join(t.TempDir(), "new", "recording.json")
			for _, e.Record = range []bool{true, false} {
				s := runEval(t, e).Overall
				got := []r{s[tooltest.PickAccuracy], s[tooltest.ArgumentAccuracy], s[tooltest.RepairRate]}
				if expected := []r{test.pick, test.args, test.repair}; !slices.Equal(got, expected) {
					t.Errorf("recording %v: pick, arguments and repair are %v, expected %v", e.Record, got, expected)
				}
			}
		})
	}
}

func TestEvalGates(t *testing.T) {
	type g = tooltest.Gate
	const pick, args, repair = tooltest.PickAccuracy, tooltest.ArgumentAccuracy, tooltest.RepairRate
	for gate, expected := range map[g]string{
		{Metric: pick, Threshold: 0.75}:                           "",
		{Metric: pick, Threshold: 0.76}:                           "pick accuracy overall is 75.0% (3/4), below the threshold of 0.76",
		{Metric: pick, Threshold: 1, Tool: "get_invoice"}:         "",
		{Metric: pick, Threshold: 0.1, Tool: tooltest.EachTool}:   "pick accuracy of cancel_invoice is 0.0% (0/1), below the threshold of 0.1",
		{Metric: args, Threshold: 1, Tool: tooltest.EachTool}:     "",
		{Metric: args, Threshold: 0, Tool: "tag_invoice"}:         "argument accuracy of tag_invoice has a gate, but no request measured it",
		{Metric: repair, Threshold: 0.5}:                          "",
		{Metric: repair, Threshold: 0.5, Tool: tooltest.EachTool}: "repair rate of refund_invoice is 100.0% (1/1), above the threshold of 0.5",
	} {
		e := newEval(t, erringScript)
		e.Gates = []g{gate}
		spy := &errorCounter{TB: t}
		e.Check(spy)
		if got := strings.Join(spy.errors, "\n"); got != expected {
			t.Errorf("%+v: got %q, expected %q", gate, got, expected)
		}
	}
}

type errorCounter struct {
	testing.TB
	errors []string
}

func (c *errorCounter) Log(...any)        {}
func (c *errorCounter) Error(args ...any) { c.errors = append(c.errors, args[0].(string)) }

func TestEvalRejectsWhatItCannotScore(t *testing.T) {
	expect := func(arguments string) func(*tooltest.Eval) {
		return func(e *tooltest.Eval) {
			e.Golden = writeEvalFile(t, `{"query":"q","tools":["refund_invoice"],"arguments":`+arguments+`}`)
		}
	}
	for expected, mutate := range map[string]func(*tooltest.Eval){
		"no Gates":               func(e *tooltest.Eval) { e.Gates = nil },
		"write 90% as 0.9":       func(e *tooltest.Eval) { e.Gates[0].Threshold = 90 },
		`metric is ""`:           func(e *tooltest.Eval) { e.Gates[0].Metric = "" },
		`names "nope"`:           func(e *tooltest.Eval) { e.Gates[0].Tool = "nope" },
		"needs an Agent":         func(e *tooltest.Eval) { e.Agent = nil },
		"path of a Recording":    func(e *tooltest.Eval) { e.Record = true },
		"with Record set":        func(e *tooltest.Eval) { e.Recording = "testdata/absent.json" },
		"not a recording":        func(e *tooltest.Eval) { e.Recording = writeEvalFile(t, "<<<<<<< ours") },
		"it has format 2":        func(e *tooltest.Eval) { e.Recording = writeEvalFile(t, `{"format":2,"tools":[]}`) },
		`has no parameter "idd"`: expect(`{"idd":"a"}`),
		`:1: "arguments" must`:   expect(`[{},{}]`),
		"is generated per call":  expect(`{"idempotency_key":"a"}`),
		"exited without returning": func(e *tooltest.Eval) {
			e.Agent = func(context.Context, *tool.Turn, string) error { runtime.Goexit(); return nil }
		},
	} {
		e := newEval(t, erringScript)
		mutate(&e)
		expectEvalError(t, e, expected)
	}
}

func TestEvalOutageIsAnErrorAndKeepsTheRecording(t *testing.T) {
	e := newEval(t, nil)
	e.Recording, e.Record = writeEvalFile(t, "old"), true
	e.Agent = func(context.Context, *tool.Turn, string) error { return errors.New("503") }
	expectEvalError(t, e, "golden.jsonl:1: 503")
	if kept, _ := os.ReadFile(e.Recording); string(kept) != "old" {
		t.Errorf("the recording became %q", kept)
	}
}

func TestEvalAsksInParallel(t *testing.T) {
	e := newEval(t, erringScript)
	expected := runEval(t, e).String()
	var together sync.WaitGroup
	together.Add(4)
	e.Parallel = 4
	e.Agent = func(ctx context.Context, turn *tool.Turn, query string) error {
		together.Done()
		together.Wait()
		return erringScript.runAgent(ctx, turn, query)
	}
	if got := runEval(t, e).String(); got != expected {
		t.Errorf("got\n%s\nwant\n%s", got, expected)
	}
}

const storedRecording = "testdata/recording-format1.json"

func TestEvalReportText(t *testing.T) {
	text := runEval(t, newEval(t, erringScript)).String()
	for _, expected := range []string{
		`line 2, "Refund $12 of inv_2": refund_invoice needed a repair: "/cents: `,
		`line 3, "Cancel inv_3": called ["delete_invoice"], expected ["cancel_invoice"]`,
		"overall         75.0% (3/4)    100.0% (2/2)       50.0% (1/2)",
	} {
		if !strings.Contains(text, expected) {
			t.Errorf("no %q in\n%s", expected, text)
		}
	}
}

func TestEvalOpensAStoredRecording(t *testing.T) {
	e := newEval(t, erringScript)
	expected := runEval(t, e).String()
	stored, err := os.ReadFile(storedRecording)
	if err != nil {
		t.Fatal(err)
	}
	e.Agent = nil
	asOnWindows := "\ufeff" + strings.ReplaceAll(string(stored), "\n", "\r\n")
	for _, e.Recording = range []string{storedRecording, writeEvalFile(t, asOnWindows)} {
		if got := runEval(t, e).String(); got != expected {
			t.Errorf("got\n%s\nwant\n%s", got, expected)
		}
	}
}

func TestEvalRecordingGoesStale(t *testing.T) {
	const first = `stale: these tools were added, changed or removed since: ["get_invoice"]`
	tests := []struct {
		change   func(*tooltest.Eval)
		expected string
	}{
		{func(e *tooltest.Eval) { e.Tools[0].Description += "!" }, first},
		{func(e *tooltest.Eval) { e.Tools[0].Schemas.Canonical = `{"properties":{"id":{}}}` }, first},
		{func(e *tooltest.Eval) { e.Tools[0].Schemas.Gemini = `{"type":"object"}` }, first},
		{func(e *tooltest.Eval) { e.Tools[0].Schemas.Output = `{"type":"object"}` }, first},
		{func(e *tooltest.Eval) { e.Tools[0].When = []string{"what is this charge?"} }, first},
		{func(e *tooltest.Eval) { e.Tools = e.Tools[:4] }, `["delete_invoice"]`},
		{func(e *tooltest.Eval) { e.Tools = append(e.Tools, testtool.New("new", tool.ReadOnly, nil)) }, `["new"]`},
		{func(e *tooltest.Eval) { e.Setup = "another model" }, "another Setup"},
		{func(e *tooltest.Eval) { e.Golden = writeEvalFile(t, `{"query":"Hello","tools":[]}`) }, ":1 is new or has changed"},
		{func(e *tooltest.Eval) { e.Golden = writeEvalFile(t, `{"query":"Cancel inv_3","tools":[]}`) }, ":1 is new or has changed"},
	}
	for _, test := range tests {
		e := newEval(t, erringScript)
		e.Recording = storedRecording
		test.change(&e)
		expectEvalError(t, e, test.expected)
	}
}

func TestEvalRecordingContainsNoSecrets(t *testing.T) {
	e := newEval(t, evalScript{"Cancel inv_3": {`cancel_invoice {"id":"inv_3","idempotency_key":"k","capability_token":""}`}})
	e.Recording, e.Record, e.Setup = writeEvalFile(t, ""), true, "The password is hunter2."
	runEval(t, e)
	if text, _ := os.ReadFile(e.Recording); strings.Contains(string(text), "hunter2") || !strings.Contains(string(text), "inv_3") {
		t.Errorf("the recording is\n%s", text)
	}
}
