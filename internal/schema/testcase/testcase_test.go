package testcase_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/testcase"
)

// listViolations lists a schema's violations, each as its path and keyword.
func listViolations(schema string) string {
	var found []string
	for _, c := range testcase.Cases(jsontree.MustParse(schema)) {
		if c.Keyword != "" {
			found = append(found, strings.TrimSpace(c.Path+" "+c.Keyword))
		}
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), ", ")
}

func TestEachConstraintIsViolated(t *testing.T) {
	for schema, expected := range map[string]string{
		`{}`:                              "",
		`{"type":"boolean","const":true}`: "const, type",
		`{"type":"integer","minimum":1,"maximum":9}`:                "maximum, minimum, type",
		`{"type":"integer","multipleOf":5}`:                         "multipleOf, type",
		`{"type":"integer","enum":[0,1,2]}`:                         "enum, type",
		`{"type":"number","exclusiveMinimum":0.1,"maximum":0.11}`:   "exclusiveMinimum, maximum, type",
		`{"type":"number","multipleOf":0.01,"exclusiveMaximum":-3}`: "exclusiveMaximum, multipleOf, type",
		`{"type":"string","minLength":2,"maxLength":4000}`:          "maxLength, minLength, type",
		`{"type":"string","enum":["a","A","x"]}`:                    "enum, type",
		`{"type":"string","format":"email","maxLength":30}`:         "format, maxLength, type",
		`{"type":"string","contentEncoding":"base64"}`:              "contentEncoding, type",
		`{"type":"string","pattern":"^[A-Z]{2}\\d{2}(-\\w+)+$"}`:    "pattern, type",
		`{"type":"string","pattern":"^[\\s\\S]*$"}`:                 "type",
		`{"type":"string","maxLength":100000000}`:                   "type",

		`{"type":"array","items":{"type":"boolean"},"minItems":2,"uniqueItems":true}`:                            "/0 type, minItems, type, uniqueItems",
		`{"type":"array","items":{"type":"integer"},"maxItems":300,"uniqueItems":true}`:                          "/0 type, maxItems, type, uniqueItems",
		`{"type":"array","prefixItems":[{"type":"string"},{"type":"integer","minimum":0}],"items":false}`:        "/0 type, /1 minimum, /1 type, type",
		`{"type":"object","properties":{"a/b":{"type":"null"}},"required":["a/b"],"additionalProperties":false}`: "/a~1b required, /a~1b type, /no_such_key additionalProperties, type",
		`{"type":"object","propertyNames":{"enum":["k"]},"additionalProperties":{"type":"boolean"}}`:             "/k type, /k% enum, type",
		`{"type":"object","minProperties":1,"maxProperties":3}`:                                                  "maxProperties, minProperties, type",

		`{"anyOf":[{"type":"string","maxLength":1},{"type":"integer","minimum":3},{"type":"null"}]}`:                      "maxLength, minimum, type",
		`{"type":"object","properties":{"a":{},"b":{}},"oneOf":[{"required":["a"]},{"required":["b"]}]}`:                  "/a required, type",
		`{"allOf":[{"type":"integer"},{"minimum":200}]}`:                                                                  "minimum, type",
		`{"$ref":"#/$defs/n","$defs":{"n":{"type":"object","properties":{"next":{"$ref":"#/$defs/n"},"v":{"const":1}}}}}`: "/next type, /v const, type",
	} {
		if got := listViolations(schema); got != expected {
			t.Errorf("%s\n got %s\nwant %s", schema, got, expected)
		}
	}
}

func TestTheFirstCaseIsFullAndPrefersExamples(t *testing.T) {
	full := testcase.Cases(jsontree.MustParse(`{"type":"object","properties":{
		"id":{"type":"string","examples":["cus_1"]},
		"tags":{"type":"array","items":{"enum":["new"]}},
		"on":{"type":"boolean"}}}`))[0]
	if got, expected := full.Value.String(), `{"id":"cus_1","tags":["new"],"on":true}`; got != expected || full.Keyword != "" {
		t.Errorf("got %s, breaking %q; expected %s", got, full.Keyword, expected)
	}
}

func TestSchemasWithNoValueHaveNoCases(t *testing.T) {
	for _, schema := range []string{
		`false`,
		`{"type":"integer","minimum":2,"maximum":1}`,
		`{"type":"string","pattern":"^a$","minLength":2}`,
		`{"type":"string","minLength":9000000000000000000}`,
		`{"type":"array","minItems":3,"uniqueItems":true,"items":{"type":"boolean"}}`,
		`{"type":"array","minItems":1000,"items":{"type":"array","minItems":1000}}`,
		`{"$ref":"#"}`,
		`{"$ref":"#/missing"}`,
		`{"type":"object","properties":{"again":{"$ref":"#"}},"required":["again"]}`,
	} {
		if cases := testcase.Cases(jsontree.MustParse(schema)); cases != nil {
			t.Errorf("%s has %d cases", schema, len(cases))
		}
	}
}

func TestTypesThatAllReferToOneAnotherAreExploredOnce(t *testing.T) {
	const types = 12
	var properties, defs []string
	for i := range types {
		properties = append(properties, fmt.Sprintf(`"p%d":{"$ref":"#/$defs/t%d"}`, i, i))
	}
	for i := range types {
		defs = append(defs, fmt.Sprintf(`"t%d":{"type":"object","properties":{"own%d":{"type":"boolean"},%s}}`, i, i, strings.Join(properties, ",")))
	}
	got := listViolations(`{"$ref":"#/$defs/t0","$defs":{` + strings.Join(defs, ",") + `}}`)
	if n := strings.Count(got, "/own"); n != types {
		t.Errorf("%d of %d fields were broken: %s", n, types, got)
	}
}

func TestErrorPathMayDifferOnlyInUnion(t *testing.T) {
	schema := jsontree.MustParse(`{"type":"object","properties":{
		"plain":{"type":"object","properties":{"n":{"type":"integer"}}},
		"u":{"anyOf":[{"type":"object","properties":{"n":{"type":"integer"}}},{"type":"string"}]}}}`)
	got := map[string]string{}
	for _, c := range testcase.Cases(schema) {
		got[c.Path] = fmt.Sprint(slices.DeleteFunc([]string{"", "/plain", "/plain/n", "/u", "/u/m", "/u2"}, func(path string) bool { return !c.MatchesPath(path) }))
	}
	if got["/plain/n"] != "[/plain/n]" || got["/u/n"] != "[/u /u/m]" {
		t.Errorf("the paths that explain each case: %v", got)
	}
}
