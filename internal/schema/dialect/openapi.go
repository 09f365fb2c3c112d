package dialect

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// toOpenAPI rewrites one schema, but not those inside it, for Gemini's older
// `parameters` field.
func toOpenAPI(schema *jsontree.Value, isRoot bool) {
	if schema.Get("anyOf") == nil && schema.Get("oneOf") != nil {
		schema.Set("anyOf", schema.Get("oneOf")).Set("oneOf", nil)
	}
	if schema.Get("type") == nil && schema.Get("anyOf") == nil {
		inferType(schema)
	}
	splitTypes(schema)
	if branches := schema.Get("anyOf"); branches != nil && schema.Get("type") == nil {
		dropUnsendableBranches(schema, branches)
		switch len(branches.Items) {
		case 0:
			schema.Set("anyOf", nil).Set("type", jsontree.NewString("null"))
		case 1:
			overlaySchema(schema, branches.Items[0], "anyOf")
			toOpenAPI(schema, isRoot)
			return
		default:
			isolateUnion(schema)
			return
		}
	}
	moveToDescription(schema, "anyOf")
	if examples := schema.Get("examples").List(); len(examples) > 0 {
		schema.Set("examples", nil).Set("example", examples[0])
	}
	switch {
	case isRoot && len(propertyNames(schema)) == 0:
		schema.Set("properties", nil).Set("required", nil)
	case isNull(schema): // OpenAPI has no such type
		schema.Set("type", jsontree.NewString("string")).Set("nullable", jsontree.NewBool(true))
		appendDescription(schema, "Always null.")
	case !isRoot && needsText(schema):
		encodeAsString(schema)
	}
	for _, name := range undefinedRequired(schema) {
		removeRequired(schema, name)
		appendDescription(schema, "Must have the key "+jsontree.NewString(name).String()+".")
	}
}

// inferType sets the type of an untyped schema, which Gemini rejects. An arbitrary JSON value
// is reduced to scalars and arrays of scalars: an object needs properties, and a JSON-encoded
// one would reach the handler as a string.
func inferType(schema *jsontree.Value) {
	var names []string
	for _, value := range append(slices.Clone(schema.Get("enum").List()), schema.Get("const")) {
		if value != nil && !slices.Contains(names, value.Kind.String()) {
			names = append(names, value.Kind.String())
		}
	}
	switch {
	case names != nil:
	case schema.Get("properties") != nil:
		names = []string{"object"}
	case schema.Get("items") != nil:
		names = []string{"array"}
	default:
		scalars := []string{"string", "number", "boolean", "null"}
		schema.Set("items", jsontree.NewObject().Set("type", jsontree.NewStrings(scalars...)))
		names = append(scalars, "array")
	}
	schema.Set("type", jsontree.NewStrings(names...))
}

// isolateUnion makes anyOf the only keyword of schema, as Vertex AI requires. The sibling
// keywords move to the description of the first branch.
func isolateUnion(schema *jsontree.Value) {
	for _, m := range slices.Clone(schema.Members) {
		if !slices.Contains([]string{"anyOf", "title", "description", "nullable"}, m.Key) {
			moveToDescription(schema, m.Key)
		}
	}
	branches := schema.Get("anyOf")
	first := branches.Items[0]
	appendDescription(schema, first.Get("description").Str())
	first.Set("description", schema.Get("description")).Set("nullable", schema.Get("nullable"))
	*schema = *jsontree.NewObject().Set("anyOf", branches)
}

// undefinedRequired returns the required keys that are not among the properties.
func undefinedRequired(schema *jsontree.Value) []string {
	properties := schema.Get("properties")
	return slices.DeleteFunc(schema.Get("required").Strings(), func(name string) bool { return properties.Get(name) != nil })
}

// dropUnsendableBranches converts a null branch to `nullable`. It also drops a JSON-encoded
// object branch if another branch is a string, because the decoder would pass the encoded
// object to the handler as that string.
func dropUnsendableBranches(schema, branches *jsontree.Value) {
	for _, branch := range branches.Items {
		splitTypes(branch)
	}
	if slices.ContainsFunc(branches.Items, isNull) {
		schema.Set("nullable", jsontree.NewBool(true))
	}
	ambiguous := slices.ContainsFunc(listAlternatives(nil, schema), isString)
	branches.Items = slices.DeleteFunc(branches.Items, func(branch *jsontree.Value) bool {
		return isNull(branch) || ambiguous && needsText(branch)
	})
}

// needsText reports whether a schema is an object that OpenAPI's Schema cannot
// describe: a map, an empty one, or one with a property name that it rejects.
func needsText(schema *jsontree.Value) bool {
	names := propertyNames(schema)
	return hasType(schema, "object") &&
		(len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !openAPIParameter.allowsName(name) }))
}

// encodeAsString replaces an object schema with a string of JSON, which the decoder parses.
func encodeAsString(schema *jsontree.Value) {
	text := newTypeSchema("string").Set("description", schema.Get("description")).Set("nullable", schema.Get("nullable"))
	schema.Set("description", nil).Set("nullable", nil)
	appendDescription(text, textNote)
	if len(schema.Members) > 1 {
		appendDescription(text, "Its schema: "+schema.String())
	}
	*schema = *text
}

const textNote = "A JSON object, written as a string."

// isText reports whether a schema came from [encodeAsString].
func isText(schema *jsontree.Value) bool {
	return isString(schema) && strings.Contains(schema.Get("description").Str(), textNote)
}

func isString(schema *jsontree.Value) bool { return hasType(schema, "string") }
