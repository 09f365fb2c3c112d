package search

import (
	"slices"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
)

func TestSchemaTextComesFromSubschemasOnly(t *testing.T) {
	schema := jsontree.MustParse(`{
		"properties":{"color":{"description":"A color.","default":{"description":"data"}},"idempotency_key":{"description":"A key."}},
		"$defs":{"enum":{"description":"A size.","enum":["small"]}}}`)
	var texts []string
	eachSchemaText(schema, func(_ field, text string) { texts = append(texts, text) })
	if expected := []string{"color", "A color.", "A size.", "small"}; !slices.Equal(texts, expected) {
		t.Errorf("indexed %q, expected %q", texts, expected)
	}
}
