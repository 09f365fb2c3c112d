package crosscheck_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// randomSchema returns a schema that some value satisfies.
func randomSchema(r *rand.Rand, depth int) string {
	kinds := 4
	if depth > 0 {
		kinds = 9
	}
	low := r.IntN(4)
	high := low + 1 + r.IntN(3)
	switch r.IntN(kinds) {
	case 0:
		return fmt.Sprintf(`{"type":"integer","minimum":%d,"exclusiveMaximum":%d,"multipleOf":%d}`, -7*high, 7*low, 1+r.IntN(7))
	case 1:
		return fmt.Sprintf(`{"type":"number","exclusiveMinimum":%de%d,"maximum":%de%[2]d}`, low, r.IntN(30)-15, high)
	case 2:
		return fmt.Sprintf(`{"type":"string","pattern":"^[a-f0-9]*$","minLength":%d,"maxLength":%d}`, low, high)
	case 3:
		return []string{`{}`, `{"type":"boolean"}`, `{"enum":["a","b",3]}`, `{"type":"string","format":"uuid"}`}[low]
	case 4:
		return fmt.Sprintf(`{"type":"array","minItems":%d,"maxItems":%d,"uniqueItems":%t,"items":%s}`, low, high, low < 2, randomSchema(r, depth-1))
	case 5:
		return fmt.Sprintf(`{"type":"object","minProperties":%d,"propertyNames":{"maxLength":3},"additionalProperties":%s}`, low, randomSchema(r, depth-1))
	case 6:
		return fmt.Sprintf(`{"anyOf":[{"type":"array","minItems":1,"items":{"$ref":"#"}},%s,%s]}`, randomSchema(r, depth-1), randomSchema(r, depth-1))
	}
	var properties []string
	for i := range high {
		properties = append(properties, fmt.Sprintf(`"p%d":%s`, i, randomSchema(r, depth-1)))
	}
	return `{"type":"object","additionalProperties":false,"required":["p0"],"properties":{"root":{"$ref":"#"},` + strings.Join(properties, ",") + `}}`
}

func TestRandomSchemas(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 80 {
		checkCases(t, fmt.Sprint("schema ", i), jsontree.MustParse(randomSchema(r, 3)))
	}
}
