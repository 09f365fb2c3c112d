package shorten

import (
	"slices"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// constraints are what the schemas of one value require of its shortened form. All
// branches of a union that the value may match apply, so it still matches its own.
type constraints struct {
	schemas      []*jsontree.Value
	minCount     int // of items, members or characters
	required     []string
	isFixed      bool // any change could violate a schema
	hasFixedKeys bool // removing any member could
	hasUnique    bool // shortening an item could make it equal to another
	isRecord     bool // an object with declared properties, not a map
}

var (
	// valueKeywords depend on a whole value.
	valueKeywords = []string{"enum", "const", "pattern", "format", "contentMediaType", "contains", "unevaluatedItems", "unevaluatedProperties", "$dynamicRef"}
	// conditionKeywords can fail for a value that matches more subschemas than before.
	conditionKeywords = []string{"oneOf", "not", "if", "then", "else", "dependentSchemas", "dependentRequired"}

	minCountKeywords = map[byte]string{'"': "minLength", '[': "minItems", '{': "minProperties"}
	typeNames        = map[byte]string{'"': "string", '[': "array", '{': "object"}
)

// addSchema adds the constraints of schema on the value text.
func (c *constraints) addSchema(resolver *subschema.Resolver, schema *jsontree.Value, text []byte) {
	if !schema.Is(jsontree.Object) || slices.Contains(c.schemas, schema) || !mayMatch(schema, text) {
		return
	}
	c.schemas = append(c.schemas, schema)
	minCount, _ := schema.Get(minCountKeywords[text[0]]).Int()
	c.minCount = max(c.minCount, minCount)
	c.required = append(c.required, schema.Get("required").Strings()...)
	c.hasUnique = c.hasUnique || schema.Get("uniqueItems").IsTrue()
	c.isRecord = c.isRecord || schema.Get("properties") != nil
	for _, keyword := range schema.Pairs() {
		if slices.Contains(conditionKeywords, keyword.Key) {
			c.hasFixedKeys = true
			c.isFixed = c.isFixed || keyword.Key != "dependentRequired" && !testsOnlyPresence(keyword.Value)
		}
		c.isFixed = c.isFixed || slices.Contains(valueKeywords, keyword.Key)
	}
	c.addSchema(resolver, resolver.Resolve(schema.Get("$ref").Str()), text)
	for _, branch := range slices.Concat(schema.Get("allOf").List(), schema.Get("anyOf").List()) {
		c.addSchema(resolver, branch, text)
	}
}

// mayMatch reports false if the type of text, or the discriminator that is its
// first member, excludes schema.
func mayMatch(schema *jsontree.Value, text []byte) bool {
	if name := schema.Get("type").Str(); name != "" && name != typeNames[text[0]] {
		return false
	}
	properties := schema.Get("properties").Pairs()
	if len(properties) == 0 {
		return true
	}
	prefix, values := "{"+jsonscan.Quote(properties[0].Key)+":", properties[0].Value.Get("enum").List()
	if values == nil || !jsonscan.HasPrefix(text, prefix+`"`) {
		return true
	}
	tag, _ := jsontree.Parse(string(text[len(prefix) : jsonscan.ClosingQuote(text, len(prefix))+1]))
	return slices.ContainsFunc(values, tag.Equal)
}

// testsOnlyPresence reports whether a schema, or a list of them, depends only on
// which members an object has.
func testsOnlyPresence(schema *jsontree.Value) bool {
	for _, keyword := range schema.Pairs() {
		isLogical := slices.Contains([]string{"allOf", "anyOf", "oneOf", "not"}, keyword.Key)
		if keyword.Key != "required" && (!isLogical || !testsOnlyPresence(keyword.Value)) {
			return false
		}
	}
	return !slices.ContainsFunc(schema.List(), func(item *jsontree.Value) bool { return !testsOnlyPresence(item) })
}

// listElementSchemas returns the schemas that may apply to an element of the value.
func (c *constraints) listElementSchemas(e element) (schemas []*jsontree.Value) {
	for _, schema := range c.schemas {
		if len(e.key) == 0 {
			if leading := schema.Get("prefixItems").List(); e.index < len(leading) {
				schemas = append(schemas, leading[e.index])
			} else {
				schemas = append(schemas, schema.Get("items"))
			}
			continue
		}
		if property := schema.Get("properties").Get(e.getName()); property != nil {
			schemas = append(schemas, property)
		} else {
			schemas = append(schemas, schema.Get("additionalProperties"))
		}
		for _, pattern := range schema.Get("patternProperties").Pairs() {
			schemas = append(schemas, pattern.Value)
		}
	}
	return schemas
}
