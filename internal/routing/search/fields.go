package search

import (
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// A Doc is the indexed text of one tool.
type Doc struct {
	Name        string
	Title       string
	Description string
	Schema      *jsontree.Value // of the arguments
	Examples    []string        // requests that the tool answers
}

type field uint8

const (
	nameField field = iota
	descriptionField
	labelField  // parameter names and enum values
	detailField // parameter descriptions
	exampleField
	numFields
)

// eachText visits the texts of d.
func (d Doc) eachText(visit func(field, string)) {
	visit(nameField, d.Name)
	visit(descriptionField, d.Title)
	visit(descriptionField, d.Description)
	eachSchemaText(d.Schema, visit)
	for _, example := range d.Examples {
		visit(exampleField, example)
	}
}

// eachSchemaText visits descriptions, enum values and property names in document order.
func eachSchemaText(schema *jsontree.Value, visit func(field, string)) {
	for _, keyword := range schema.Pairs() {
		switch keyword.Key {
		case "description":
			visit(detailField, keyword.Value.Str())
		case "enum":
			for _, value := range keyword.Value.Strings() {
				visit(labelField, value)
			}
		}
		for child := range subschema.InKeyword(keyword.Key, keyword.Value) {
			if child.Keyword == "properties" {
				// Injected parameters have the same text in every tool.
				if child.Name == toolspec.KeyParameter || child.Name == toolspec.TokenParameter {
					continue
				}
				visit(labelField, child.Name)
			}
			eachSchemaText(child.Schema, visit)
		}
	}
}
