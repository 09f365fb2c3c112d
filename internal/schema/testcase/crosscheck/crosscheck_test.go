// Package crosscheck_test checks the output of package testcase with an independent validator.
// It is separate because the imports of testcase's own tests would be added to the go.sum of
// every module that has contract tests.
package crosscheck_test

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/testcase"
	"github.com/toolgen/toolgen/internal/testing/shareddata"
)

// Two of the real tools are faulty.
const (
	unsatisfiable = "extract_parameters_v1" // a required array must equal one of some strings
	olderDraft    = "read_pdf"              // its exclusiveMinimum is a boolean
)

func parse(t *testing.T, v *jsontree.Value) any {
	t.Helper()
	parsed, err := jsonschema.UnmarshalJSON(strings.NewReader(v.String()))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// checkCases checks a schema's cases, and returns how many are valid and how many not.
func checkCases(t *testing.T, name string, schema *jsontree.Value) (valid, broken int) {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("mem:///schema", parse(t, schema.Clone().Set("$schema", nil))); err != nil {
		t.Fatal(err)
	}
	cases := testcase.Cases(schema)
	if (len(cases) == 0) != (name == unsatisfiable) {
		t.Errorf("%s has %d cases: %s", name, len(cases), schema)
	}
	validator, err := compiler.Compile("mem:///schema")
	if err != nil && name == olderDraft {
		return 0, 0
	} else if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	for _, c := range cases {
		err := validator.Validate(parse(t, c.Value))
		if (err == nil) != (c.Keyword == "") {
			t.Errorf("%s: %.300s should violate %q at %q; the validator returned %v", name, c.Value, c.Keyword, c.Path, err)
		}
		if err == nil {
			valid++
		} else {
			broken++
		}
	}
	return valid, broken
}

func TestRealTools(t *testing.T) {
	var tools, valid, broken int
	for _, name := range []string{"catalogs/github-mcp.json", "routing/bfcl-live/catalog.json", "routing/livemcp/catalog.json", "routing/metatool/catalog.json"} {
		file, err := catalog.Read(shareddata.Path(t, name))
		if err != nil {
			t.Fatal(err)
		}
		for _, tool := range file.Tools {
			v, b := checkCases(t, tool.Name, tool.Input)
			tools, valid, broken = tools+1, valid+v, broken+b
		}
	}
	t.Logf("%d tools gave %d valid payloads and %d violations", tools, valid, broken)
}

func TestFormatsAndPatterns(t *testing.T) {
	var schemas []string
	for format := range strings.FieldsSeq("date time date-time duration email hostname ipv4 ipv6 uri uuid") {
		schemas = append(schemas, `{"type":"string","format":"`+format+`"}`, `{"type":"string","format":"`+format+`","minLength":4,"maxLength":64}`)
	}
	for _, pattern := range []string{
		`^[+][0-9]{7,15}$`, `^(GET|POST) /\S*$`, `\bid\b`, `^[^a-zA-Z0-9]+$`, `^[α-ω]{3}$`, `\.go$`, `^$`,
		`^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[0-9A-Za-z.-]+)?$`, `^[0-9a-f]{128}$`, `^(a*)*b$`,
	} {
		schemas = append(schemas, `{"type":"string","pattern":`+jsontree.NewString(pattern).String()+`}`)
	}
	for _, schema := range schemas {
		if _, broken := checkCases(t, schema, jsontree.MustParse(schema)); broken < 2 {
			t.Errorf("%s: only its type was broken", schema)
		}
	}
}
