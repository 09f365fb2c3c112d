// Package jsontree holds a JSON value with its members in order and its
// numbers as written, which schemas need and map[string]any loses.
//
// A nil *Value stands for "absent", and every method that only reads accepts
// one, so lookups chain: schema.Get("items").Get("type").Str().
package jsontree

import (
	"encoding/json/jsontext"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// A Kind is a JSON type.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// A Value is one JSON value.
type Value struct {
	Kind    Kind
	Offset  int32    // where a parsed value starts, in bytes
	Text    string   // the text of a String, or the literal of a Number or Bool
	Items   []*Value // of an Array
	Members []Member // of an Object
}

// A Member is a key of an object with its value.
type Member struct {
	Key   string
	Value *Value
}

// NewString returns a string.
func NewString(text string) *Value { return &Value{Kind: String, Text: text} }

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewNumber returns the number with the given JSON literal.
func NewNumber(literal string) *Value { return &Value{Kind: Number, Text: literal} }

// NewInt returns an integer.
func NewInt(n int) *Value { return NewNumber(strconv.Itoa(n)) }

// NewNull returns null.
func NewNull() *Value { return &Value{} }

// NewArray returns an array of items.
func NewArray(items ...*Value) *Value { return &Value{Kind: Array, Items: items} }

// NewObject returns an empty object; see [Value.Set].
func NewObject() *Value { return &Value{Kind: Object} }

// NewStrings returns an array of strings.
func NewStrings(texts ...string) *Value {
	array := NewArray()
	for _, text := range texts {
		array.Items = append(array.Items, NewString(text))
	}
	return array
}

// Is reports whether v is present and of the given kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// IsTrue reports whether v is true.
func (v *Value) IsTrue() bool { return v.Is(Bool) && v.Text == "true" }

// IsFalse reports whether v is false.
func (v *Value) IsFalse() bool { return v.Is(Bool) && v.Text == "false" }

// Str returns the text of a string, and "" for anything else.
func (v *Value) Str() string {
	if !v.Is(String) {
		return ""
	}
	return v.Text
}

// Decimal returns the exact value of a number, and 0 for anything else.
func (v *Value) Decimal() jsonscan.Decimal {
	if !v.Is(Number) {
		return jsonscan.Decimal{}
	}
	return jsonscan.ParseDecimal(v.Text)
}

// Int returns the value of a number that an int can hold.
func (v *Value) Int() (int, bool) {
	n, err := strconv.Atoi(v.Decimal().String())
	return n, err == nil && v.Is(Number)
}

// List returns the items of an array, and nil for anything else.
func (v *Value) List() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Pairs returns the members of an object, and nil for anything else.
func (v *Value) Pairs() []Member {
	if v == nil {
		return nil
	}
	return v.Members
}

// Strings returns the strings among the items of an array.
func (v *Value) Strings() []string {
	var texts []string
	for _, item := range v.List() {
		if item.Is(String) {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Get returns the value of an object's member, or nil. It searches linearly.
func (v *Value) Get(key string) *Value {
	for _, m := range v.Pairs() {
		if m.Key == key {
			return m.Value
		}
	}
	return nil
}

// Set replaces a member in place or adds it at the end, and returns v.
// A nil value removes the member.
func (v *Value) Set(key string, value *Value) *Value {
	switch i := slices.IndexFunc(v.Members, func(m Member) bool { return m.Key == key }); {
	case i >= 0 && value == nil:
		v.Members = slices.Delete(v.Members, i, i+1)
	case i >= 0:
		v.Members[i].Value = value
	case value != nil:
		v.Members = append(v.Members, Member{key, value})
	}
	return v
}

// Clone returns a deep copy of v.
func (v *Value) Clone() *Value {
	if v == nil {
		return nil
	}
	c := *v
	c.Items, c.Members = slices.Clone(v.Items), slices.Clone(v.Members)
	for i, item := range c.Items {
		c.Items[i] = item.Clone()
	}
	for i, m := range c.Members {
		c.Members[i].Value = m.Value.Clone()
	}
	return &c
}

// Equal reports whether v and w are the same JSON, or both absent, ignoring
// the order of their members and the formatting of their numbers.
func (v *Value) Equal(w *Value) bool {
	if v == nil || w == nil {
		return v == w
	}
	if v.Kind == String && w.Kind == String { // the common case, in an enum
		return v.Text == w.Text
	}
	return v.Kind == w.Kind && v.Canonical() == w.Canonical()
}

// PointerToken returns the part of a JSON Pointer that selects key: "/" and key, escaped.
func PointerToken(key string) string { return string(jsontext.Pointer("").AppendToken(key)) }

// At returns the value that a JSON Pointer selects, or nil.
func (v *Value) At(pointer string) *Value {
	if pointer == "" {
		return v
	}
	if pointer[0] != '/' {
		return nil
	}
	for token := range jsontext.Pointer(pointer).Tokens() {
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(v.List()) {
			v = v.Items[i]
		} else {
			v = v.Get(token)
		}
	}
	return v
}
