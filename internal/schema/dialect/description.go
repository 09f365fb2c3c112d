package dialect

import (
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// sentences maps a keyword to the format that describes its value to a model.
var sentences = map[string]string{
	"minimum":          "At least %s.",
	"maximum":          "At most %s.",
	"exclusiveMinimum": "Greater than %s.",
	"exclusiveMaximum": "Less than %s.",
	"multipleOf":       "A multiple of %s.",
	"minLength":        "Minimum length: %s.",
	"maxLength":        "Maximum length: %s.",
	"minItems":         "Minimum number of items: %s.",
	"maxItems":         "Maximum number of items: %s.",
	"minProperties":    "Minimum number of keys: %s.",
	"maxProperties":    "Maximum number of keys: %s.",
	"pattern":          "Must match `%s`.",
	"format":           "Format: %s.",
	"contentEncoding":  "Encoded as %s.",
	"contentMediaType": "Media type: %s.",
	"propertyNames":    "Keys must satisfy %s.",
}

// flags maps a boolean keyword to its description when true.
var flags = map[string]string{
	"uniqueItems": "No duplicates.",
	"deprecated":  "Deprecated.",
}

// moveToDescription removes keyword from schema and appends its meaning to the description.
func moveToDescription(schema *jsontree.Value, keyword string) {
	if value := schema.Get(keyword); value != nil {
		appendDescription(schema.Set(keyword, nil), describeKeyword(keyword, value))
	}
}

func describeKeyword(keyword string, value *jsontree.Value) string {
	switch {
	case sentences[keyword] != "" && value.Is(jsontree.String):
		return fmt.Sprintf(sentences[keyword], value.Text)
	case sentences[keyword] != "":
		return fmt.Sprintf(sentences[keyword], value)
	case keyword == "default":
		return fmt.Sprintf("Default: %s.", value)
	case keyword == "examples":
		return fmt.Sprintf("For example: %s.", joinValues(value))
	case keyword == "enum":
		return fmt.Sprintf("One of: %s.", joinValues(value))
	case value.IsTrue():
		return flags[keyword]
	case value.IsFalse(), strings.HasPrefix(keyword, "$"):
		return "" // nothing that a model could act on
	}
	return fmt.Sprintf("Must satisfy %s.", jsontree.NewObject().Set(keyword, value))
}

func joinValues(values *jsontree.Value) string {
	texts := make([]string, len(values.List()))
	for i, value := range values.List() {
		texts[i] = value.String()
	}
	return strings.Join(texts, ", ")
}

// appendDescription adds a sentence to a schema's description.
func appendDescription(schema *jsontree.Value, sentence string) {
	if sentence == "" {
		return
	}
	switch text := schema.Get("description").Str(); {
	case strings.HasSuffix(text, "."):
		sentence = text + " " + sentence
	case text != "":
		sentence = text + "\n" + sentence
	}
	schema.Set("description", jsontree.NewString(sentence))
}
