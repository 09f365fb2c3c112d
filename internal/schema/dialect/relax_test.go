package dialect

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/testing/shareddata"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// leaves are schemas, each with a value that it accepts.
var leaves = [][2]string{
	{`{"type":"string","minLength":2,"maxLength":9,"pattern":"^\\w+\\b$","examples":["ab"]}`, `"abc"`},
	{`{"type":"string","format":"uri","default":"https://example.com"}`, `"https://example.com/a"`},
	{`{"type":"string","enum":["a","b"]}`, `"b"`},
	{`{"type":"integer","enum":[1,2]}`, `2`},
	{`{"type":"number","exclusiveMinimum":0,"multipleOf":0.5}`, `1.5`},
	{`{"type":"boolean"}`, `true`},
	{`{"type":"object","additionalProperties":{"type":"integer"}}`, `{"k":1}`},
	{`{"description":"Any JSON."}`, `[{"k":null}]`},
	{`{"anyOf":[{"type":"integer"},{"type":"null"}]}`, `7`},
	{`{"type":["array","boolean"],"items":{"type":"integer"}}`, `[1]`},
	{`{"type":"array","prefixItems":[{"type":"number"}],"items":{"type":"string"}}`, `[1,"a"]`},
	{ruleRef, `{"any":[{"any":[{"any":[{"any":[{"any":[]}]}]}]}]}`},
	{`{"$ref":"#/$defs/Tree"}`, `[[[[[[]]]]]]`},
}

func randomSchema(r *rand.Rand, depth int) (schema, value string) {
	switch choice := r.IntN(6); {
	case depth == 0 || choice < 3:
		leaf := leaves[r.IntN(1+r.IntN(len(leaves)))]
		return leaf[0], leaf[1]
	case choice == 3:
		schema, value = randomSchema(r, depth-1)
		return `{"type":"array","minItems":2,"maxItems":3,"items":` + schema + `}`, "[" + value + "," + value + "]"
	case choice == 4:
		other, _ := randomObject(r, depth-1)
		schema, value = randomObject(r, depth-1)
		return `{"anyOf":[` + other + `,` + schema + `]}`, value
	}
	return randomObject(r, depth-1)
}

func randomObject(r *rand.Rand, depth int) (schema, value string) {
	var properties, members, required []string
	for range r.IntN(4) {
		name := fmt.Sprint("p", r.Uint32())
		schema, value := randomSchema(r, depth)
		properties = append(properties, fmt.Sprintf("%q:%s", name, schema))
		presence := r.IntN(3)
		if presence > 0 {
			members = append(members, fmt.Sprintf("%q:%s", name, value))
		}
		if presence == 2 {
			required = append(required, name)
		}
	}
	return buildObjectSchema(strings.Join(properties, ","), required...), "{" + strings.Join(members, ",") + "}"
}

func validateValue(schema, value *jsontree.Value) error {
	decode := func(v *jsontree.Value) any {
		decoded, _ := jsonschema.UnmarshalJSON(strings.NewReader(v.String()))
		return decoded
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:tool", decode(schema)); err != nil {
		return err
	}
	compiled, err := compiler.Compile("urn:tool")
	if err != nil {
		return err
	}
	return compiled.Validate(decode(value))
}

func TestConversionOnlyRelaxes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	strict := 0
	for range 150 {
		schema, value := randomObject(r, 2)
		if strings.Contains(schema, "$ref") {
			rule := jsontree.MustParse(ruleSchema).At("/$defs/Rule")
			schema = withDefs(schema, `"Rule":`+rule.String()+`,"Tree":{"type":"array","items":{"$ref":"#/$defs/Tree"}}`)
		}
		src, args := newSource(schema), jsontree.MustParse(value)
		for _, d := range toolspec.Dialects {
			providerSchema := Convert(d, src)
			if problems := listRejections(d, src, providerSchema); len(problems) > 0 {
				t.Fatalf("%s rejects %s: %v", d, providerSchema.Schema, problems)
			}
			// OpenAPI cannot express "any value", which is also how its recursion ends.
			narrowed := d == toolspec.GeminiOpenAPI && (strings.Contains(value, `[{"k":null}]`) || strings.Contains(value, "[[[[[[]"))
			if sent := ConvertArguments(d, providerSchema, args); !narrowed && validateValue(providerSchema.Schema, sent) != nil {
				t.Fatalf("%s: %s\nrejects %s: %v", d, providerSchema.Schema, sent, validateValue(providerSchema.Schema, sent))
			}
			if providerSchema.Strict {
				strict++
			}
		}
		if src.Schema.String() != jsontree.MustParse(schema).String() {
			t.Fatalf("Convert modified %s", schema)
		}
	}
	if strict < 200 {
		t.Errorf("only %d schemas were strict", strict)
	}
}

func TestPublicCatalogs(t *testing.T) {
	for _, file := range []string{"catalogs/github-mcp.json", "routing/bfcl-live/catalog.json", "routing/livemcp/catalog.json"} {
		tools := jsontree.MustParse(string(shareddata.Read(t, file)))
		if tools.Is(jsontree.Object) {
			tools = tools.Get("tools")
		}
		for _, def := range tools.Items {
			src := Source{Name: def.Get("name").Str(), Schema: def.Get("inputSchema"), Strict: true}
			if problems := CheckNames(src.Name, src.Schema); len(problems) > 0 {
				if src.Name != "obtener_cotizacion_de_creditos" { // has año_vehiculo
					t.Errorf("%s: %v", src.Name, problems)
				}
				continue
			}
			for _, d := range toolspec.Dialects {
				if problems := listRejections(d, src, Convert(d, src)); len(problems) > 0 {
					t.Errorf("%s: %s: %v", file, d, problems)
				}
			}
		}
	}
}
