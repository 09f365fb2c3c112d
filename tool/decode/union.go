package decode

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// Variant looks ahead at the object's discriminator and returns the one of the
// given values that it holds. After a problem it has consumed the object and
// returns "".
func (d *Decoder) Variant(field string, values ...string) string {
	if text := d.peekLeadingValue(field); len(text) > 0 {
		for _, value := range values {
			if string(text) == value {
				return value
			}
		}
	}
	var variant string
	var found bool
	var wrong []Problem
	isObject := d.peekKeys(func(key string) (enough bool) {
		if key != field {
			return false
		}
		known := len(d.problems)
		Enum(d, &variant, values...)
		if !d.stopped || len(d.problems) >= d.opts.MaxProblems {
			wrong = slices.Clone(d.problems[known:])
		}
		found = true
		return true
	})
	if !isObject {
		d.reportMismatch("an object")
		return ""
	}
	if variant != "" {
		return variant
	}
	if !found {
		wrong = []Problem{{Text: "is required, and must be one of: " + listValues(values)}}
	}
	d.skipValue()
	known := len(d.problems)
	for _, p := range wrong {
		d.addProblem(p)
	}
	d.prefixProblemPaths(known, field)
	d.rejectedAt = d.pos
	return ""
}

// peekLeadingValue returns the string with which the next object starts, if that has the
// given key and neither has an escape. Schemas put a discriminator first.
func (d *Decoder) peekLeadingValue(key string) []byte {
	if d.peekByte() != '{' {
		return nil
	}
	name, end := jsonscan.ReadUnescapedString(d.src, d.pos+1)
	if string(name) != key || !jsonscan.HasPrefix(d.src[end:], ":") {
		return nil
	}
	text, _ := jsonscan.ReadUnescapedString(d.src, end+1)
	return text
}

// MatchVariant looks ahead at the object's keys and returns the index of the variant
// that they match. If none matches, it returns the closest match, whose reader reports
// the problems.
func (d *Decoder) MatchVariant(forms ...*FieldSet) int {
	faults := make([]int, len(forms))
	for i, form := range forms {
		form.once.Do(form.buildIndex)
		for _, f := range form.declared {
			if f.Required {
				faults[i]++
			}
		}
	}
	d.peekKeys(func(key string) bool {
		for i, form := range forms {
			if f := form.findField(key); f == nil {
				faults[i]++
			} else if f.Required {
				faults[i]--
			}
		}
		return false
	})
	return slices.Index(faults, slices.Min(faults))
}

// peekKeys calls visit for each key of the next object until visit ends the iteration,
// and consumes nothing. It reports whether an object comes next at all.
func (d *Decoder) peekKeys(visit func(key string) (enough bool)) bool {
	if d.peekByte() != '{' && d.peekStringified() != '{' {
		return false
	}
	if d.ends == nil && len(d.src) > largeInput {
		d.ends = map[int]int{}
	}
	d.lookAhead(func() {
		if d.peekByte() == '"' {
			d.pushInput(d.readQuoted())
			defer d.popInput()
			d.peekByte()
		}
		for more := d.openContainer('}'); more && !visit(d.readMemberKey()); more = d.consumeSeparator('}') {
			d.peekByte()
			if d.ends[d.pos] > 0 {
				d.pos = d.ends[d.pos]
			} else {
				d.skipValue()
			}
		}
		d.depth--
	})
	return true
}

// Below these sizes, in bytes, rescanning is faster than caching.
const (
	largeInput = 4096
	largeValue = 128
)

// skipAndCacheEnd is skipValue, but caches where a large value ends, so that unions within
// unions do not each rescan their nested values.
func (d *Decoder) skipAndCacheEnd() {
	d.peekByte()
	start := d.pos
	d.skipValue()
	if d.ends != nil && d.pos-start > largeValue && !d.stopped {
		d.ends[start] = d.pos
	}
}

// A Kind is a JSON type that distinguishes the members of a union.
type Kind string

// The kinds, as they appear in problem messages.
const (
	KindString Kind = "a string"
	KindNumber Kind = "a number"
	KindBool   Kind = "a boolean"
	KindArray  Kind = "an array"
	KindObject Kind = "an object"
)

// Kind returns the next value's kind if it is among the given kinds. If there
// is no match, it records the problem, consumes the value and returns "".
func (d *Decoder) Kind(kinds ...Kind) Kind {
	if kind := kindOf(d.peekByte()); slices.Contains(kinds, kind) {
		return kind
	}
	// No member takes a string, so a string can only be a stringified value.
	if kind := kindOf(d.peekStringified()); slices.Contains(kinds, kind) {
		return kind
	}
	if literal, _ := d.peekQuotedBool(); literal != "" && slices.Contains(kinds, KindBool) {
		return KindBool
	}
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	d.reportMismatch(strings.Join(names, " or "))
	return ""
}

func kindOf(first byte) Kind {
	switch {
	case first == '"':
		return KindString
	case first == '[':
		return KindArray
	case first == '{':
		return KindObject
	case first == 't' || first == 'f':
		return KindBool
	case first == '-' || first-'0' <= 9:
		return KindNumber
	}
	return ""
}

// Tag reads a discriminator that no Go field holds.
func (d *Decoder) Tag(value string) {
	var tag string
	Enum(d, &tag, value)
}
