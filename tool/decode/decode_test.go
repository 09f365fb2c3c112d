package decode_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/tool/decode"
	"github.com/toolgen/toolgen/tool/encode"
)

var options = decode.Options{MaxDepth: 64, MaxProblems: 20}

// readAny reads text as the value of a tool's one argument, so that none of
// the coercions of a whole payload applies to it.
func readAny(text string) (value any, payload string, problems []decode.Problem) {
	var d decode.Decoder
	payload = `{"v":` + text + `}`
	d.Reset([]byte(payload), options)
	for range d.Object(decode.NewFieldSet([]decode.Field{{Name: "v", Required: true}})) {
		decode.Any(&d, &value)
	}
	return value, payload, d.Finish()
}

// compareWithJSONText compares the decoder and the tree's parser with jsontext, which like them
// rejects duplicate keys, invalid UTF-8 and unpaired surrogates.
func compareWithJSONText(t *testing.T, text string) (valid bool) {
	value, payload, problems := readAny(text)
	var expected struct {
		V any `json:"v"`
	}
	valid = jsontext.Value(payload).IsValid()
	if _, err := jsontree.Parse(payload); (err == nil) != valid && strings.Count(text, "[")+strings.Count(text, "{") < jsontree.MaxDepth {
		t.Fatalf("%q: jsontext says valid is %t, but the tree says %v", payload, valid, err)
	}
	if !valid && problems == nil {
		t.Fatalf("%q is not JSON, but was read as %#v", payload, value)
	}
	if jsonv2.Unmarshal([]byte(payload), &expected, jsonv2.RejectUnknownMembers(true)) != nil {
		return false // or it contains a number outside the range of float64
	}
	if problems != nil {
		if !strings.Contains(problems[0].Text, "levels deep") {
			t.Fatalf("%q is JSON, but: %v", payload, problems)
		}
		return true
	}
	if sorted := jsonscan.Canonical(text); !sameJSON(sorted, text) || jsonscan.Canonical(sorted) != sorted {
		t.Fatalf("the canonical form of %q is %q", text, sorted)
	}
	var e encode.Encoder
	e.Reset(1 << 30)
	encode.Any(&e, &value)
	if got := string(e.Bytes()); !sameJSON(got, text) {
		t.Fatalf("%q was read and written as %s", text, got)
	}
	return true
}

func sameJSON(a, b string) bool {
	x, y := jsontext.Value(a), jsontext.Value(b)
	return x.Canonicalize() == nil && y.Canonicalize() == nil && slices.Equal(x, y)
}

var pieces = []string{
	"{", "}", "[", "]", ",", ":", " ", "\n", "\t", "\v", `"`, `\`, "null", "true", "false", "nul", "0", "1", "-", ".", "e", "E+", "007", "12345678901234567890",
	`"a"`, `"b"`, `"\u0061"`, `\u`, `\ud83d`, `\ude42`, `\u00e9`, `\n`, `\x`, "é", "🙂", "\xff", "\xed\xa0\x80", "\x00", "\x7f", "eight by",
}

func randomJSON(r *rand.Rand, depth int) string {
	var parts []string
	switch kind := r.IntN(6); {
	case kind < 2 && depth < 4:
		for i := range r.IntN(4) {
			parts = append(parts, []string{"", `"` + string(rune('a'+i)) + `": `}[kind]+randomJSON(r, depth+1))
		}
		return "[{"[kind:kind+1] + strings.Join(parts, ",") + "]}"[kind:kind+1]
	case kind < 4:
		for range r.IntN(8) {
			parts = append(parts, []string{"a", "eight by", "é", "🙂", `\"`, `\\`, `\/`, `\b`, `\u0000`, `\uD83D\ude42`, `\u20ac`}[r.IntN(11)])
		}
		return `"` + strings.Join(parts, "") + `"`
	}
	return []string{"null", "true", "false", "0", "-0", "12", "-1.5e-3", "1E+2", "0.1", "9007199254740993"}[r.IntN(10)]
}

func TestCursorAgreesWithJSONText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	const rounds = 60_000
	valid := 0
	for range rounds {
		text := randomJSON(r, 0)
		for range r.IntN(3) {
			i := r.IntN(len(text) + 1)
			text = text[:i] + []string{"", pieces[r.IntN(len(pieces))]}[min(r.IntN(4), 1)] + text[min(i+r.IntN(2), len(text)):]
		}
		if compareWithJSONText(t, text) {
			valid++
		}
	}
	if valid < rounds/4 || valid > rounds*3/4 {
		t.Errorf("%d of %d were valid, too few for useful coverage", valid, rounds)
	}
}

func FuzzCursor(f *testing.F) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 20 {
		f.Add(randomJSON(r, 0))
	}
	f.Fuzz(func(t *testing.T, text string) { compareWithJSONText(t, text) })
}

func TestEveryPrefixIsReportedAsTruncated(t *testing.T) {
	const whole = `{"v": [1.5e+3, -2, true, false, null, {"a\n": "\u00e9\ud83d\ude42"}]}`
	for end := 1; end < len(whole); end++ {
		var d decode.Decoder
		var value any
		d.Reset([]byte(whole[:end]), options)
		for range d.Object(decode.NewFieldSet([]decode.Field{{Name: "v", Required: true}})) {
			decode.Any(&d, &value)
		}
		if problems := d.Finish(); len(problems) != 1 || !strings.Contains(problems[0].Text, "is cut off") {
			t.Errorf("%s: %v", whole[:end], problems)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	for depth, rejected := range map[int]bool{63: false, 64: true, 2_000_000: true} {
		_, _, problems := readAny(strings.Repeat("[", depth) + strings.Repeat("]", depth))
		if (len(problems) == 1 && strings.Contains(problems[0].Text, "more than 64 levels")) != rejected || !rejected && problems != nil {
			t.Errorf("%d arrays in an object: %.200v", depth, problems)
		}
	}
}

func TestReadingStopsAtTheProblemLimit(t *testing.T) {
	var d decode.Decoder
	var list []int
	d.Reset([]byte(`{"v":[`+strings.Repeat(`"x",`, 100_000)+`1]}`), options)
	for range d.Object(decode.NewFieldSet([]decode.Field{{Name: "v"}})) {
		decode.List(&d, &list, decode.Int)
	}
	if problems := d.Finish(); len(problems) != 20 || problems[19].Path != "/v/19" || len(list) > 20 {
		t.Errorf("got %d problems after %d items", len(problems), len(list))
	}
}
