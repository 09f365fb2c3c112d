package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/tool"
)

func newTurnWithTools(t testing.TB, tools []tool.Tool, options ...tool.Option) *tool.Turn {
	t.Helper()
	registry, err := tool.NewRegistry(tools, append(options, tool.WithStore(tool.NewMemoryStore()))...)
	if err != nil {
		t.Fatal(err)
	}
	return registry.Turn(tool.Caller{Tenant: "acme"})
}

func newNumberedTools(n int) []tool.Tool {
	tools := make([]tool.Tool, n)
	for i := range tools {
		tools[i] = testtool.New(fmt.Sprint("tool_", i), tool.ReadOnly, nil)
	}
	return tools
}

func TestDefinitionsSuitEveryProvider(t *testing.T) {
	tools := testtool.All(nil)
	turn := newTurnWithTools(t, tools)
	for _, d := range toolspec.Dialects {
		definitions, err := turn.Definitions(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(definitions)
		if err != nil {
			t.Fatal(err)
		}
		wire := jsontree.MustParse(string(text)).List()
		if problems := dialect.Check(d, wire); len(problems) > 0 || len(wire) != len(tools) {
			t.Errorf("%s: %d definitions, with the problems %v", d, len(wire), problems)
		}
		for i, definition := range definitions {
			if got := dialect.ParseDefinition(d, wire[i]); got.Name != tools[i].Name || got.Schema.String() != definition.Schema {
				t.Errorf("%s: definition %d is %s", d, i, wire[i])
			}
		}
	}
}

func TestDefinitionsFollowTheAllowListAndTheNames(t *testing.T) {
	turn := newTurnWithTools(t, newNumberedTools(4), tool.WithAllowList(map[string][]string{"acme": {"tool_3", "tool_0", "tool_2"}}))
	for _, test := range []struct{ names, expected string }{
		{"", "tool_0 tool_2 tool_3"},
		{"tool_3 tool_1 tool_0 tool_3", "tool_3 tool_0"},
		{"tool_1", ""},
	} {
		definitions, err := turn.Definitions(t.Context(), tool.Anthropic, strings.Fields(test.names)...)
		var got []string
		for _, definition := range definitions {
			got = append(got, definition.Name)
		}
		if err != nil || strings.Join(got, " ") != test.expected {
			t.Errorf("%q gave %q, %v; expected %q", test.names, got, err, test.expected)
		}
	}
}

func TestDefinitionsErrors(t *testing.T) {
	damaged, dashed := newNumberedTools(1), newNumberedTools(1)
	damaged[0].Schemas.OpenAI = `{"type":`
	dashed[0].Schemas.Canonical = `{"type":"object","properties":{"page-size":{"type":"integer"}}}`
	failing := tool.WithAllowFunc(func(context.Context, tool.Caller) ([]string, error) { return nil, errors.New("directory is down") })
	for _, test := range []struct {
		turn     *tool.Turn
		dialect  tool.Dialect
		names    []string
		expected string
	}{
		{newTurnWithTools(t, nil), "claude", nil, "use one of openai"},
		{newTurnWithTools(t, nil), tool.MCP, []string{"tool_9"}, `no tool named "tool_9"`},
		{newTurnWithTools(t, damaged), tool.OpenAI, nil, "tool_0 is not JSON; run go generate"},
		{newTurnWithTools(t, dashed), tool.GeminiOpenAPI, nil, `"page-size" of tool_0`},
		{newTurnWithTools(t, damaged, failing), tool.MCP, nil, "directory is down"},
	} {
		if got, err := test.turn.Definitions(t.Context(), test.dialect, test.names...); got != nil || err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("got %v, %v; expected an error with %q", got, err, test.expected)
		}
	}
}

func TestDefinitionsLimitStrictToolsByRequest(t *testing.T) {
	tools := newNumberedTools(14) // two optional parameters each, so twelve fit
	for i := range tools {
		tools[i].Schemas.StrictAnthropic = true
	}
	turn := newTurnWithTools(t, tools)
	for _, d := range []tool.Dialect{tool.Anthropic, tool.Bedrock} {
		all, err := turn.Definitions(t.Context(), d)
		if first := slices.IndexFunc(all, func(d tool.Definition) bool { return !d.Strict }); err != nil || first != 12 {
			t.Errorf("%s: the first tool without strict is %d, %v", d, first, err)
		}
		if alone, err := turn.Definitions(t.Context(), d, "tool_13"); err != nil || !alone[0].Strict {
			t.Errorf("%s: the last tool is not strict even alone: %v", d, err)
		}
	}
}

func BenchmarkDefinitions(b *testing.B) {
	for _, size := range []int{10, 100, 1000} {
		turn := newTurnWithTools(b, newNumberedTools(size))
		for _, names := range [][]string{nil, {"tool_7", "tool_3", "tool_5", "tool_1", "tool_9"}} {
			b.Run(fmt.Sprintf("tools=%d/named=%d", size, len(names)), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := turn.Definitions(b.Context(), tool.Anthropic, names...); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestEmptyDialectsAreDerivedAsTheGeneratorDerivesThem(t *testing.T) {
	schemas := []string{
		`{"type":"object","properties":{"id":{"type":"string","minLength":2},"a":{"type":"integer","minimum":1},"b":{"type":"boolean"}},"required":["id"],"additionalProperties":false}`,
		`{"type":"object","properties":{"labels":{"type":"object","additionalProperties":{"type":"string"}}},"additionalProperties":false}`,
		`{"type":"object","properties":{"note":{"type":["string","null"]}},"additionalProperties":false}`,
		`{"type":"object","properties":{"capability_token":{"type":"string"}},"required":["capability_token"],"additionalProperties":false}`,
	}
	tools := newNumberedTools(40) // enough to exceed the strict budget
	sources := make([]dialect.Source, len(tools))
	for i := range tools {
		canonical := schemas[i%len(schemas)]
		isDestructive := strings.Contains(canonical, toolspec.TokenParameter)
		if isDestructive {
			tools[i].Effect = tool.Destructive
		}
		sources[i] = dialect.Source{
			Name: tools[i].Name, Description: tools[i].Description, Schema: jsontree.MustParse(canonical),
			Strict: i%5 != 0, ReadOnly: !isDestructive, Destructive: isDestructive,
		}
		tools[i].Schemas = &tool.Schemas{Canonical: canonical, StrictAnthropic: dialect.Convert(tool.Anthropic, sources[i]).Strict}
	}
	turn := newTurnWithTools(t, tools)
	for _, d := range toolspec.Dialects {
		expected, expectedErr := dialect.DefineAll(d, sources)
		definitions, err := turn.Definitions(t.Context(), d)
		if err != nil || expectedErr != nil {
			t.Fatal(d, err, expectedErr)
		}
		for i, definition := range definitions {
			if definition.JSON != expected[i].String() || definition.Strict != strings.Contains(definition.JSON, `"strict":true`) {
				t.Errorf("%s: got %s with Strict %t, expected %s", d, definition.JSON, definition.Strict, expected[i])
			}
		}
	}
}
