package importer_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/importer"
	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestSourceAndReport(t *testing.T) {
	for _, name := range []string{"faithful", "altered"} {
		files, report, err := importer.Convert(readCatalog(t, "testdata/"+name+".json"), importer.Package{Name: name})
		requireNoError(t, err)
		got := report.Text()
		for _, f := range files {
			got += fmt.Sprintf("-- %s --\n%s", f.Name, f.Content)
		}
		golden := "testdata/" + name + ".txtar"
		if *update {
			requireNoError(t, os.WriteFile(golden, []byte(got), 0o666))
		}
		expected, err := os.ReadFile(golden)
		requireNoError(t, err)
		if got != string(expected) {
			t.Errorf("run with -update if this change is intended:\n%s", udiff.Unified(golden, "got", string(expected), got))
		}
	}
}

func TestImportedCodeWorks(t *testing.T) {
	module := newModule(t)
	altered, _ := roundTrip(t, module, "altered", readCatalog(t, "testdata/altered.json"))
	for _, kept := range []string{"Args:\n\n\tpet: which one\n\tnear: where\n", "\tif lonely:\n\t    adopt(name='')\n", "- one more\n- two"} {
		if got := altered["adopt"].Description; !strings.Contains(got, kept) {
			t.Errorf("the description has lost %q:\n%s", kept, got)
		}
	}
	file := readCatalog(t, "testdata/faithful.json")
	back, _ := roundTrip(t, module, "faithful", file)
	for _, tool := range file.Tools {
		got := back[tool.Name]
		// The signature does not read allOf, so that one's is checked by its golden file.
		if same, was, is := sameParameters(tool, got); !same && tool.Name != "save_tree" {
			t.Errorf("%s:\nwas %s\nis  %s", tool.Name, was, is)
		}
		if expected := tool.Effect(); got.Effect() != expected && (expected != "" || got.Effect() != catalog.Destructive) {
			t.Errorf("%s is %s, and was %q", tool.Name, got.Effect(), expected)
		}
	}
	for name, expected := range map[string]string{"search": "Search the web.", "search_orders": "Finds orders, newest first.", "save_tree": "Save a tree"} {
		if got := back[name].Description; got != expected {
			t.Errorf("%s is described as %q, expected %q", name, got, expected)
		}
	}

	// toolgen's own catalog imports too, and then comes back as it is.
	again, report := roundTrip(t, module, "again", readCatalog(t, filepath.Join(module, "faithful/tools.json")))
	for name, tool := range back {
		if was, is := formatSignature(tool.Input, tool.Input, 0, nil), formatSignature(again[name].Input, again[name].Input, 0, nil); was != is || hasNote(report, name, importer.Changed) {
			t.Errorf("%s, the second time:\nwas %s\nis  %s\n%s", name, was, is, report.Text())
		}
	}
	if !testing.Short() {
		vetAndTest(t, module)
	}
}

func parseText(t testing.TB, text string) catalog.File {
	t.Helper()
	file, err := catalog.Parse("c.json", strings.NewReader(text))
	requireNoError(t, err)
	return file
}

func TestNothingIsOverwritten(t *testing.T) {
	dir := t.TempDir()
	const mine = "package p\n\n//go:generate go tool toolgen -sdk mcp\n\nfunc Ping() {}\n"
	requireNoError(t, os.WriteFile(filepath.Join(dir, "pong_tool.go"), []byte(mine), 0o666))
	for pkg, expected := range map[string]string{"p": "pong_tool.go already exists, so nothing was written", "q": "is in package p; use -package p"} {
		if _, err := importer.Write(parseText(t, `[{"name":"ping"},{"name":"pong"}]`), dir, pkg); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
	_, err := importer.Write(parseText(t, `[{"name":"ping"}]`), dir, "p")
	requireNoError(t, err)
	entries, err := os.ReadDir(dir)
	requireNoError(t, err)
	kept, _ := os.ReadFile(filepath.Join(dir, "pong_tool.go"))
	added, _ := os.ReadFile(filepath.Join(dir, "ping_tool.go"))
	if len(entries) != 2 || string(kept) != mine || !strings.Contains(string(added), "//tool:name ping\nfunc PingTool(") {
		t.Errorf("got %v:\n%s\n%s", entries, kept, added)
	}
}

func TestToolsShareTheirDefinitions(t *testing.T) {
	tool := func(name, zip string) string {
		return `{"name":"` + name + `","inputSchema":{"properties":{"to":{"$ref":"#/$defs/Address"},
			"speed":{"$ref":"#/$defs/Speed"},"fallback":{"anyOf":[{"$ref":"#/$defs/Speed"},{"type":"null"}]},"more":{"anyOf":[{"$ref":"#/$defs/Speed"},{"const":"now"}]}},
			"$defs":{"Speed":{"enum":["slow","fast"]},"Address":{"type":"object","properties":{"zip":{"$ref":"#/$defs/Zip"}}},"Zip":` + zip + `}}}`
	}
	const text, lossy = `{"type":"string"}`, `{"type":"string","pattern":"(?!0)"}`
	file := parseText(t, "["+strings.Join([]string{tool("a", text), tool("b", text), tool("c", `{"type":"integer"}`), tool("d", lossy), tool("e", lossy)}, ",")+"]")
	files, report, err := importer.Convert(file, importer.Package{Name: "p", Generates: true})
	requireNoError(t, err)
	var got []string
	for _, f := range files {
		for _, match := range regexp.MustCompile(`(?m)^type (\w+)`).FindAllSubmatch(f.Content, -1) {
			got = append(got, string(match[1]))
		}
	}
	if expected := strings.Fields("AArgs Address Speed ASpeed BArgs CArgs CAddress DArgs DAddress EArgs EAddress"); !slices.Equal(got, expected) || !hasNote(report, "e", importer.Lost) {
		t.Errorf("got %v, expected %v\n%s", got, expected, report.Text())
	}
}

func TestRemoteReferenceIsNotFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the reference was fetched") }))
	defer server.Close()
	file := parseText(t, `{"name":"a","inputSchema":{"properties":{"p":{"$ref":"`+server.URL+`/p.json"}}}}`)
	_, report, err := importer.Convert(file, importer.Package{Name: "p"})
	if err != nil || !strings.Contains(report.Text(), "a /p: its $ref has no target") {
		t.Errorf("got %v\n%s", err, report.Text())
	}
}

func TestNestingLimit(t *testing.T) {
	for depth, fits := range map[int]bool{200: true, 201: false, 20_000: false} {
		var defs strings.Builder
		for i := range depth {
			fmt.Fprintf(&defs, `"d%d":{"type":"object","properties":{"p":{"$ref":"#/$defs/d%d"}}},`, i, i+1)
		}
		file := parseText(t, fmt.Sprintf(`{"name":"a","inputSchema":{"$ref":"#/$defs/d0","$defs":{%s"d%d":{"type":"string"}}}}`, &defs, depth))
		_, _, err := importer.Convert(file, importer.Package{Name: "p"})
		if fits != (err == nil) || !fits && !strings.Contains(err.Error(), `c.json:1:1: "a": the schema nests more than 200 levels`) {
			t.Errorf("%d levels: %v", depth, err)
		}
	}
}

func TestRepeatedTextIsRejected(t *testing.T) {
	var properties strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&properties, `"p%d":{"$ref":"#/properties/text"},`, i)
	}
	file := parseText(t, `{"name":"a","inputSchema":{"properties":{`+properties.String()+`"text":{"description":"`+strings.Repeat("x", 100_000)+`"}}}}`)
	if _, _, err := importer.Convert(file, importer.Package{Name: "p"}); err == nil || !strings.Contains(err.Error(), "too much source") {
		t.Errorf("100 MB of comments: %v", err)
	}
}

// Wherever a catalog has text, no text adds a declaration or a directive.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{"plain", "a\n//tool:readonly", "tool:pinned", "*/ func init() {}", "`\"\\,x=1", "\r//go:embed x", "+build x", "\uFEFF\x00\u2028", "line x.go:1", "  * Tool: strict", "a\nb\n  tool:pinned\n  - tool:strict", "```\n//go:embed x\n+build x"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := catalog.Parse("c.json", strings.NewReader(strings.ReplaceAll(`{"name":TEXT,"title":TEXT,"description":TEXT,"input_examples":[{TEXT:TEXT}],
			"inputSchema":{"properties":{TEXT:{"type":"string","description":TEXT,"title":TEXT,"default":TEXT,"pattern":TEXT},
			"\u0001":{"anyOf":[{"const":TEXT,"description":TEXT},{"type":"array","minItems":1,"items":{"type":"string","description":TEXT}}]}}}}`, "TEXT", jsonscan.Quote(text))))
		if err != nil {
			return
		}
		files, _, err := importer.Convert(file, importer.Package{Name: "p", Generates: true})
		requireNoError(t, err)
		parsed, err := parser.ParseFile(token.NewFileSet(), "", files[0].Content, parser.ParseComments)
		requireNoError(t, err)
		allowed := []string{"", "destructive", "name", "title", "example", "enum", "union", "schema"}
		for _, group := range parsed.Comments {
			for _, line := range group.List {
				d, err := annotations.Parse(line.Text)
				if _, isDirective := ast.ParseDirective(line.Pos(), line.Text); err != nil || !slices.Contains(allowed, d.Name) || isDirective && d.Name == "" {
					t.Errorf("%s: %v", line.Text, err)
				}
			}
		}
		if len(parsed.Decls) != 10 {
			t.Errorf("%d declarations:\n%s", len(parsed.Decls), files[0].Content)
		}
	})
}
