package schema_test

import (
	"fmt"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/schema"
	"github.com/toolgen/toolgen/internal/diag"
)

func ExampleDescribe() {
	args := &model.Type{Kind: model.Struct, Fields: []*model.Field{{Name: "at", Type: &model.Type{Kind: model.Time}, Required: true}}}
	fmt.Println(schema.Describe(&model.Tool{Name: "get_weather", Effect: "readonly", Args: args}, new(diag.List)).Input)
	// Output: {"type":"object","properties":{"at":{"type":"string","format":"date-time"}},"required":["at"],"additionalProperties":false}
}
