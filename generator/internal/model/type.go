package model

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/validate"
)

// Parts returns the types that t directly contains.
func (t *Type) Parts() []*Type {
	var parts []*Type
	if t.Elem != nil {
		parts = append(parts, t.Elem)
	}
	for _, f := range t.Fields {
		parts = append(parts, f.Type)
	}
	for _, m := range t.Members {
		parts = append(parts, m.Type)
	}
	return parts
}

// Field returns the field with the given JSON name, or nil.
func (t *Type) Field(name string) *Field {
	if i := slices.IndexFunc(t.Fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return t.Fields[i]
	}
	return nil
}

// IsGrouped reports whether one of t's rules across keys names the field.
func (t *Type) IsGrouped(f *Field) bool {
	return slices.ContainsFunc(t.Groups, func(groups Groups) bool { return slices.Contains(slices.Concat(groups.Sets...), f.Name) })
}

// Inner returns t without its Pointer, Optional and Nullable wrappers.
func (t *Type) Inner() *Type {
	for t.Kind == Pointer || t.Kind == Optional || t.Kind == Nullable || t.Kind == ProtoWrapper || t.Kind == SQLNull {
		t = t.Elem
	}
	return t
}

// JSONType returns the JSON Schema type of t's values other than null, or ""
// if they may have several.
func (t *Type) JSONType() string {
	switch t = t.Inner(); t.Kind {
	case String, Bytes, Time, Duration, Text, Quoted, Formatted:
		return "string"
	case Bool:
		return "boolean"
	case Int:
		return "integer"
	case Float, Number:
		if t.Schema.Get("type").Str() == "integer" {
			return "integer"
		}
		return "number"
	case List, Array:
		return "array"
	case Map, Struct:
		return "object"
	case Content:
		return "null"
	}
	return t.Schema.Get("type").Str()
}

// Basic returns the predeclared type under a String, Bool, Int or Float.
func (t *Type) Basic() *types.Basic {
	basic, _ := t.Go.Underlying().(*types.Basic)
	return basic
}

// Bits returns the width of a number, which is the same on every machine.
func (t *Type) Bits() int { return 8 * int(types.SizesFor("gc", "amd64").Sizeof(t.Basic())) }

// Unsigned reports whether an Int has no negative values.
func (t *Type) Unsigned() bool { return t.Basic().Info()&types.IsUnsigned != 0 }

// A Certainty is a three-valued result that is computed at generation time.
type Certainty uint8

// The certainties.
const (
	No    Certainty = iota
	Maybe           // a method of the user's decides at run time
	Yes
)

// AllowsEmptyString reports whether "" is a value of t.
func (t *Type) AllowsEmptyString() Certainty {
	emptyString, certainty := jsontree.NewString(""), No
	switch t.Kind {
	case Pointer, Optional, Nullable, ProtoWrapper, SQLNull:
		certainty = t.Elem.AllowsEmptyString()
	case Union:
		if slices.ContainsFunc(t.Members, func(m Member) bool { return m.Type.AllowsEmptyString() == Yes }) {
			certainty = Yes
		}
	case String, Bytes, Any, JSON, Text:
		allowed := t.Values == nil || slices.ContainsFunc(t.Values, func(v EnumValue) bool { return v.Value.Equal(emptyString) })
		if t.SkipWhen != nil && t.Kind == String && t.Codec == "" || allowed && validate.Check(t.Schema, emptyString) == nil && validate.Check(t.RuleSchema(), emptyString) == nil {
			certainty = Yes
		}
	}
	if t.Kind == JSON || t.Kind == Text || t.Validate != nil || t.Checks != nil {
		return min(certainty, Maybe)
	}
	return certainty
}

// RuleSchema returns t's Rules as a schema.
func (t *Type) RuleSchema() *jsontree.Value {
	schema := jsontree.NewObject()
	for _, rule := range t.Rules {
		schema.Set(rule.Keyword, rule.Value)
	}
	return schema
}

// AllowsNull reports whether null is passed to an optional field's decoder,
// rather than treated as absent. A type with UnmarshalJSON receives it, as it
// would from encoding/json, since the method may distinguish null from absent.
func (f *Field) AllowsNull() bool {
	t := f.Type
	if codec := t.Inner().Codec; codec == ProtoValue || codec == ProtoNull {
		return true
	}
	if t.Kind == Optional && t.Elem.Kind == SQLNull && f.Default == nil {
		return false // null and absent both give NULL, so they have one digest
	}
	return t.Kind == Optional || t.Kind == Nullable ||
		t.Kind == JSON && f.Default == nil && !isRawJSON(t.Go) && validate.Check(t.Schema, jsontree.NewNull()) == nil
}

// DefaultJSON returns the JSON that is decoded for an absent optional field,
// or "". An absent struct is read as {} if that gives its fields their defaults.
func (f *Field) DefaultJSON() string {
	switch t := f.Type; {
	case f.Required:
		return ""
	case f.Default != nil:
		return f.Default.Value.String()
	case t.Kind == Struct && t.Validate == nil && t.Groups == nil && f.EmbeddedPointers == nil &&
		!slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.Required }) &&
		slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.DefaultJSON() != "" }):
		return "{}"
	}
	return ""
}

func (t *Type) wrapOptional() *Type {
	return &Type{Kind: Optional, Go: t.Go, Inaccessible: t.Inaccessible, Elem: t}
}
