package decode

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/json/byteslice"
	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/schema/format"
	"github.com/toolgen/toolgen/internal/schema/validate"
)

// String reads a string, exactly as it was sent.
func String[T ~string](d *Decoder, v *T) { *v = T(d.readString("a string")) }

// Bool reads true or false.
func Bool[T ~bool](d *Decoder, v *T) { *v = T(d.readBool()) }

func (d *Decoder) readBool() bool {
	switch c := d.peekByte(); {
	case c == 't' && d.consumeKeyword("true"):
		return true
	case c == 'f' && d.consumeKeyword("false"):
		return false
	case c == '"':
		start := d.pos
		if literal, end := d.peekQuotedBool(); literal != "" {
			d.pos = end
			d.recordCoercion(start, literal)
			return literal == "true"
		}
	}
	d.reportMismatch("true or false")
	return false
}

// peekQuotedBool returns the boolean literal that the next string contains, or "",
// and the end of that string.
func (d *Decoder) peekQuotedBool() (literal string, end int) {
	if d.peekByte() == '"' {
		d.lookAhead(func() { literal, end = validate.BoolLiteral(d.readQuoted()), d.pos })
	}
	return literal, end
}

// Enum reads one of the given strings, in any letter case that is unambiguous.
func Enum[T ~string](d *Decoder, v *T, values ...T) {
	if d.peekByte() != '"' {
		d.reportMismatch("one of the strings " + listValues(values))
		return
	}
	start := d.pos
	text := d.readStringView()
	for _, value := range values {
		if string(text) == string(value) {
			*v, d.text = value, string(value)
			return
		}
	}
	d.text = string(text)
	resembles := func(value T) bool { return strings.EqualFold(string(value), d.text) }
	i := slices.IndexFunc(values, resembles)
	if i < 0 || slices.ContainsFunc(values[i+1:], resembles) {
		d.rejectValue(quoteTruncated(d.text) + " is not one of: " + listValues(values))
		return
	}
	*v, d.text = values[i], string(values[i])
	d.recordCoercion(start, jsonscan.Quote(d.text))
}

// EnumName reads one of the names of an integer enum. It returns "" if the value is rejected.
func EnumName(d *Decoder, names ...string) (name string) {
	Enum(d, &name, names...)
	return name
}

func listValues[T ~string](values []T) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
		if value == "" || strings.Contains(texts[i], ",") {
			texts[i] = jsonscan.Quote(texts[i])
		}
	}
	return truncateText(strings.Join(texts, ", "), maxMessage)
}

// Bytes reads base64 text.
func Bytes[S ~[]E, E ~byte](d *Decoder, v *S) {
	data, err := base64.StdEncoding.DecodeString(d.readString("a base64 string"))
	if err != nil {
		d.reportViolation("must be standard base64 with padding: %v", err)
	}
	*v = byteslice.Convert[E](data)
}

// Time reads an RFC 3339 time.
func Time(d *Decoder, v *time.Time) {
	const expected = `an RFC 3339 time with its zone, such as "2026-03-01T09:30:00Z"`
	text := d.readString(expected)
	t, err := time.Parse(time.RFC3339, text)
	if err != nil { // RFC 3339 allows t and z; package time does not
		t, err = time.Parse(time.RFC3339, strings.ToUpper(text))
	}
	if err == nil && format.Valid("date-time", text) {
		*v = t
	} else if !d.isValueRejected() {
		d.rejectValue("must be " + expected + ", not " + quoteTruncated(text))
	}
}

// Duration reads text such as "45s". A bare number is rejected: it has no unit.
func Duration(d *Decoder, v *time.Duration) {
	const expected = `a duration with its unit, such as "45s" or "1h30m"`
	text := d.readString(expected)
	duration, err := time.ParseDuration(text)
	switch {
	case err == nil:
		*v = duration
	case d.isValueRejected():
	case isDuration(text):
		d.reportOverflow("must be a duration of at most 292 years, not " + quoteTruncated(text))
	default:
		d.rejectValue("must be " + expected + ", not " + quoteTruncated(text))
	}
}

// isDuration reports whether text has the form of a duration, ignoring overflow.
func isDuration(text string) bool {
	zero := strings.Map(func(r rune) rune {
		if '1' <= r && r <= '9' {
			return '0'
		}
		return r
	}, text)
	_, err := time.ParseDuration(zero)
	return err == nil && !strings.HasSuffix(zero, "0") // a bare 0 needs no unit
}

// Quoted reads a scalar that is encoded in a string, as the json tag's string
// option and integer map keys require.
func Quoted[T any](d *Decoder, v *T, read func(*Decoder, *T)) {
	d.peekByte()
	start := d.pos
	text := d.readString("a string")
	if d.isValueRejected() {
		return
	}
	known, coercions, sent := len(d.problems), d.coercions, text
	text = cmp.Or(validate.BoolLiteral(sent), sent)
	whole := false
	d.lookAhead(func() {
		d.pushInput(text)
		read(d, v)
		whole = len(d.problems) == known && d.coercions == coercions && d.pos == len(text) && text[0] > ' '
		d.popInput()
	})
	if whole {
		if text != sent {
			d.recordCoercion(start, `"`+text+`"`)
		} else if jsonscan.IsNumber(text) && (text == "-0" || strings.ContainsAny(text, ".eE")) {
			d.recordNormalization(start, `"`+jsonscan.ParseDecimal(text).String()+`"`)
		}
		return
	}
	if !jsonscan.IsNumber(text) {
		d.rejectValue(quoteTruncated(sent) + " is not valid here; send the plain value inside the string, such as \"42\" for 42")
		return
	}
	d.pushInput(text) // again, so that the reader reports its own problem
	read(d, v)
	d.popInput()
}
