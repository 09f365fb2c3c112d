package importer_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/internal/catalog/importer"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/output"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readCatalog(t testing.TB, path string) catalog.File {
	t.Helper()
	file, err := catalog.Read(path)
	requireNoError(t, err)
	return file
}

// newModule returns the directory of a module that uses this checkout.
func newModule(t *testing.T) string {
	t.Helper()
	const self = "github.com/toolgen/toolgen"
	dir := t.TempDir()
	root, err := filepath.Abs("../../..")
	requireNoError(t, err)
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(root, name))
		requireNoError(t, err)
		if name == "go.mod" {
			content = fmt.Appendf(nil, "%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", strings.Replace(string(content), self, "example.com/imported", 1), self, root)
		}
		requireNoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
	}
	return dir
}

// roundTrip imports a catalog into a package of the module, generates its
// code, and returns the tools that come back by name.
func roundTrip(t *testing.T, module, name string, file catalog.File) (map[string]catalog.Tool, importer.Report) {
	t.Helper()
	report, err := importer.Write(file, filepath.Join(module, name), name)
	requireNoError(t, err)
	result, err := generator.Load(generator.Config{Dir: module, Patterns: []string{"./" + name}})
	requireNoError(t, err)
	changes, err := result.Plan()
	requireNoError(t, err)
	requireNoError(t, output.Apply(changes))
	back := map[string]catalog.Tool{}
	for _, tool := range readCatalog(t, filepath.Join(module, name, output.CatalogFile)).Tools {
		back[tool.Name] = tool
	}
	if len(back) != len(file.Tools) {
		t.Fatalf("imported %d tools, but generated %d", len(file.Tools), len(back))
	}
	return back, report
}

// vetAndTest runs go vet and the generated contract tests.
func vetAndTest(t *testing.T, module string) {
	t.Helper()
	for _, args := range [][]string{{"vet", "./..."}, {"test", "-vet=off", "-gcflags=-N -l", "./..."}} {
		cmd := exec.Command("go", args...)
		cmd.Dir = module
		if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "no test files") {
			t.Fatalf("go %s: %v\n%.8000s", args[0], err, out)
		}
	}
}

// sameParameters reports whether a tool came back with the names, types, enums
// and required sets that it had.
func sameParameters(before, after catalog.Tool) (same bool, was, is string) {
	if after.Input == nil {
		return false, "", ""
	}
	was, is = formatSignature(before.Input, before.Input, 0, nil), formatSignature(after.Input, after.Input, 0, after.Injects)
	return was == is, was, is
}

// formatSignature summarizes a schema's names, types, enums and required sets, independently
// of the importer.
func formatSignature(root, s *jsontree.Value, depth int, skip func(string) bool) string {
	if depth > 6 {
		return "…"
	}
	enums := map[string]bool{}
	set := map[string]bool{}
	var add func(s *jsontree.Value)
	add = func(s *jsontree.Value) {
		types := append(s.Get("type").Strings(), s.Get("type").Str())
		values := s.Get("enum").List()
		if only := s.Get("const"); only != nil {
			values = append(values, only)
		}
		branches := slices.Concat(s.Get("anyOf").List(), s.Get("oneOf").List())
		if s.Get("nullable").IsTrue() {
			set["null"] = true
		}
		switch {
		case s.Get("$ref") != nil:
			add(subschema.ResolveRef(root, s))
		case s.Get("not").Is(jsontree.Object) && s.Get("not").Members == nil:
		case values != nil:
			for _, v := range values {
				enums[v.Canonical()] = true
			}
		case branches != nil && branches[0].Get("type") != nil || branches != nil && s.Get("type") == nil:
			for _, branch := range branches {
				add(branch)
			}
		case s.Get("type") == nil:
			set["any"] = true
		default:
			for _, name := range types {
				set[typeSignature(root, s, strings.ToLower(name), depth, skip)] = true
			}
		}
	}
	add(s)
	delete(set, "")
	if set["number"] {
		delete(set, "integer")
	}
	return strings.Join(slices.Concat(slices.Sorted(maps.Keys(set)), slices.Sorted(maps.Keys(enums))), "|")
}

func typeSignature(root, s *jsontree.Value, name string, depth int, skip func(string) bool) string {
	switch name {
	case "array":
		return "[" + formatSignature(root, s.Get("items"), depth+1, nil) + "]"
	case "object":
		var fields []string
		for _, p := range s.Get("properties").Pairs() {
			if required := slices.Contains(s.Get("required").Strings(), p.Key); skip == nil || !skip(p.Key) {
				fields = append(fields, fmt.Sprintf("%s required=%t %s", p.Key, required, formatSignature(root, p.Value, depth+1, nil)))
			}
		}
		if other := s.Get("additionalProperties"); other.Is(jsontree.Object) && formatSignature(root, other, depth+1, nil) != "any" {
			fields = append(fields, "* "+formatSignature(root, other, depth+1, nil))
		}
		slices.Sort(fields)
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return name
}

func hasNote(report importer.Report, tool string, kinds ...importer.Kind) bool {
	return slices.ContainsFunc(report.Notes, func(n importer.Note) bool { return n.Tool == tool && slices.Contains(kinds, n.Kind) })
}
