package schema

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

var keywordOrder = strings.Fields(`$ref type title description format contentEncoding enum const minimum exclusiveMinimum
	maximum exclusiveMaximum multipleOf minLength maxLength pattern minItems maxItems uniqueItems minProperties maxProperties
	default examples deprecated readOnly writeOnly anyOf oneOf allOf not prefixItems items propertyNames properties required
	additionalProperties $defs`)

func sortOwnKeywords(schema *jsontree.Value) {
	slices.SortStableFunc(schema.Members, func(a, b jsontree.Member) int {
		return slices.Index(keywordOrder, a.Key) - slices.Index(keywordOrder, b.Key)
	})
}

// sortKeywords also orders the schemas that //tool:schema supplies.
func sortKeywords(schema *jsontree.Value) {
	sortOwnKeywords(schema)
	for _, m := range schema.Members {
		switch m.Key {
		case "items", "propertyNames", "additionalProperties":
			sortKeywords(m.Value)
		case "anyOf":
			for _, item := range m.Value.Items {
				sortKeywords(item)
			}
		case "properties", "$defs":
			for _, named := range m.Value.Members {
				sortKeywords(named.Value)
			}
		}
	}
}
