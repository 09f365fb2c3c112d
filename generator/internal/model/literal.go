package model

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// parseSamples parses the defaults or examples in a tag. For a list, each text is
// either a whole array or an item; the items are combined into one array.
func (g *graph) parseSamples(t *Type, key string, texts []string, at typeUse) (samples []Sample) {
	inner := t.Inner()
	var items []*jsontree.Value
	for _, text := range texts {
		var value *jsontree.Value
		var err error
		if (inner.Kind == List || inner.Kind == Array) && !strings.HasPrefix(text, "[") {
			value, err = parseLiteral(inner.Elem, text)
			items = append(items, value)
		} else {
			value, err = parseLiteral(t, text)
			samples = append(samples, Sample{value, g.Position(at.pos)})
		}
		if err != nil {
			g.reportError(at, "%s: %v", key, err)
			return nil
		}
	}
	if items != nil {
		samples = append(samples, Sample{jsontree.NewArray(items...), g.Position(at.pos)})
	}
	return samples
}

// parseLiteral parses a value of t from a tag, in which strings are unquoted.
func parseLiteral(t *Type, text string) (*jsontree.Value, error) {
	if t.JSONType() == "string" {
		return jsontree.NewString(text), nil
	}
	if kind := t.Inner().Kind; kind == Bool || kind == Int || kind == Float {
		return parseScalar(t.Inner(), text)
	}
	value, err := jsontree.Parse(text)
	switch {
	case err == nil:
		return value, nil
	case t.JSONType() == "": // t may accept a string
		return jsontree.NewString(text), nil
	}
	return nil, fmt.Errorf("%q is not a JSON %s (%w); fix its syntax", text, t.JSONType(), err)
}

// parseScalar parses a value that generated code declares as a constant of type t.
func parseScalar(t *Type, text string) (*jsontree.Value, error) {
	if t.Kind == String {
		return jsontree.NewString(text), nil
	}
	text = strings.TrimSpace(text)
	switch {
	case t.Kind == Bool && (text == "true" || text == "false"):
		return jsontree.NewBool(text == "true"), nil
	case t.Kind == Bool:
		return nil, fmt.Errorf("%q is not a boolean; write true or false", text)
	case t.Kind == Duration:
		if _, err := time.ParseDuration(text); err != nil {
			return nil, fmt.Errorf("%q is not a duration; write it with its unit, as in 30s", text)
		}
		return jsontree.NewString(text), nil
	case !jsonscan.IsNumber(text):
		return nil, fmt.Errorf("%q is not a number; use JSON number syntax", text)
	}
	number := jsontree.NewNumber(jsonscan.ParseDecimal(text).String())
	if !t.CanRepresent(number) {
		return nil, fmt.Errorf("the field's type, %s, cannot represent %s; fix the number or the type", t.Basic(), text)
	}
	return number, nil
}

// CanRepresent reports whether number is in the range of the Go type of an Int or a Float.
func (t *Type) CanRepresent(number *jsontree.Value) bool {
	var err error
	switch text := number.Decimal().String(); {
	case t.Kind == Float:
		_, err = strconv.ParseFloat(text, t.Bits())
	case t.Kind == Int && t.Unsigned():
		_, err = strconv.ParseUint(text, 10, t.Bits())
	case t.Kind == Int:
		_, err = strconv.ParseInt(text, 10, t.Bits())
	}
	return err == nil
}

// Magnitude returns a number unchanged, and a duration in nanoseconds.
func Magnitude(bound *jsontree.Value) *jsontree.Value {
	if d, err := time.ParseDuration(bound.Str()); err == nil {
		return jsontree.NewNumber(strconv.FormatInt(int64(d), 10))
	}
	return bound
}
