package importer_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/importer"
	"github.com/toolgen/toolgen/internal/testing/shareddata"
)

// Compiling all 1,352 tools takes a minute or two, so that part runs only with
// TOOLGEN_COMPILE_CATALOGS=1.
func TestRealCatalogs(t *testing.T) {
	module := newModule(t)
	for name, path := range map[string]string{
		"github":   "catalogs/github-mcp.json",
		"bfcl":     "routing/bfcl-live/catalog.json",
		"livemcp":  "routing/livemcp/catalog.json",
		"metatool": "routing/metatool/catalog.json",
	} {
		file := readCatalog(t, shareddata.Path(t, path))
		back, report := roundTrip(t, module, name, file)
		kept := 0
		for _, tool := range file.Tools {
			if same, was, is := sameParameters(tool, back[tool.Name]); same {
				kept++
			} else if !hasNote(report, tool.Name, importer.Changed) {
				t.Errorf("%s changed, and the report does not say so:\nwas %s\nis  %s", tool.Name, was, is)
			}
		}
		t.Logf("%s: %d of %d tools came back with the same parameters", name, kept, len(file.Tools))
		if kept*100 < len(file.Tools)*97 {
			t.Errorf("%s: that is under 97%%", name)
		}
	}
	if os.Getenv("TOOLGEN_COMPILE_CATALOGS") != "" {
		vetAndTest(t, module)
	}
}

func BenchmarkConvert(b *testing.B) {
	file := readCatalog(b, shareddata.Path(b, "routing/bfcl-live/catalog.json"))
	for _, n := range []int{10, 500, 10_000} {
		tools := slices.Repeat(file.Tools, 20)[:n]
		for i := range tools {
			tools[i].Name = fmt.Sprint("t", i)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				_, _, err := importer.Convert(catalog.File{Tools: tools}, importer.Package{Name: "p"})
				requireNoError(b, err)
			}
		})
	}
}
