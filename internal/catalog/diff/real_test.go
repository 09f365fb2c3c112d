package diff_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/diff"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/testing/schematest"
	"github.com/toolgen/toolgen/internal/testing/shareddata"
)

func TestRealChanges(t *testing.T) {
	read := func(tool *jsontree.Value) []catalog.Tool {
		file, err := catalog.Parse("tool.json", strings.NewReader("["+tool.String()+"]"))
		if err != nil {
			t.Fatal(err)
		}
		return file.Tools
	}
	var compatible, breaking int
	for line := range bytes.Lines(shareddata.Read(t, "catalogs/github-mcp-changes.jsonl")) {
		pair := jsontree.MustParse(string(line))
		before, after := read(pair.Get("before")), read(pair.Get("after"))
		report := diff.Compare(before, after, today)
		t.Logf("%s: %s", before[0].Name, formatChanges(report))
		if !report.Passed() {
			breaking++
			continue
		}
		compatible++
		d := schematest.NewGenerator(1)
		was, is := before[0].Input, after[0].Input
		acceptedBefore, acceptedAfter := schematest.NewValidator(t, was), schematest.NewValidator(t, is)
		tried := 0
		for range 100 {
			if payload := d.Payload(was); acceptedBefore(payload) {
				tried++
				if !acceptedAfter(payload) {
					t.Errorf("%s: classified as compatible, but %s is now rejected", before[0].Name, payload)
				}
			}
		}
		if tried == 0 {
			t.Errorf("%s: no payload was tried", before[0].Name)
		}
	}
	if compatible != 86 || breaking != 23 {
		t.Errorf("%d compatible and %d breaking, expected 86 and 23", compatible, breaking)
	}
}

// BenchmarkCompare changes every tool of a real catalog, or of its first few.
func BenchmarkCompare(b *testing.B) {
	file, err := catalog.Read(shareddata.Path(b, "routing/bfcl-live/catalog.json"))
	if err != nil {
		b.Fatal(err)
	}
	for _, n := range []int{10, 500, 10_000} {
		before := make([]catalog.Tool, n)
		for i := range before {
			before[i] = file.Tools[i%len(file.Tools)]
			before[i].Name = fmt.Sprint("t", i)
		}
		after := slices.Clone(before)
		for i := range after {
			after[i].Input = after[i].Input.Clone()
			after[i].Input.Get("properties").Set("added", parseSchema(`{'type':'string'}`))
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				diff.Compare(before, after, today)
			}
		})
	}
}
