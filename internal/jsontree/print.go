package jsontree

import (
	"math"
	"slices"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// A style is a way of writing a value on one line.
type style struct{ comma, colon string }

var (
	compact = style{comma: ",", colon: ":"}
	spaced  = style{comma: ", ", colon: ": "}
)

// String returns v as compact JSON. An absent value is written null.
func (v *Value) String() string { return string(v.Append(nil)) }

// Append appends v as compact JSON.
func (v *Value) Append(dst []byte) []byte { return compact.appendValue(dst, v) }

// MarshalJSON lets a Value be a field of a struct that encoding/json writes.
func (v *Value) MarshalJSON() ([]byte, error) { return v.Append(nil), nil }

// Canonical returns text that is equal for two values exactly if they are the same JSON.
func (v *Value) Canonical() string { return jsonscan.Canonical(v.String()) }

func (s *style) appendValue(dst []byte, v *Value) []byte {
	switch {
	case v == nil || v.Kind == Null:
		return append(dst, "null"...)
	case v.Kind == String:
		return jsonscan.AppendQuote(dst, v.Text)
	case v.Kind == Array:
		dst = append(dst, '[')
		for i, item := range v.Items {
			if i > 0 {
				dst = append(dst, s.comma...)
			}
			dst = s.appendValue(dst, item)
		}
		return append(dst, ']')
	case v.Kind == Object:
		dst = append(dst, '{')
		for i, m := range v.Members {
			if i > 0 {
				dst = append(dst, s.comma...)
			}
			dst = s.appendValue(append(jsonscan.AppendQuote(dst, m.Key), s.colon...), m.Value)
		}
		return append(dst, '}')
	}
	return append(dst, v.Text...)
}

// lineWidth is Indent's maximum line length, excluding indentation and key.
const lineWidth = 110

// Indent returns v formatted for reading: a short value is on one line, and
// the rest has a line for each item. The outermost value is always multi-line, as
// is an object of objects, so that a schema has a line for each property.
func (v *Value) Indent() string { return string(appendIndented(nil, v, 0, lineWidth)) }

// IndentWide is Indent with no line length limit, so that a property without nested
// properties is always one line.
func (v *Value) IndentWide() string { return string(appendIndented(nil, v, 0, math.MaxInt)) }

func appendIndented(dst []byte, v *Value, depth, width int) []byte {
	count := len(v.List()) + len(v.Pairs())
	if count == 0 || depth > 0 && remainingWidth(v, width) >= 0 {
		return spaced.appendValue(dst, v)
	}
	brackets := "[]"
	if v.Kind == Object {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i := range count {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendNewline(dst, depth+1)
		if v.Kind == Array {
			dst = appendIndented(dst, v.Items[i], depth+1, width)
			continue
		}
		dst = append(jsonscan.AppendQuote(dst, v.Members[i].Key), ": "...)
		dst = appendIndented(dst, v.Members[i].Value, depth+1, width)
	}
	return append(appendNewline(dst, depth), brackets[1])
}

func appendNewline(dst []byte, depth int) []byte {
	dst = append(dst, '\n')
	for range depth {
		dst = append(dst, "  "...)
	}
	return dst
}

// remainingWidth returns about how much of width is left once v is written on one line,
// or a negative number if v needs several lines.
func remainingWidth(v *Value, width int) int {
	if v == nil {
		return width
	}
	if len(v.Members) > 0 && !slices.ContainsFunc(v.Members, func(m Member) bool { return !m.Value.Is(Object) }) {
		return -1
	}
	width -= len(v.Text) + len(`""`)
	for i := 0; i < len(v.Items) && width >= 0; i++ {
		width = remainingWidth(v.Items[i], width-len(", "))
	}
	for i := 0; i < len(v.Members) && width >= 0; i++ {
		width = remainingWidth(v.Members[i].Value, width-len(v.Members[i].Key)-len(`"": , `))
	}
	return width
}
