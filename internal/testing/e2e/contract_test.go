package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

const staleToolMessage = "the source of this tool does not match its generated output"

// newGeneratedProject returns a module with an archive's files and their generated code.
func newGeneratedProject(t *testing.T, archive string) *project {
	t.Helper()
	p := newProject(t)
	p.runCommand("go", "mod", "init", "example.com/user")
	p.unpackArchive(archive)
	p.runCommand("go", "mod", "edit", "-require="+modulePath+"@v0.0.0", "-replace="+modulePath+"="+getRepositoryRoot(), "-tool="+commandPath)
	p.writeFile("go.sum", string(must(os.ReadFile("../../../go.sum"))))
	p.runCommand("go", "mod", "tidy")
	p.runCommand("go", "generate", "./...")
	return p
}

func TestCorrectToolsPassTheirContract(t *testing.T) {
	out := newGeneratedProject(t, "awkward.txtar").runCommand("go", "test", "-v", "./...")
	expectText(t, out,
		"--- PASS: TestToolContract/send_scalars",
		"refuse_all: its Validate or Unmarshal methods rejected all the synthesised arguments",
		"guess_hard: its constraints were not tested")
	if notes := strings.Count(out, "tools_gen_test.go:"); notes != 2 {
		t.Errorf("%d tools were not fully tested, expected 2:\n%s", notes, out)
	}
}

func TestContractInUnusualPackages(t *testing.T) {
	p := newGeneratedProject(t, "unusual.txtar")
	test := func() (string, error) { return p.tryCommand("go", "test", "-v", "-vet=off", "-tags=extra", ".") }
	expectPass := func(how string) {
		t.Helper()
		if out, err := test(); err != nil || !strings.Contains(out, "--- PASS: TestToolContract2/weigh") ||
			!strings.Contains(out, "--- PASS: TestToolContract2/toolgen_check") {
			t.Fatalf("%s: %v\n%s", how, err, out)
		}
	}
	expectPass("as generated")

	p.runCommand("go", "test", "-c", "-tags=extra", "-o", "elsewhere/user.test", ".")
	elsewhere := &project{t, filepath.Join(p.dir, "elsewhere"), p.env}
	expectText(t, elsewhere.runCommand("./user.test", "-test.v"), "NOT checked for staleness", "--- SKIP: TestToolContract2/toolgen_check", "--- PASS: TestToolContract2/weigh")

	p.runCommand("go", "mod", "vendor")
	expectPass("vendored")
	const vendored = "vendor/example.com/units/v2/units.go"
	p.writeFile(vendored, strings.Replace(p.readFile(vendored), `"kg"`, `"kilo"`, 1))
	out, _ := test()
	expectText(t, out, "weigh: "+staleToolMessage)

	// Without the tool directive, toolgen is not vendored.
	p.runCommand("go", "mod", "edit", "-droptool="+commandPath)
	p.runCommand("go", "mod", "tidy")
	p.runCommand("go", "mod", "vendor")
	for range 2 {
		out = p.runCommand("go", "test", "-v", "-vet=off", "-tags=extra", ".")
		expectText(t, out, "NOT checked for staleness: toolgen cannot be run", "--- PASS: TestToolContract2/weigh")
		if strings.Contains(out, "(cached)") {
			t.Errorf("a run that skipped the check was cached:\n%s", out)
		}
	}
	expectText(t, p.runCommand("go", "test", "-vet=off", "-tags=extra"), "NOT checked for staleness")
}

// A comment edit leaves the test binary unchanged, so only the inputs that the
// contract test tracks can invalidate the cached result.
func TestStaleOutputInvalidatesCachedResult(t *testing.T) {
	p := newGeneratedProject(t, "workspace.txtar")
	app := &project{t, filepath.Join(p.dir, "app"), p.env}
	app.setEnv("GOWORK=" + filepath.Join(p.dir, "go.work"))
	app.runCommand("go", "generate", ".")
	for _, edit := range []struct{ name, file, old, new, expected string }{
		{"comment in another workspace module", "units/units.go", "in grams", "in pounds", "weigh: " + staleToolMessage},
		{"directive in an imported package", "app/stock/stock.go", "// no directive", "//tool:error conflict Try later.", "stale files: tools_gen.go"},
		{"new file", "app/stock/doc.go", "", "package stock\n\n//tool:error conflict Try later.\nvar ErrEmpty error\n", "stale files: tools_gen.go"},
		{"catalog", "app/tools.json", `"readOnlyHint": true`, `"readOnlyHint": false`, "weigh: " + staleToolMessage},
		{"go:generate line", "app/app.go", "go tool toolgen", "go tool toolgen -prefix My", "stale files: tools_gen.go"},
	} {
		t.Run(edit.name, func(t *testing.T) {
			p, app := &project{t, p.dir, p.env}, &project{t, app.dir, app.env}
			// go test does not cache a run that read a file modified in the last seconds.
			modified := time.Now().Add(-time.Hour)
			if err := os.Chtimes(filepath.Join(app.dir, "tools.json"), modified, modified); err != nil {
				t.Fatal(err)
			}
			app.runCommand("go", "test", "-vet=off", ".")
			expectText(t, app.runCommand("go", "test", "-vet=off", "."), "(cached)")

			var original string
			if edit.old == "" {
				defer os.Remove(filepath.Join(p.dir, edit.file))
			} else {
				original = p.readFile(edit.file)
				defer p.writeFile(edit.file, original)
			}
			p.writeFile(edit.file, strings.Replace(original, edit.old, edit.new, 1))
			out, err := app.tryCommand("go", "test", "-vet=off", ".")
			if err == nil {
				t.Fatalf("the test passes with stale output:\n%s", out)
			}
			expectText(t, out, edit.expected, "run go generate")
		})
	}
}

func TestMutationsFailContract(t *testing.T) {
	const fixHint = "run go generate"
	p := newGeneratedProject(t, "shop.txtar")
	p.runCommand("go", "test", ".")
	for _, mutation := range []struct {
		name, file, pattern, replacement string
		expected                         []string
	}{
		{
			"canonical schema", "tools_schema_gen.go", `"maximum": 10`, `"maximum": 11`,
			[]string{"place_order: the code and tools.json disagree at /inputSchema/properties/count/maximum", fixHint},
		},
		{
			"dialect schema", "tools_dialects_gen.go", `(?s)(PlaceOrderSchemaOpenAI += .*?)"additionalProperties": false`, `$1"additionalProperties": true`,
			[]string{"place_order: openai would reject its definition", "place_order: its openai schema does not follow", fixHint},
		},
		{
			"schema cut off", "tools_schema_gen.go", "(PlaceOrderSchema += `)\\{", "$1",
			[]string{"place_order: its canonical or output schema is not JSON", fixHint},
		},
		{
			"catalog", "tools.json", `Places an order`, `Places orders`,
			[]string{"place_order: the code and tools.json disagree at /description", fixHint},
		},
		{
			"decoder without a check", "tools_decode_gen.go", `decode\.Maximum\(.*\)`, ``,
			[]string{"place_order: the arguments", `break "maximum" at "/count", but its decoder accepts them`, fixHint},
		},
		{
			"decoder with a tighter check", "tools_decode_gen.go", `MaxLength\(20\)`, `MaxLength(19)`,
			[]string{"place_order: ", "its decoder rejects them: /lines/0/note must have at most 19", fixHint},
		},
		{
			"decoder that fills the wrong field", "tools_decode_gen.go", `\.From\b`, `.To`,
			[]string{"place_order: ", `the handler gets another value at "/from"`, fixHint},
		},
		{
			"decoder without a default", "tools_decode_gen.go", `Default: +.1.`, `Default: ""`,
			[]string{"place_order: ", `the handler gets another value at "/count"`, fixHint},
		},
		{
			"source tag", "shop.go", `maximum=10`, `maximum=5`,
			[]string{"place_order: " + staleToolMessage, fixHint},
		},
		{
			"source in another package", "goods/goods.go", `"large"`, `"big"`,
			[]string{"place_order: " + staleToolMessage, fixHint},
		},
		{
			"effect", "shop.go", `//tool:mutating`, `//tool:destructive`,
			[]string{"place_order: " + staleToolMessage, fixHint},
		},
		{
			"new handler", "shop.go", `func Helper`, "//tool:readonly\nfunc Helper",
			[]string{"helper: " + staleToolMessage, fixHint},
		},
		{
			"error directive in another package", "stock/stock.go", `Order fewer`, `Order less`,
			[]string{"stale files: tools_gen.go", fixHint},
		},
		{
			"invalid directive", "shop.go", `//tool:mutating`, `//tool:mutate`,
			[]string{"toolgen rejects the source: shop.go:", fixHint},
		},
		{
			"example that Validate rejects", "shop.go", `a\.From == a\.To`, `a.From != a.To`,
			[]string{"place_order: ", "from and to must differ; correct the //tool:example"},
		},
		{
			"Validate that panics", "shop.go", `a\.From == a\.To`, `a.Lines[0].Note == ""`,
			[]string{"place_order: ", "reading them panics: runtime error: index out of range"},
		},
	} {
		t.Run(mutation.name, func(t *testing.T) {
			p := &project{t, p.dir, p.env}
			intact, pattern := p.readFile(mutation.file), regexp.MustCompile(mutation.pattern)
			first := pattern.FindString(intact)
			if first == "" {
				t.Fatalf("%s has no %s", mutation.file, pattern)
			}
			defer p.writeFile(mutation.file, intact)
			p.writeFile(mutation.file, strings.Replace(intact, first, pattern.ReplaceAllString(first, mutation.replacement), 1))
			out, err := p.tryCommand("go", "test", "-vet=off", ".")
			if err == nil {
				t.Fatal("the tests still pass")
			}
			expectText(t, out, mutation.expected...)
			if strings.Contains(out, "list_sizes") {
				t.Errorf("a tool that is intact was blamed:\n%s", out)
			}
		})
	}

	t.Run("harmless edits", func(t *testing.T) {
		p := &project{t, p.dir, p.env}
		p.writeFile("shop.go", strings.Replace(p.readFile("shop.go"), "return 1", "return 2", 1))
		for _, name := range []string{"shop.go", "goods/goods.go", "tools.json", "tools_schema_gen.go"} {
			p.writeFile(name, strings.ReplaceAll(p.readFile(name), "\n", "\r\n"))
		}
		p.runCommand("go", "test", ".")
	})
}
