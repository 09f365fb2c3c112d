package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
)

func runSchema(args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = runCommand(append([]string{"schema"}, args...), &out, &errs)
	return code, out.String(), errs.String()
}

// Each row is a fault that providers or clients have rejected from other
// libraries, taken here from Go source to the wire.
func TestSchemaAvoidsWhatProvidersReject(t *testing.T) {
	definitions := map[toolspec.Dialect]map[string]*jsontree.Value{}
	for _, d := range toolspec.Dialects {
		code, stdout, stderr := runSchema("-dialect", string(d), "./testdata/rejected")
		if code != 0 {
			t.Fatalf("%s: exit %d\n%s", d, code, stderr)
		}
		list := jsontree.MustParse(stdout).List()
		if problems := dialect.Check(d, list); len(problems) > 0 || len(list) != 7 {
			t.Errorf("%s: %d tools, with the problems %v", d, len(list), problems)
		}
		definitions[d] = map[string]*jsontree.Value{}
		for _, definition := range list {
			definitions[d][dialect.ParseDefinition(d, definition).Name] = definition
		}
	}

	const (
		chat    = "/function/parameters/properties"
		claude  = "/input_schema/properties"
		bedrock = "/toolSpec/inputSchema/json/properties"
		openAPI = "/parameters/properties"
	)
	for _, test := range []struct {
		fault                string
		dialect              toolspec.Dialect
		tool, path, expected string // no expected means absent
	}{
		{"true for any", toolspec.MCP, "loose", "/inputSchema/properties/extra", `{"description":"Any JSON value."}`},
		{"true for any", toolspec.MCP, "loose", "/outputSchema/properties/data/items/properties/extra", `{"description":"Any JSON value."}`},
		{"type array", toolspec.MCP, "search", "/inputSchema/properties/tags/type", `"array"`},
		{"type array", toolspec.GeminiOpenAPI, "search", openAPI + "/tags/type", `"array"`},
		{"no arguments", toolspec.OpenAI, "ping", chat, `{}`},
		{"no arguments", toolspec.Bedrock, "ping", bedrock, `{}`},
		{"no arguments", toolspec.GeminiOpenAPI, "ping", "/parameters", ``},
		{"empty nested object", toolspec.GeminiOpenAPI, "search", openAPI + "/opt/type", `"string"`},
		{"optional in strict", toolspec.OpenAI, "search", chat + "/home/required", `["city","sort"]`},
		{"optional in strict", toolspec.OpenAI, "search", chat + "/home/properties/sort/anyOf/1", `{"type":"null"}`},
		{"strict left out", toolspec.OpenAIResponses, "search", "/strict", `true`},
		{"strict left out", toolspec.OpenAIResponses, "loose", "/strict", `false`},
		{"$ref with siblings", toolspec.OpenAI, "search", chat + "/home/$ref", ``},
		{"format uri", toolspec.OpenAI, "search", chat + "/link", `{"type":"string","description":"Format: uri."}`},
		{"bounds in strict", toolspec.Anthropic, "search", claude + "/stars", `{"type":"integer","description":"At least 1. At most 5."}`},
		{"bounds in strict", toolspec.Bedrock, "search", bedrock + "/stars/maximum", ``},
		{"budget", toolspec.Anthropic, "wide1", "/strict", `true`},
		{"budget", toolspec.Anthropic, "wide2", "/strict", ``},
		{"budget", toolspec.Bedrock, "wide2", "/toolSpec/strict", ``},
		{"recursion in strict", toolspec.Anthropic, "match", "/strict", ``},
		{"root union", toolspec.Anthropic, "find", "/input_schema/oneOf", ``},
		{"closed object", toolspec.GeminiOpenAPI, "search", "/parameters/additionalProperties", ``},
		{"integer enum", toolspec.GeminiOpenAPI, "search", openAPI + "/tier/enum", ``},
		{"integer enum", toolspec.Gemini, "search", "/parametersJsonSchema/properties/tier/enum", `[1,2]`},
		{"result that is no object", toolspec.MCP, "loose", "/outputSchema/type", `"object"`},
	} {
		expected, _ := jsontree.Parse(test.expected)
		definition := definitions[test.dialect][test.tool]
		parent := test.path[:strings.LastIndex(test.path, "/")]
		if got := definition.At(test.path); !got.Equal(expected) || definition.At(parent) == nil {
			t.Errorf("%s: in %s, %s%s is %s, expected %s", test.fault, test.dialect, test.tool, test.path, got, test.expected)
		}
	}
	if find := definitions[toolspec.Anthropic]["find"]; !strings.Contains(strings.ToLower(find.String()), "exactly one of") {
		t.Errorf("the rule across the root's keys is not said: %s", find)
	}
}

func TestSchemaRejects(t *testing.T) {
	const handler = "// Act acts.\n//\n//tool:readonly\n"
	field := func(tag string) string {
		return handler + "func Act(struct{ A string `" + tag + "` }) error { return nil }"
	}
	for _, test := range []struct {
		dialect, source string
		code            int
		expected        string
	}{
		{"", "", 2, "needs -dialect"},
		{"claude", "", 2, "use one of openai"},
		{"openai", handler + "//tool:name " + strings.Repeat("a", 65) + "\nfunc Act() error { return nil }", 1, "64"},
		{"openai", field(`json:"page[size]"`), 1, "page[size]"},
		{"openai", field(`jsonschema:"pattern=^(?!x)"`), 1, "pattern"},
		{"gemini-openapi", field(`json:"page-size"`), 1, `p.go:6:6: gemini-openapi rejects the parameter name "page-size"`},
	} {
		dir := t.TempDir()
		for name, content := range map[string]string{"go.mod": "module p\n\ngo 1.27\n", "p.go": "package p\n\n" + test.source} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		t.Chdir(dir)
		if code, stdout, stderr := runSchema("-dialect", test.dialect); code != test.code || stdout != "" || !strings.Contains(stderr, test.expected) {
			t.Errorf("%s\nexit %d, %s%s\nexpected exit %d and %q", test.source, code, stdout, stderr, test.code, test.expected)
		}
	}
}
