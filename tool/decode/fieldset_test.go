package decode_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/tool/decode"
)

// Keys are recognised by their first bytes, so these names differ only late, at
// every length around that limit, and occur at every offset from the end of the input.
func TestKeysMatchEncodingJSON(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	name := func() string { return strings.Repeat("k", r.IntN(20)) + []string{"a", "b", "é"}[r.IntN(3)] }
	space := func() string { return []string{"", "", "", " ", "\n  "}[r.IntN(5)] }
	for range 20_000 {
		var fields []decode.Field
		declared := map[string]bool{}
		for range r.IntN(60) {
			if n := name(); !declared[n] {
				fields, declared[n] = append(fields, decode.Field{Name: n}), true
			}
		}
		var members []string
		wrong, sent := 0, map[string]bool{}
		for i := range r.IntN(5) {
			key := name()
			if !declared[key] || sent[key] {
				wrong++
			}
			sent[key] = true
			escaped := strings.Replace(key, "a", `\u0061`, r.IntN(2))
			members = append(members, fmt.Sprintf(`%s"%s"%s:%s%d%s`, space(), escaped, space(), space(), i, space()))
		}
		text := "{" + strings.Join(members, ",") + "}"

		var d decode.Decoder
		d.Reset([]byte(text), options)
		got := map[string]int{}
		for key := range d.Object(decode.NewFieldSet(fields)) {
			var n int
			decode.Int(&d, &n)
			got[key] = n
		}
		var expected map[string]int
		if err := json.Unmarshal([]byte(text), &expected); err != nil {
			t.Fatal(err)
		}
		if problems := d.Finish(); len(problems) != wrong || wrong == 0 && !maps.Equal(got, expected) {
			t.Fatalf("%s was read as %v, with the problems %v; expected %d", text, got, problems, wrong)
		}
	}
}

// The size of a list or a map is estimated from the remaining text, and strings can distort the estimate.
func TestCapacityEstimateIsBounded(t *testing.T) {
	for _, item := range []string{`"]"`, `"["`, `""`, `"` + strings.Repeat(",", 100) + `"`} {
		for _, n := range []int{0, 1, 4, 5, 1000} {
			text := `{"v":[` + strings.Repeat(item+",", n) + `"` + strings.Repeat("x", 100_000) + `"]}`
			var d decode.Decoder
			var list []string
			d.Reset([]byte(text), options)
			for range d.Object(decode.NewFieldSet([]decode.Field{{Name: "v"}})) {
				decode.List(&d, &list, decode.String)
			}
			if d.Finish() != nil || len(list) != n+1 || cap(list) > 300*len(list) || cap(list) > len(text) {
				t.Errorf("%d of %s: %d items with capacity %d", n+1, item, len(list), cap(list))
			}
		}
	}
}

// The arguments are read in place, so nothing that is read may share their memory.
func TestValuesOutliveTheArguments(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	var d decode.Decoder
	var got, expectedValues []any
	for range 300 {
		sent := map[string][]string{}
		for range r.IntN(20) {
			text := func() string { return strings.Repeat([]string{"a", "b\n", "é"}[r.IntN(3)], r.IntN(1<<r.IntN(9))) }
			sent[text()] = []string{text(), text()}
		}
		raw, _ := json.Marshal(sent)
		before := string(raw)
		var value, expected any
		d.Reset(raw, options)
		decode.Any(&d, &value)
		if d.Finish() != nil || string(raw) != before || json.Unmarshal(raw, &expected) != nil {
			t.Fatalf("%s became %s, with the problems %v", before, raw, d.Finish())
		}
		clear(raw)
		got, expectedValues = append(got, value), append(expectedValues, expected)
	}
	if !reflect.DeepEqual(got, expectedValues) {
		t.Error("values changed after their arguments did, or when later ones were read")
	}
}

// Looking ahead at a union's keys must not copy what follows again for each item.
func TestLookaheadAllocationIsBounded(t *testing.T) {
	form := decode.NewFieldSet([]decode.Field{{Name: "n", Required: true}})
	raw := []byte("[" + strings.Repeat(`{"n":1},`, 50_000) + `{"n":1}]`)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var d decode.Decoder
	var got []int
	d.Reset(append(append([]byte(`{"n":`), raw...), '}'), options)
	for range d.Object(form) {
		decode.List(&d, &got, func(d *decode.Decoder, n *int) {
			d.MatchVariant(form)
			for range d.Object(form) {
				decode.Int(d, n)
			}
		})
	}
	runtime.ReadMemStats(&after)
	if spent := after.TotalAlloc - before.TotalAlloc; d.Finish() != nil || len(got) != 50_001 || spent > 20*uint64(len(raw)) {
		t.Errorf("%d items in %d bytes took %d bytes, with the problems %v", len(got), len(raw), spent, d.Finish())
	}
}
