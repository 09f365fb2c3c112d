package catalog_test

import (
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/diff"
	"github.com/toolgen/toolgen/internal/catalog/importer"
	"github.com/toolgen/toolgen/internal/catalog/lint"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// Every command handles any schema that Parse accepts, and a change of title alone is compatible.
func FuzzCommands(f *testing.F) {
	for _, name := range []string{"faithful", "altered"} {
		file, err := catalog.Read("../internal/catalog/importer/testdata/" + name + ".json")
		if err != nil {
			f.Fatal(err)
		}
		for _, tool := range file.Tools {
			f.Add(tool.Input.String())
		}
	}
	f.Add(`{"properties":{"a":true,"b":{"items":[{}],"enum":[[1],{},null],"default":[1]},"c":{"const":1e999,"type":"integer"}},"allOf":[],"anyOf":null}`)
	f.Fuzz(func(t *testing.T, schema string) {
		file, err := parseText(`{"name":"a","inputSchema":` + schema + `,"outputSchema":` + schema + `}`)
		if err != nil || len(file.Tools) != 1 || !file.Tools[0].Input.Is(jsontree.Object) {
			return
		}
		lint.Check(file.Tools, time.Time{})
		if _, _, err := importer.Convert(file, importer.Package{Name: "p"}); err != nil && !strings.Contains(err.Error(), "simplify it") {
			t.Error(err)
		}
		reworded := file.Tools[0]
		reworded.Input = reworded.Input.Clone().Set("title", jsontree.NewString("Reworded"))
		reworded.Output = reworded.Input
		if report := diff.Compare(file.Tools, []catalog.Tool{reworded}, time.Time{}); !report.Passed() {
			t.Error(report.Text())
		}
	})
}
