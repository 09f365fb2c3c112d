package validate_test

import (
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/validate"
)

func TestCoerce(t *testing.T) {
	schema := jsontree.MustParse(`{"type":"object","required":["id"],"additionalProperties":false,"properties":{
		"id":{"type":"integer"},
		"text":{"type":"string"},
		"all":{"type":"boolean"},
		"size":{"anyOf":[{"type":"integer"},{"type":"string","enum":["big","Xl","xL"]}]},
		"clear":{"type":["string","null"]},
		"rows":{"type":"array","items":{"anyOf":[{"type":"integer"},{"type":"object","properties":{"n":{"type":"integer"}}}]}}}}`)
	for sent, expected := range map[string]string{
		`{"id":1,"text":null,"clear":null}`:    `{"id":1,"clear":null}`,
		`{"id":1,"text":"{}","rows":"[2]"}`:    `{"id":1,"text":"{}","rows":[2]}`,
		`{"id":1,"rows":[2,"{\"n\":null}"]}`:   `{"id":1,"rows":[2,{}]}`,
		`"{\"id\":9007199254740993}"`:          `{"id":9007199254740993}`,
		`"{\"id\":1,\"rows\":\"[]\"}"`:         `null`,
		`{"id":"7","all":"true","size":"BIG"}`: `{"id":7,"all":true,"size":"big"}`,
		`{"id":" 7"}`:                          `null`,
		`{"id":1,"size":"7"}`:                  `null`,
		`{"id":1,"size":"XL"}`:                 `null`,
		`{"id":null}`:                          `null`,
		`{"id":1,"other":null}`:                `null`,
		`{"id":1,"rows":"[true]"}`:             `null`,
		`{"id":1,"rows":"[2] and more of it"}`: `null`,
	} {
		if got := validate.Coerce(schema, jsontree.MustParse(sent)).String(); got != expected {
			t.Errorf("%s became %s, expected %s", sent, got, expected)
		}
	}
}
