package dialect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// buildObjectSchema returns a closed object with the given properties, as JSON members.
func buildObjectSchema(properties string, required ...string) string {
	text := `{"type":"object","properties":{` + properties + `},"additionalProperties":false`
	if len(required) > 0 {
		text += `,"required":` + jsontree.NewStrings(required...).String()
	}
	return text + "}"
}

func withDefs(root, defs string) string {
	return strings.TrimSuffix(root, "}") + `,"$defs":{` + defs + `}}`
}

func newSource(schema string) Source {
	return Source{Name: "act", Description: "Acts.", Schema: jsontree.MustParse(schema), Strict: true}
}

func listRejections(d toolspec.Dialect, src Source, providerSchema ProviderSchema) []Problem {
	return Check(d, []*jsontree.Value{Define(d, src, providerSchema)})
}

var (
	ruleRef    = `{"$ref":"#/$defs/Rule","description":"The rule."}`
	ruleSchema = withDefs(buildObjectSchema(`"rule":`+ruleRef, "rule"),
		`"Rule":`+buildObjectSchema(`"any":{"type":"array","items":{"$ref":"#/$defs/Rule"}}`, "any"))
)

// Each row is a schema that a provider has rejected from another library. Check must reject it
// unconverted; after conversion, the value at path must equal expected.
func TestRejectedSchemas(t *testing.T) {
	tests := []struct {
		name           string
		dialect        toolspec.Dialect
		schema         string
		strict         bool
		path, expected string
	}{
		{"true for any", toolspec.MCP, buildObjectSchema(`"extra":true`), false, "/properties/extra", `{}`},
		{"null union", toolspec.GeminiOpenAPI, buildObjectSchema(`"tags":{"anyOf":[{"type":"array","items":{"type":"string"}},{"type":"null"}]}`), false,
			"/properties/tags", `{"type":"array","items":{"type":"string"},"nullable":true}`},
		{"type array", toolspec.GeminiOpenAPI, buildObjectSchema(`"tags":{"type":["null","array"],"items":{"type":"string"}}`), false,
			"/properties/tags", `{"type":"array","items":{"type":"string"},"nullable":true}`},
		{"no arguments", toolspec.OpenAI, `{"type":"object","additionalProperties":false}`, true, "/properties", `{}`},
		{"no arguments", toolspec.Bedrock, `{"type":"object","additionalProperties":false}`, true, "/properties", `{}`},
		{"empty nested object", toolspec.GeminiOpenAPI, buildObjectSchema(`"opt":` + buildObjectSchema("")), false, "/properties/opt/type", `"string"`},
		{"optional", toolspec.OpenAI, buildObjectSchema(`"owner":{"type":"string"}`), true, "",
			`{"type":"object","properties":{"owner":{"type":["string","null"]}},"additionalProperties":false,"required":["owner"]}`},
		{"optional enum, nested", toolspec.OpenAI, buildObjectSchema(`"page":`+buildObjectSchema(`"sort":{"type":"string","enum":["asc"],"description":"Order."}`), "page"), true,
			"/properties/page", buildObjectSchema(`"sort":{"anyOf":[{"type":"string","enum":["asc"]},{"type":"null"}],"description":"Order."}`, "sort")},
		{"$ref with siblings", toolspec.OpenAI, ruleSchema, true, "/properties/rule", `{"description":"The rule.","anyOf":[{"$ref":"#/$defs/Rule"}]}`},
		{"format uri", toolspec.OpenAI, buildObjectSchema(`"link":{"type":"string","format":"uri"}`, "link"), true,
			"/properties/link", `{"type":"string","description":"Format: uri."}`},
		{"lookaround", toolspec.OpenAI, buildObjectSchema(`"id":{"type":"string","pattern":"^(?!x)"}`, "id"), true,
			"/properties/id", "{\"type\":\"string\",\"description\":\"Must match `^(?!x)`.\"}"},
		{"oneOf", toolspec.OpenAI, buildObjectSchema(`"v":{"oneOf":[{"type":"string"},{"type":"integer"}]}`, "v"), true,
			"/properties/v", `{"anyOf":[{"type":"string"},{"type":"integer"}]}`},
		{"array without items", toolspec.OpenAI, buildObjectSchema(`"v":{"type":"array"}`), false, "/properties/v/items", `{}`},
		{"bounds", toolspec.Anthropic, buildObjectSchema(`"stars":{"type":"integer","description":"Rating.","minimum":1,"maximum":5}`), true,
			"/properties/stars", `{"type":"integer","description":"Rating. At least 1. At most 5."}`},
		{"bounds", toolspec.Bedrock, buildObjectSchema(`"ids":{"type":"array","items":{"type":"number","exclusiveMinimum":0},"minItems":2}`), true,
			"/properties/ids", `{"type":"array","items":{"type":"number","description":"Greater than 0."},"description":"Minimum number of items: 2."}`},
		{"large repeat", toolspec.Anthropic, buildObjectSchema(`"v":{"type":"string","pattern":"^a{1,500}$"}`), true, "/properties/v/pattern", ""},
		{"recursion", toolspec.Anthropic, ruleSchema, false, "", ruleSchema},
		{"root union", toolspec.Anthropic, `{"type":"object","properties":{},"oneOf":[{"required":["sku"]}]}`, false,
			"", `{"type":"object","properties":{},"description":"Must satisfy {\"oneOf\":[{\"required\":[\"sku\"]}]}."}`},
		{"closed object, integer enum", toolspec.GeminiOpenAPI, buildObjectSchema(`"tier":{"type":"integer","enum":[1,2]}`), false,
			"", `{"type":"object","properties":{"tier":{"type":"integer","description":"One of: 1, 2."}}}`},
		{"map", toolspec.GeminiOpenAPI, buildObjectSchema(`"m":{"type":"object","additionalProperties":{"type":"integer"}}`), false, "/properties/m/description",
			`"A JSON object, written as a string. Its schema: {\"type\":\"object\",\"additionalProperties\":{\"type\":\"integer\"}}"`},
		{"map or string", toolspec.GeminiOpenAPI, buildObjectSchema(`"m":{"anyOf":[{"type":"object"},{"type":"string"}]}`), false, "/properties/m", `{"type":"string"}`},
		{"any", toolspec.GeminiOpenAPI, buildObjectSchema(`"v":{"description":"Anything."}`), false, "/properties/v",
			`{"anyOf":[{"type":"string","description":"Anything.","nullable":true},{"type":"number"},{"type":"boolean"},
			{"type":"array","items":{"anyOf":[{"type":"string","nullable":true},{"type":"number"},{"type":"boolean"}]}}]}`},
		{"enum without a type", toolspec.GeminiOpenAPI, buildObjectSchema(`"v":{"enum":["a"]}`), false, "/properties/v", `{"type":"string","enum":["a"]}`},
		{"only null", toolspec.GeminiOpenAPI, buildObjectSchema(`"v":{"type":"null"}`), false, "/properties/v", `{"type":"string","nullable":true,"description":"Always null."}`},
		{"empty enum value", toolspec.GeminiOpenAPI, buildObjectSchema(`"v":{"type":"string","enum":["","a"]}`), false,
			"/properties/v", `{"type":"string","description":"One of: \"\", \"a\"."}`},
		{"keywords beside anyOf", toolspec.GeminiOpenAPI, buildObjectSchema(`"v":{"description":"An id.","default":1,"anyOf":[{"type":"integer"},{"type":"string"}]}`), false,
			"/properties/v", `{"anyOf":[{"type":"integer","description":"An id. Default: 1."},{"type":"string"}]}`},
		{"rule across nested keys", toolspec.GeminiOpenAPI, buildObjectSchema(`"v":{"type":"object","properties":{"a":{"type":"string"}},"anyOf":[{"required":["a"]}]}`), false,
			"/properties/v/description", `"Must satisfy {\"anyOf\":[{\"required\":[\"a\"]}]}."`},
		{"required but not defined", toolspec.GeminiOpenAPI, buildObjectSchema(`"v":{"type":"object","properties":{"a":{"type":"string"}},"required":["a","b"]}`), false,
			"/properties/v", `{"type":"object","properties":{"a":{"type":"string"}},"required":["a"],"description":"Must have the key \"b\"."}`},
		{"type array", toolspec.MCP, buildObjectSchema(`"tags":{"type":["null","array"],"items":{"type":"string"},"description":"Tags."}`), false,
			"/properties/tags", `{"anyOf":[{"type":"null"},{"type":"array","items":{"type":"string"}}],"description":"Tags."}`},
		{"required loop", toolspec.Gemini, ruleSchema, false, "/$defs/Rule",
			buildObjectSchema(`"any":{"type":"array","items":{"$ref":"#/$defs/Rule"},"description":"Required."}`)},
		{"root description", toolspec.BedrockNova, `{"type":"object","description":"Send q or r.","properties":{"q":{"type":"string"}}}`, false,
			"/properties/q/description", `"Of the arguments as a whole: Send q or r."`},
		{"root keys", toolspec.BedrockNova, buildObjectSchema(`"q":{"type":"string"}`, "q"), false, "", `{"type":"object","properties":{"q":{"type":"string"}},"required":["q"]}`},
	}
	for _, test := range tests {
		t.Run(string(test.dialect)+"/"+test.name, func(t *testing.T) {
			d, src := test.dialect, newSource(test.schema)
			if len(listRejections(d, src, ProviderSchema{Schema: src.Schema, Strict: providers[d].strict != nil})) == 0 {
				t.Error("the schema is not rejected as it is")
			}
			providerSchema := Convert(d, src)
			if problems := listRejections(d, src, providerSchema); len(problems) > 0 {
				t.Errorf("converted, it is rejected: %v", problems)
			}
			expected, _ := jsontree.Parse(test.expected)
			if got := providerSchema.Schema.At(test.path); !got.Equal(expected) || providerSchema.Strict != test.strict {
				t.Errorf("got %s, strict %v\nexpected %s, strict %v", got, providerSchema.Strict, expected, test.strict)
			}
		})
	}
}

func TestGeminiEnumsAreStringsOrNumbers(t *testing.T) {
	got := Convert(toolspec.Gemini, newSource(buildObjectSchema(`"agreed":{"type":"boolean","const":true}`))).Schema.At("/properties/agreed")
	if expected := `{"type":"boolean","description":"One of: true."}`; got.String() != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
}

func TestSupportedSchemaIsUnchanged(t *testing.T) {
	src := newSource(buildObjectSchema(`"id":{"type":"string","description":"An id."},"n":{"type":"integer"}`, "id", "n"))
	for _, d := range []toolspec.Dialect{toolspec.OpenAI, toolspec.OpenAIResponses, toolspec.Anthropic, toolspec.Gemini, toolspec.Bedrock, toolspec.MCP} {
		if got := Convert(d, src).Schema; got.String() != src.Schema.String() {
			t.Errorf("%s: got %s", d, got)
		}
	}
}

// repeatProperties returns n properties with the given schema.
func repeatProperties(n int, schema string) string {
	members := make([]string, n)
	for i := range members {
		members[i] = fmt.Sprintf(`"p%d":%s`, i, schema)
	}
	return strings.Join(members, ",")
}

func buildNestedSchema(levels int) string {
	if levels == 0 {
		return `{"type":"string"}`
	}
	return buildObjectSchema(`"in":`+buildNestedSchema(levels-1), "in")
}

func buildEnumSchema(values, length int) string {
	texts := make([]string, values)
	for i := range texts {
		texts[i] = fmt.Sprintf("%0*d", length, i)
	}
	return buildObjectSchema(`"e":{"type":"string","enum":` + jsontree.NewStrings(texts...).String() + `}`)
}

func TestNonStrictReason(t *testing.T) {
	const text, union = `{"type":"string"}`, `{"anyOf":[{"type":"string"},{"type":"null"}]}`
	tests := []struct {
		dialect          toolspec.Dialect
		schema, expected string // expected is "" for a tool that stays strict
	}{
		{toolspec.OpenAI, buildObjectSchema(`"labels":{"type":"object","additionalProperties":{"type":"string"}}`), "/labels is a map or an open object"},
		{toolspec.OpenAI, buildObjectSchema(`"extra":{"description":"Anything."}`), "takes any JSON value"},
		{toolspec.OpenAI, buildObjectSchema(`"note":` + union), "/note tells null from absent"},
		{toolspec.OpenAI, buildObjectSchema(`"note":`+union, "note"), ""},
		{toolspec.OpenAI, buildNestedSchema(10), ""},
		{toolspec.OpenAI, buildNestedSchema(11), "11 levels"},
		{toolspec.OpenAI, withDefs(strings.Replace(buildNestedSchema(6), text, `{"$ref":"#/$defs/T"}`, 1), `"T":`+buildNestedSchema(5)), "11 levels"},
		{toolspec.OpenAI, buildObjectSchema(repeatProperties(5000, text)), ""},
		{toolspec.OpenAI, buildObjectSchema(repeatProperties(5001, text)), "5001 properties"},
		{toolspec.OpenAI, buildEnumSchema(1000, 4), ""},
		{toolspec.OpenAI, buildEnumSchema(1001, 4), "1001 enum values"},
		{toolspec.OpenAI, buildEnumSchema(250, 61), ""},
		{toolspec.OpenAI, buildEnumSchema(251, 61), "an enum of 15311 characters"},
		{toolspec.OpenAI, buildEnumSchema(200, 600), "120001 characters"},
		{toolspec.Anthropic, ruleSchema, "recursive"},
		{toolspec.Anthropic, buildObjectSchema(repeatProperties(24, text)), ""},
		{toolspec.Anthropic, buildObjectSchema(repeatProperties(25, text)), "25 optional parameters"},
		{toolspec.Bedrock, buildObjectSchema(repeatProperties(16, union)), ""},
		{toolspec.Bedrock, buildObjectSchema(repeatProperties(17, union)), "17 union parameters"},
	}
	for _, test := range tests {
		src := newSource(test.schema)
		providerSchema := Convert(test.dialect, src)
		if providerSchema.Strict != (test.expected == "") || !strings.Contains(providerSchema.NonStrictReason, test.expected) {
			t.Errorf("%s %.80s: strict %v because %q, expected %q", test.dialect, test.schema, providerSchema.Strict, providerSchema.NonStrictReason, test.expected)
		}
		if !providerSchema.Strict && !providerSchema.Schema.Equal(src.Schema) {
			t.Errorf("%s %.80s: without strict the schema should be the canonical one", test.dialect, test.schema)
		}
	}
}

func TestBudgetIsConsumedInOrder(t *testing.T) {
	for _, test := range []struct{ tools, optionals, strict int }{{5, 5, 4}, {20, 0, 20}, {21, 0, 20}, {500, 1, 20}} {
		sources := make([]Source, test.tools)
		for i := range sources {
			sources[i] = newSource(buildObjectSchema(repeatProperties(test.optionals, `{"type":"integer","minimum":1}`)))
			sources[i].Name = fmt.Sprint("tool_", i)
		}
		defs, err := DefineAll(toolspec.Anthropic, sources)
		if problems := Check(toolspec.Anthropic, defs); err != nil || len(problems) > 0 {
			t.Fatal(err, problems)
		}
		for i, def := range defs {
			if got := def.Get("strict").IsTrue(); got != (i < test.strict) {
				t.Errorf("%+v: tool %d has strict %v", test, i, got)
			}
			defs[i] = Define(toolspec.Anthropic, sources[i], Convert(toolspec.Anthropic, sources[i]))
		}
		if rejected := len(Check(toolspec.Anthropic, defs)) > 0; rejected != (test.strict < test.tools) {
			t.Errorf("%+v: with every tool strict, rejected = %v", test, rejected)
		}
	}
}

func TestStrictIsStatedToOpenAI(t *testing.T) {
	src := newSource(buildObjectSchema(`"extra":{}`))
	def := Define(toolspec.OpenAIResponses, src, Convert(toolspec.OpenAIResponses, src))
	if !def.Get("strict").IsFalse() {
		t.Errorf("got %s", def)
	}
	if problems := Check(toolspec.OpenAIResponses, []*jsontree.Value{def.Set("strict", nil)}); len(problems) != 1 {
		t.Errorf("without strict: got %v", problems)
	}
}

func TestNames(t *testing.T) {
	tests := []struct {
		tool, parameter string
		rejected        bool
	}{
		{strings.Repeat("a", 64), strings.Repeat("a", 64), false},
		{strings.Repeat("a", 65), "id", true},
		{"get", strings.Repeat("a", 65), true},
		{"get-user", "user-id", false},
		{"get.user", "id", true},
		{"2fa", "id", true},
		{"get", "page[size]", true},
		{"get", "año", true},
	}
	for _, test := range tests {
		schema := jsontree.MustParse(buildObjectSchema(fmt.Sprintf(`%q:%s`, test.parameter, buildObjectSchema(`"+1":{"type":"integer"}`))))
		if problems := CheckNames(test.tool, schema); (len(problems) > 0) != test.rejected {
			t.Errorf("%+v: got %v", test, problems)
		}
	}

	src := newSource(buildObjectSchema(`"user-id":{"type":"string"}`))
	for _, d := range toolspec.Dialects {
		if _, err := DefineAll(d, []Source{src}); (err != nil) != (d == toolspec.GeminiOpenAPI) {
			t.Errorf("%s: got %v", d, err)
		}
	}
}

func TestBedrockGetsNoEmptyDescription(t *testing.T) {
	src := newSource(buildObjectSchema(""))
	src.Description = ""
	def := Define(toolspec.Bedrock, src, Convert(toolspec.Bedrock, src))
	if def.At("/toolSpec/description") != nil {
		t.Errorf("got %s", def)
	}
	def.Get("toolSpec").Set("description", jsontree.NewString(""))
	if len(Check(toolspec.Bedrock, []*jsontree.Value{def})) != 1 {
		t.Error("an empty description is not rejected")
	}
}

func TestMCP(t *testing.T) {
	src := newSource(buildObjectSchema(`"id":{"type":"string"},"capability_token":{"type":"string"}`, "id", "capability_token"))
	src.Destructive = true
	providerSchema := Convert(toolspec.MCP, src)
	if expected := jsontree.MustParse(buildObjectSchema(`"id":{"type":"string"}`, "id")); !providerSchema.Schema.Equal(expected) {
		t.Errorf("got %s, expected the token hidden", providerSchema.Schema)
	}
	src.Output = jsontree.MustParse(`{"type":"array","items":{}}`)
	if len(listRejections(toolspec.MCP, src, providerSchema)) != 1 {
		t.Error("an output schema that is no object is not rejected")
	}
}

func TestInliningStaysSmall(t *testing.T) {
	for _, n := range []int{1, 5, 40} {
		refs, defs := make([]string, n), make([]string, n)
		for i := range n {
			refs[i] = fmt.Sprintf(`"p%d":{"$ref":"#/$defs/T%d"}`, i, i)
		}
		for i := range n {
			defs[i] = fmt.Sprintf(`"T%d":%s`, i, buildObjectSchema(strings.Join(refs, ",")))
		}
		src := newSource(withDefs(buildObjectSchema(refs[0]), strings.Join(defs, ",")))
		for _, d := range []toolspec.Dialect{toolspec.BedrockNova, toolspec.GeminiOpenAPI} {
			providerSchema := Convert(d, src)
			if size, limit := len(providerSchema.Schema.String()), 12*len(src.Schema.String())+5000; size > limit {
				t.Errorf("%s, %d types: %d bytes, over %d", d, n, size, limit)
			}
			if providerSchema.Schema.At("/properties/p0/properties/p0") == nil || len(listRejections(d, src, providerSchema)) > 0 {
				t.Errorf("%s, %d types: got %.300s", d, n, providerSchema.Schema)
			}
		}
	}
}
