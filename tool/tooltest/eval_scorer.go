package tooltest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/internal/schema/validate"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/adapter"
)

// A scorer compares a model's calls with a case. It reads only the calls, so a
// replay is scored exactly as the live run was.
type scorer struct {
	names   []string // without built-in tools, whose calls are not scored
	tools   map[string]tool.Tool
	schemas map[string]*jsontree.Value
}

func newScorer(tools []tool.Tool) (*scorer, error) {
	if _, err := tool.NewRegistry(clearTransactional(tools), tool.WithStore(tool.NewMemoryStore())); err != nil {
		return nil, err
	}
	j := &scorer{tools: map[string]tool.Tool{}, schemas: map[string]*jsontree.Value{}}
	for _, t := range tools {
		schema, err := jsontree.Parse(cmp.Or(getSchemas(t).Canonical, "{}"))
		if err != nil {
			return nil, fmt.Errorf("tooltest: the schema of %q: %w", t.Name, err)
		}
		j.tools[t.Name], j.schemas[t.Name] = t, schema
		if !t.Builtin {
			j.names = append(j.names, t.Name)
		}
	}
	return j, nil
}

// checkCase rejects expected arguments that no call could have.
func (j *scorer) checkCase(c evalset.Case) error {
	arguments, err := c.Arguments()
	if err != nil {
		return err
	}
	for i, name := range c.Tools {
		for _, argument := range arguments[i].Pairs() {
			if argument.Key == toolspec.KeyParameter || argument.Key == toolspec.TokenParameter {
				return fmt.Errorf("%q is generated per call; remove it from the arguments", argument.Key)
			}
			if j.schemas[name].Get("properties").Get(argument.Key) == nil {
				return fmt.Errorf("%s has no parameter %q", name, argument.Key)
			}
		}
	}
	return nil
}

// An caseResult is the outcome of one case.
type caseResult struct {
	needed          map[string]*toolUse
	unexpectedTools []string // tools that were called and not needed
}

// A toolUse is what the model did with one needed tool.
type toolUse struct {
	expectedCalls, calls int
	valid                []*jsontree.Value // the arguments of valid calls, normalized
	repaired             bool              // the first response to call it had an invalid call
	problem              string            // of the latest invalid call
}

func (j *scorer) scoreCase(c evalset.Case, answer modelAnswer) caseResult {
	v := caseResult{needed: map[string]*toolUse{}}
	for _, name := range c.Tools {
		if v.needed[name] == nil {
			v.needed[name] = &toolUse{}
		}
		v.needed[name].expectedCalls++
	}
	for _, response := range answer.Responses {
		for _, call := range response {
			use := v.needed[call.Name]
			if use == nil {
				if !j.tools[call.Name].Builtin {
					v.unexpectedTools = append(v.unexpectedTools, call.Name)
				}
			} else if args, problem := j.decodeCall(call); problem == "" {
				use.valid = append(use.valid, args)
			} else {
				use.problem, use.repaired = problem, use.repaired || use.calls == 0
			}
		}
		for _, call := range response {
			if use := v.needed[call.Name]; use != nil {
				use.calls++
			}
		}
	}
	return v
}

// isFinal reports whether the model has called an unexpected tool or made all the expected calls.
func (v caseResult) isFinal() bool {
	done := len(v.needed) > 0
	for _, use := range v.needed {
		done = done && len(use.valid) >= use.expectedCalls
	}
	return done || len(v.unexpectedTools) > 0
}

// decodeCall runs a call through its tool's decoder.
func (j *scorer) decodeCall(call modelCall) (args *jsontree.Value, problem string) {
	if call.Spoiled {
		return nil, "the call was cut off or damaged"
	}
	defer func() {
		if cause := recover(); cause != nil {
			problem = fmt.Sprint("decoding panicked: ", cause)
		}
	}()
	t := j.tools[call.Name]
	var c adapter.Call
	d := &c.Decoder
	d.Reset([]byte(call.Args), newDecodeOptions(t))
	t.Adapter.Read(&c)
	if problems := d.Finish(); len(problems) > 0 {
		return nil, fmt.Sprintf("%s: %s", problems[0].Path, problems[0].Text)
	}
	return jsontree.MustParse(d.NormalizedArguments()), ""
}

// findUnmatched computes a maximum bipartite matching of expected arguments to calls
// that satisfy them, and returns the unmatched expected arguments.
func findUnmatched(expectedValues, calls []*jsontree.Value, schema *jsontree.Value) (unmet []*jsontree.Value) {
	assigned := make([]*jsontree.Value, len(calls))
	filled := make([]*jsontree.Value, len(calls))
	for i, call := range calls {
		filled[i], _ = validate.WithDefaults(schema, call)
	}
	var assign func(expected *jsontree.Value, tried []bool) bool
	assign = func(expected *jsontree.Value, tried []bool) bool {
		for i, call := range calls {
			if !tried[i] && matchesExpected(call, filled[i], expected) {
				tried[i] = true
				if assigned[i] == nil || assign(assigned[i], tried) {
					assigned[i] = expected
					return true
				}
			}
		}
		return false
	}
	return slices.DeleteFunc(slices.Clone(expectedValues), func(expected *jsontree.Value) bool { return assign(expected, make([]bool, len(calls))) })
}

// matchesExpected reports whether filled, which is sent with its defaults applied,
// contains expected. Keys absent from expected are ignored, and null requires a key
// to be null or absent in sent.
func matchesExpected(sent, filled, expected *jsontree.Value) bool {
	switch {
	case expected.Is(jsontree.Null):
		return sent == nil || sent.Is(jsontree.Null)
	case expected.Is(jsontree.Object) && filled.Is(jsontree.Object):
		return !slices.ContainsFunc(expected.Members, func(m jsontree.Member) bool {
			return !matchesExpected(sent.Get(m.Key), filled.Get(m.Key), m.Value)
		})
	case expected.Is(jsontree.Array) && filled.Is(jsontree.Array) && len(expected.Items) == len(filled.Items):
		for i, item := range expected.Items {
			if !matchesExpected(sent.At("/"+strconv.Itoa(i)), filled.Items[i], item) {
				return false
			}
		}
		return true
	}
	return expected.Equal(filled)
}
