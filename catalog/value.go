package catalog

import "github.com/toolgen/toolgen/internal/jsontree"

// A Value is a JSON value that keeps the order of object members and the text
// of numbers. String returns its JSON, Get a member, and At the value at a JSON
// Pointer. It implements json.Marshaler and json.Unmarshaler.
type Value = jsontree.Value

// A Member is one key and value of an object [Value].
type Member = jsontree.Member

// A Kind is the JSON type of a [Value].
type Kind = jsontree.Kind

// The kinds of [Value].
const (
	KindNull   = jsontree.Null
	KindBool   = jsontree.Bool
	KindNumber = jsontree.Number
	KindString = jsontree.String
	KindArray  = jsontree.Array
	KindObject = jsontree.Object
)

// ParseValue parses JSON text, such as the schema for a [Tool].
func ParseValue(text string) (*Value, error) { return jsontree.Parse(text) }
