package dialect

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// checkSchema returns the violations of r by root.
func (r *rules) checkSchema(root *jsontree.Value) []Problem {
	var found report
	if root.Get("type").Str() != "object" || !root.Get("properties").Is(jsontree.Object) {
		found.addProblem("", "the schema is not an object with properties")
		return found
	}
	for _, m := range root.Members {
		if slices.Contains(rootCombinators, m.Key) || r.rootKeys != nil && !slices.Contains(r.rootKeys, m.Key) {
			found.addProblem("", "the root has %s", m.Key)
		}
	}
	for _, name := range findRejectedParameters(r.parameterName, root) {
		found.addProblem("/properties"+jsontree.PointerToken(name), "has a name that is not %s", r.parameterName)
	}
	for path, schema := range walkSchemas(root) {
		if !schema.Is(jsontree.Object) {
			found.addProblem(path, "is %s, where a schema must be an object", schema)
			continue
		}
		for _, message := range slices.Concat(r.checkKeywords(schema), r.checkRef(root, schema), r.checkStructure(schema)) {
			found.addProblem(path, "%s", message)
		}
	}
	switch {
	case r.refs == noLoops && hasCycle(root, allProperties):
		found.addProblem("", "the schema is recursive")
	case r.refs == optionalLoops && hasCycle(root, requiredOnly):
		found.addProblem("", "the schema is recursive through required properties alone")
	}
	if r.size != nil {
		r.size.checkSize(root, &found)
	}
	return found
}

func (r *rules) checkKeywords(schema *jsontree.Value) (faults []string) {
	for _, m := range schema.Members {
		if !r.ignores && !r.supportsKeyword(schema, m.Key, m.Value) && !slices.Contains(r.tolerated, m.Key) {
			faults = append(faults, "has the unsupported "+m.Key+": "+m.Value.String())
		}
	}
	return faults
}

func (r *rules) checkRef(root, schema *jsontree.Value) []string {
	plainKeyword := func(m jsontree.Member) bool { return !strings.HasPrefix(m.Key, "$") }
	switch {
	case schema.Get("$ref") == nil:
		return nil
	case r.refs == noRefs:
		return []string{"is a $ref, which must be inlined"}
	case subschema.ResolveRef(root, schema) == nil:
		return []string{"has a $ref that leads nowhere"}
	case r.bareRefs && slices.ContainsFunc(schema.Members, plainKeyword):
		return []string{"has keywords beside its $ref"}
	}
	return nil
}

func (r *rules) checkStructure(schema *jsontree.Value) (faults []string) {
	fault := func(broken bool, message string) {
		if broken {
			faults = append(faults, message)
		}
	}
	has := func(keywords ...string) bool {
		return slices.ContainsFunc(keywords, func(keyword string) bool { return schema.Get(keyword) != nil })
	}
	object, typeList := hasType(schema, "object"), schema.Get("type").Is(jsontree.Array)
	fault(r.needsItems && hasType(schema, "array") && !has("items"), "is an array without items")
	fault(r.closed && !has("type", "anyOf", "allOf", "$ref", "enum", "const"), "takes any JSON value")
	fault(r.closed && object && !schema.Get("additionalProperties").IsFalse(), "is a map or an open object")
	fault(r.bareUnions && has("anyOf") && has("type", "properties"), "has type or properties beside anyOf")
	fault(r.bareUnions && typeList && has("enum"), "has a list of types beside enum")
	fault(r.oneType && typeList, "has a list of types")
	fault(r.openAPI && (isNull(schema) || !has("type", "anyOf")), "needs a type other than null")
	fault(r.openAPI && has("anyOf") && len(schema.Members) > 1, "has keywords beside anyOf")
	fault(r.openAPI && len(undefinedRequired(schema)) > 0, "requires a property that it does not have")
	fault(r.openAPI && object && len(propertyNames(schema)) == 0, "is an object without properties")
	if r.allRequired {
		required := requiredSet(schema)
		for _, name := range propertyNames(schema) {
			fault(!required[name], "does not require "+name)
		}
	}
	return faults
}

func (s *sizeRule) checkSize(root *jsontree.Value, found *report) {
	var properties, enumValues, characters int
	for path, schema := range walkSchemas(root) {
		properties += len(schema.Get("properties").Pairs())
		for _, named := range slices.Concat(schema.Get("properties").Pairs(), schema.Get("$defs").Pairs()) {
			characters += utf8.RuneCountInString(named.Key)
		}
		values, length := schema.Get("enum").List(), 0
		for _, value := range values {
			length += utf8.RuneCountInString(value.Text)
		}
		if len(values) > s.longEnumValues && length > s.longEnumCharacters {
			found.addProblem(path, "is an enum of %d characters, where one of over %d values may have %d", length, s.longEnumValues, s.longEnumCharacters)
		}
		enumValues += len(values)
		characters += length
	}
	limit := func(count, most int, what string) {
		if count > most {
			found.addProblem("", "the schema has %d %s, where it may have %d", count, what, most)
		}
	}
	limit(properties, s.properties, "properties")
	limit(measureDepth(root, root, map[*jsontree.Value]int{}), s.levels, "levels of nesting")
	limit(enumValues, s.enumValues, "enum values")
	limit(characters, s.characters, "characters of names and enum values")
}

// measureDepth returns the nesting depth of objects and arrays in schema, following
// references. A cycle counts once.
func measureDepth(root, schema *jsontree.Value, known map[*jsontree.Value]int) int {
	deepest, seen := known[schema]
	if seen {
		return deepest
	}
	known[schema] = 0
	for _, next := range listSuccessors(root, schema, allProperties) {
		deepest = max(deepest, measureDepth(root, next, known))
	}
	if hasType(schema, "object") || hasType(schema, "array") {
		deepest++
	}
	known[schema] = deepest
	return deepest
}
