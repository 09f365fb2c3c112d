package validate_test

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/validate"
)

func TestWithDefaults(t *testing.T) {
	schema := jsontree.MustParse(`{
		"$defs":{"node":{"type":"object","properties":{"deep":{"default":true},"next":{"$ref":"#/$defs/node"}}}},
		"properties":{
			"node":{"$ref":"#/$defs/node"},
			"list":{"items":{"anyOf":[{"type":"null"},{"$ref":"#/$defs/node"}]}},
			"map":{"additionalProperties":{"$ref":"#/$defs/node"}},
			"outer":{"properties":{"inner":{"$ref":"#/$defs/node","default":{}}}},
			"union":{"anyOf":[
				{"properties":{"kind":{"enum":["a"]},"x":{"default":1}}},
				{"properties":{"kind":{"enum":["b"]},"y":{"default":2}}}]}}}`)
	for sent, expected := range map[string]string{
		`{}`:                                `{}`,
		`{"node":{"deep":false,"next":{}}}`: `{"node":{"deep":false,"next":{"deep":true}}}`,
		`{"list":[null,{}]}`:                `{"list":[null,{"deep":true}]}`,
		`{"map":{"k":{}}}`:                  `{"map":{"k":{"deep":true}}}`,
		`{"outer":{}}`:                      `{"outer":{"inner":{"deep":true}}}`,
		`{"union":{"kind":"b"}}`:            `{"union":{"kind":"b","y":2}}`,
	} {
		value := jsontree.MustParse(sent)
		if got, ok := validate.WithDefaults(schema, value); !ok || got.String() != expected || value.String() != sent {
			t.Errorf("%s became %s (%t), and is now %s; expected %s", sent, got, ok, value, expected)
		}
	}
}

func TestRecursiveDefault(t *testing.T) {
	schema := jsontree.MustParse(`{"properties":{"left":{"$ref":"#","default":{}},"right":{"items":{"$ref":"#"},"default":[{}]}}}`)
	if got, ok := validate.WithDefaults(schema, jsontree.NewObject()); ok {
		t.Errorf("expected a cycle, got %s", got)
	}
}

func TestDefaultsCostNoMoreWhenNested(t *testing.T) {
	schema := jsontree.MustParse(`{"anyOf":[{"type":"integer"},{"type":"array","items":{"$ref":"#"}}]}`)
	cost := func(depth int) float64 {
		value := jsontree.MustParse(strings.Repeat("[", depth) + strings.Repeat("1,", 1000) + "1" + strings.Repeat("]", depth))
		return testing.AllocsPerRun(1, func() { validate.WithDefaults(schema, value) })
	}
	if flat, deep := cost(1), cost(60); deep > 2*flat {
		t.Errorf("%.0f allocations at one level, and %.0f at sixty", flat, deep)
	}
}
