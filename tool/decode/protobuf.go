package decode

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/json/protoform"
)

// ProtoEnum reads one of the given names of a protobuf enum, whose numbers are in the map.
func ProtoEnum[T ~int32](d *Decoder, v *T, numbers map[string]int32, names ...string) {
	*v = T(numbers[EnumName(d, names...)])
}

// ProtoInt64 reads a 64-bit integer inside a string. It coerces a bare number.
func ProtoInt64[T int64 | uint64](d *Decoder, v *T, read func(*Decoder, *T)) {
	first, start, known := d.peekByte(), d.pos, len(d.problems)
	if first == '-' || first-'0' <= 9 {
		read(d, v)
		if len(d.problems) == known {
			d.recordCoercion(start, `"`+formatInt64(*v)+`"`)
		}
		return
	}
	if end := findQuotedDigits(d.src, start); end > 0 {
		d.pos++
		read(d, v)
		for i := known; i < len(d.problems); i++ {
			d.problems[i].NotInSchema = true
		}
		if !d.stopped {
			d.pos = end
		}
		return
	}
	Quoted(d, v, read)
}

// findQuotedDigits returns the end of the string at start if it holds only a
// positive integer with no leading zero, and otherwise 0.
func findQuotedDigits(src []byte, start int) int {
	if start+1 >= len(src) || src[start] != '"' || src[start+1]-'1' > 8 {
		return 0
	}
	end := start + 2
	for end < len(src) && src[end]-'0' <= 9 {
		end++
	}
	if end == len(src) || src[end] != '"' {
		return 0
	}
	return end + 1
}

func formatInt64[T int64 | uint64](n T) string {
	if n < 0 {
		return strconv.FormatInt(int64(n), 10)
	}
	return strconv.FormatUint(uint64(n), 10)
}

// ProtoFloat reads a double, which may be "NaN", "Infinity" or "-Infinity".
func ProtoFloat(d *Decoder, v *float64) { *v = d.readProtoFloat(64) }

// ProtoFloat32 is [ProtoFloat] for a float.
func ProtoFloat32(d *Decoder, v *float32) { *v = float32(d.readProtoFloat(32)) }

func (d *Decoder) readProtoFloat(bits int) float64 {
	switch {
	case d.peekByte() != '"':
	case d.consumeKeyword(`"NaN"`):
		return math.NaN()
	case d.consumeKeyword(`"Infinity"`):
		return math.Inf(1)
	case d.consumeKeyword(`"-Infinity"`):
		return math.Inf(-1)
	}
	return d.readFloat(bits)
}

// ProtoBytes reads base64 text. It coerces the URL-safe alphabet and missing padding.
func ProtoBytes(d *Decoder, v *[]byte) {
	d.peekByte()
	start := d.pos
	text := d.readString("a base64 string")
	encoding := base64.StdEncoding
	if strings.ContainsAny(text, "-_") {
		encoding = base64.URLEncoding
	}
	if len(text)%4 != 0 {
		encoding = encoding.WithPadding(base64.NoPadding)
	}
	data, err := encoding.DecodeString(text)
	if err != nil {
		d.reportViolation("must be standard base64 with padding: %v", err)
	} else if encoding != base64.StdEncoding {
		d.recordCoercion(start, `"`+base64.StdEncoding.EncodeToString(data)+`"`)
	}
	*v = data
}

// ProtoTimestamp reads an RFC 3339 time into the fields of a Timestamp.
func ProtoTimestamp(d *Decoder, seconds *int64, nanos *int32) {
	var t time.Time
	Time(d, &t)
	*seconds, *nanos = t.Unix(), int32(t.Nanosecond())
	_, fraction, _ := strings.Cut(d.text, ".")
	switch {
	case d.isValueRejected():
	case !protoform.IsValidTimestamp(*seconds, *nanos):
		d.reportOverflow("must be a time in the years 1 to 9999, not " + quoteTruncated(d.text))
	case strings.IndexAny(fraction, "Zz+-") > 9:
		d.reportOverflow("must have at most 9 decimals, not " + quoteTruncated(d.text))
	}
}

// ProtoDuration reads text such as "1.5s" into the fields of a Duration.
func ProtoDuration(d *Decoder, seconds *int64, nanos *int32) {
	const expected = `seconds with the suffix s and at most 9 decimals, such as "90s" or "0.5s"`
	text := d.readString(expected)
	var ok bool
	*seconds, *nanos, ok = protoform.ParseDuration(text)
	switch {
	case d.isValueRejected():
	case !ok:
		d.rejectValue("must be " + expected + ", not " + quoteTruncated(text))
	case !protoform.IsValidDuration(*seconds, *nanos):
		d.reportOverflow("must be a duration of at most 10,000 years, not " + quoteTruncated(text))
	}
}

// ProtoFieldMask reads comma-separated paths in lowerCamelCase into the paths of a
// FieldMask. It coerces paths in snake case, which is how the schema names fields.
func ProtoFieldMask(d *Decoder, paths *[]string) {
	const expected = `comma-separated field paths, such as "title,owner.displayName"`
	d.peekByte()
	start := d.pos
	text := d.readString(expected)
	if d.isValueRejected() {
		return
	}
	*paths = protoform.ParseFieldMask(text)
	normalized, ok := protoform.FormatFieldMask(*paths)
	if !ok {
		d.reportOverflow("must be " + expected + ", not " + quoteTruncated(text))
	} else if normalized != text {
		d.recordCoercion(start, jsonscan.Quote(normalized))
	}
}

// ProtoNull reads the only value of NullValue.
func ProtoNull[T ~int32](d *Decoder, _ *T) {
	if !d.Null() {
		d.reportMismatch("null")
	}
}

// ProtoValue reads any JSON, and returns the result of convert, which is structpb.NewValue.
func ProtoValue[V any](d *Decoder, convert func(any) (*V, error)) *V {
	value, err := convert(d.readAny())
	if err != nil {
		d.reportOverflow("must hold no number that is too large for a 64-bit float")
	}
	return value
}

// ProtoAny reads an Any with unmarshal, which is protojson.Unmarshal. Its error may
// name the program's types, so the problem does not include it.
func ProtoAny[M any](d *Decoder, message M, unmarshal func([]byte, M) error) {
	text, ok := d.readRawValue()
	if !ok {
		return
	}
	if err := unmarshal([]byte(text), message); err != nil {
		const problem = `must have "@type" with the URL of a known message type, such as "type.googleapis.com/PACKAGE.NAME", and only valid fields of that type`
		d.addProblem(Problem{Text: problem, Custom: true, Err: err})
		d.rejectedAt = d.pos
	}
}

// AllowOneKey requires the last object to have at most one of the keys, the members of a oneof.
func (d *Decoder) AllowOneKey(keys ...string) {
	if d.isValueRejected() {
		return
	}
	// Both lists are in the order of the fields.
	sent, missing := 0, d.missingGroupFields
	for _, key := range keys {
		if i := slices.Index(missing, key); i >= 0 {
			missing = missing[i+1:]
		} else {
			sent++
		}
	}
	if sent > 1 {
		// No provider takes this rule as a keyword, so the schema states it in the description.
		d.addProblem(Problem{Text: "must have at most one of: " + truncateText(strings.Join(keys, "; "), maxMessage), Custom: true})
	}
}
