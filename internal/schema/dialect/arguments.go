package dialect

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// ConvertArguments converts valid canonical args to what a model would send for
// providerSchema: null for optional properties in OpenAI's strict mode, and JSON strings for
// the objects that gemini-openapi cannot describe.
func ConvertArguments(d toolspec.Dialect, providerSchema ProviderSchema, args *jsontree.Value) *jsontree.Value {
	s := argumentConverter{
		root:   providerSchema.Schema,
		nulls:  providerSchema.Strict && providers[d].strict.allRequired,
		asText: providers[d].nonStrict.openAPI,
	}
	if converted := s.convertValue(providerSchema.Schema, args); converted != nil {
		return converted
	}
	return args
}

type argumentConverter struct {
	root          *jsontree.Value
	nulls, asText bool
}

// convertValue returns nil if the value does not have the schema's structure.
func (s argumentConverter) convertValue(schema, value *jsontree.Value) *jsontree.Value {
	if schema == nil || value.Is(jsontree.Null) {
		return value
	}
	options := listAlternatives(s.root, schema)
	for _, option := range options {
		if converted := s.convertAlternative(option, value); converted != nil {
			return converted
		}
	}
	if s.asText && value.Is(jsontree.Object) && slices.ContainsFunc(options, isText) {
		return jsontree.NewString(value.String())
	}
	return nil
}

func (s argumentConverter) convertAlternative(schema, value *jsontree.Value) *jsontree.Value {
	switch enum := schema.Get("enum"); {
	case enum != nil && !slices.ContainsFunc(enum.Items, value.Equal):
		return nil
	case schema.Get("type") == nil:
		return value
	case !hasType(schema, value.Kind.String()) && (value.Kind != jsontree.Number || !hasType(schema, "integer")):
		return nil
	case value.Kind == jsontree.Object && schema.Get("properties") != nil:
		return s.convertObject(schema, value)
	case value.Kind == jsontree.Array:
		array := jsontree.NewArray()
		for _, item := range value.Items {
			item = s.convertValue(schema.Get("items"), item)
			if item == nil {
				return nil
			}
			array.Items = append(array.Items, item)
		}
		return array
	}
	return value
}

func (s argumentConverter) convertObject(schema, value *jsontree.Value) *jsontree.Value {
	object, required, used := jsontree.NewObject(), requiredSet(schema), 0
	for _, property := range schema.Get("properties").Pairs() {
		member := value.Get(property.Key)
		switch {
		case member != nil:
			member = s.convertValue(property.Value, member)
			used++
		case !required[property.Key]:
			continue
		case s.nulls && admitsNull(s.root, property.Value):
			member = jsontree.NewNull()
		}
		if member == nil {
			return nil
		}
		object.Set(property.Key, member)
	}
	if used < len(value.Members) {
		return nil
	}
	return object
}
