package difftest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/testcase"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/adapter"
	"github.com/toolgen/toolgen/tool/decode"
)

// A DecoderChecker tests the generated decoder of one read-only tool.
type DecoderChecker struct {
	tool   tool.Tool
	schema *jsonschema.Schema
	// Plain is true if encoding/json reads the tool's argument type too, and
	// should give the same value: it has no union, duration, default or Nullable.
	Plain bool
	// HasDecimals allows the coercion of a number to a string with the same value.
	HasDecimals bool
}

// NewDecoderChecker returns the checker of a tool's decoder.
func NewDecoderChecker(t testing.TB, subject tool.Tool) *DecoderChecker {
	return &DecoderChecker{tool: subject, schema: compileSchema(t, subject.Schemas.Canonical)}
}

// Seeds returns valid arguments, and some that break each constraint.
func (j *DecoderChecker) Seeds() (seeds []*jsontree.Value) {
	for _, c := range testcase.Cases(jsontree.MustParse(j.tool.Schemas.Canonical)) {
		seeds = append(seeds, c.Value)
	}
	for _, example := range j.tool.Examples {
		seeds = append(seeds, jsontree.MustParse(example))
	}
	return seeds
}

// Run checks the seeds and random mutations of them.
func (j *DecoderChecker) Run(t *testing.T, rounds int) {
	s := &source{Rand: rand.New(rand.NewPCG(3, 4))}
	seeds, accepted := j.Seeds(), 0
	for i := range len(seeds) + rounds {
		payload := seeds[i%len(seeds)].Clone()
		for n := s.IntN(3); i >= len(seeds) && n >= 0; n-- {
			s.mutateValue(payload, pickRandom(s, seeds))
		}
		text := pickRandom(s, []func() string{payload.String, payload.Indent})()
		ok, err := j.Check(text)
		if err != nil {
			t.Fatalf("%.3000s\n%v", text, err)
		} else if ok {
			accepted++
		}
	}
	if total := len(seeds) + rounds; accepted < total/50 || accepted > total-total/50 {
		t.Errorf("%d of %d were accepted, too few for useful coverage", accepted, total)
	}
}

// Check decodes one payload. It returns an error unless the decoder accepts exactly what the schema
// accepts and the Go type can represent, plus coercions.
func (j *DecoderChecker) Check(text string) (accepted bool, _ error) {
	var c adapter.Call
	d := &c.Decoder
	d.Reset([]byte(text), decode.Options{MaxDepth: 64, MaxProblems: 20, ReadOnly: true})
	args := j.tool.Adapter.Read(&c)
	problems := d.Finish()
	sent, err := jsontree.ParseDepth(text, 64)
	if len(problems) > 0 {
		// The reference validator is slow on an exponent such as 1e999999999.
		if err == nil && !hasHugeNumber(sent) && slices.ContainsFunc(problems, isSchemaProblem) && validateJSON(j.schema, text) == nil {
			return false, fmt.Errorf("the schema accepts it, but the decoder reports %+v", problems)
		}
		return false, nil
	}
	normalizedText, _ := jsontree.Parse(d.NormalizedArguments())
	if normalizedText == nil || err == nil && !j.differsByCoercions(sent, normalizedText) {
		return true, fmt.Errorf("it was normalized to %s, which is not an allowed coercion", normalizedText)
	} else if hasHugeNumber(normalizedText) {
		return true, nil
	}
	if err := validateJSON(j.schema, normalizedText.String()); err != nil {
		return true, fmt.Errorf("the decoder accepts it as %s, but the schema validator reports %w", normalizedText, err)
	}
	if j.Plain {
		return true, sameValue(args, normalizedText)
	}
	return true, nil
}

// isSchemaProblem reports whether the schema should report the same problem.
func isSchemaProblem(p decode.Problem) bool { return !p.Custom && !p.NotInSchema }

func hasHugeNumber(v *jsontree.Value) bool {
	return slices.ContainsFunc(collectNodes(v), func(n *jsontree.Value) bool {
		_, exponent, _ := strings.Cut(strings.ToLower(n.Text), "e")
		return n.Is(jsontree.Number) && len(exponent) > 4
	})
}

// sameValue compares decoded arguments with those of encoding/json, by their
// marshaled form.
func sameValue(args any, normalizedText *jsontree.Value) error {
	expected := reflect.New(reflect.TypeOf(args)).Interface()
	if json.Unmarshal([]byte(normalizedText.String()), expected) != nil {
		return nil //nolint:nilerr // it rejects 5.0 for an integer, so there is no value to compare
	}
	got := reflect.New(reflect.TypeOf(args))
	got.Elem().Set(reflect.ValueOf(args))
	gotJSON, _ := json.Marshal(got.Interface())
	expectedJSON, _ := json.Marshal(expected)
	var gotValue, expectedValue any // rounds the large integers that only the generated decoder keeps exact in an any
	_, _ = json.Unmarshal(gotJSON, &gotValue), json.Unmarshal(expectedJSON, &expectedValue)
	if !reflect.DeepEqual(gotValue, expectedValue) {
		return fmt.Errorf("the handler gets %s, but from encoding/json it would get %s", gotJSON, expectedJSON)
	}
	return nil
}

// differsByCoercions reports whether sent differs from normalized only by the listed coercions.
func (j *DecoderChecker) differsByCoercions(sent, normalized *jsontree.Value) bool {
	switch {
	case sent.Is(jsontree.Null) || sent.String() == `""`:
		return sent.Equal(normalized) || normalized == nil || normalized.String() == "{}"
	case normalized == nil:
		return false
	case sent.Is(jsontree.String) && normalized.Is(jsontree.String):
		number, _ := jsontree.Parse(sent.Text)
		return strings.EqualFold(sent.Text, normalized.Text) || number.Is(jsontree.Number) && number.Canonical() == normalized.Text
	case sent.Is(jsontree.String):
		if sent.Text == "True" || sent.Text == "False" {
			return normalized.String() == strings.ToLower(sent.Text)
		}
		inner, err := jsontree.Parse(sent.Text)
		return err == nil && !inner.Is(jsontree.String) && j.differsByCoercions(inner, normalized)
	case sent.Is(jsontree.Number) && normalized.Is(jsontree.String):
		return j.HasDecimals && sent.Equal(jsontree.NewNumber(normalized.Text))
	case sent.Is(jsontree.Number):
		return sent.Equal(normalized)
	case sent.Kind != normalized.Kind || sent.Text != normalized.Text || len(sent.Items) != len(normalized.Items):
		return false
	}
	for i, item := range sent.Items {
		if !j.differsByCoercions(item, normalized.Items[i]) {
			return false
		}
	}
	return !slices.ContainsFunc(sent.Members, func(m jsontree.Member) bool { return !j.differsByCoercions(m.Value, normalized.Get(m.Key)) }) &&
		!slices.ContainsFunc(normalized.Members, func(m jsontree.Member) bool { return sent.Get(m.Key) == nil })
}
