package decode

import (
	"iter"
	"strings"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/text/suggest"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// Object reads an object with the given fields. It yields the name of each
// field that has a value, sent or default, with the cursor on that value.
func (d *Decoder) Object(fields *FieldSet) iter.Seq[string] {
	return func(yield func(string) bool) { d.readObject(fields, yield) }
}

// The states of a field.
const (
	unseen = iota
	absent // sent, but as null or ""
	given
)

func (d *Decoder) readObject(t *FieldSet, yield func(string) bool) {
	if d.peekByte() != '{' {
		d.readStringified('{', "an object", func() { d.readObject(t, yield) })
		return
	}
	t.once.Do(t.buildIndex)
	var few [32]uint8
	var r objectState // a composite literal would be built and then copied
	r.fieldSet, r.states, r.missing = t, few[:], t.trackedCount
	if len(t.fields) > len(few) {
		r.states = make([]uint8, len(t.fields))
	}
	if d.openContainer('}') {
		d.readMembers(&r, yield)
	}
	d.missingGroupFields = d.missingGroupFields[:0]
	if r.missing > 0 {
		d.missingGroupFields = d.handleMissingFields(t.fields, r.states, yield)
	}
	d.depth--
	if d.depth == 0 && d.opts.Key {
		d.requireKey(r.injected)
	}
}

// An objectState is the decoding progress of one object.
type objectState struct {
	fieldSet *FieldSet
	states   []uint8 // of each field
	missing  int     // tracked fields that have not been read
	injected injection
}

// readMembers consumes an object from its first key to its closing brace.
func (d *Decoder) readMembers(r *objectState, yield func(string) bool) {
	next := r.fieldSet.first // models usually follow the schema's order
	for {
		d.peekByte()
		f, src, start := next, d.src, d.pos
		if f != nil && start >= 0 && start < len(src)-jsonscan.HeadSize && len(f.key) <= jsonscan.HeadSize && f.prefix.Matches(jsonscan.HeadOf(src[start:])) {
			d.pos = start + len(f.key)
		} else {
			f = d.readKeySlow(r, next)
		}
		if f != nil {
			known := len(d.problems)
			next = f.next
			if state := &r.states[f.index]; *state != unseen {
				d.skipValue()
				d.reportProblem(repeatedKey)
			} else if f.Required || !d.mayBeNullOrEmpty(d.peekByte()) {
				*state = given
				r.missing -= f.trackedCount
				yield(f.Name)
			} else {
				*state = d.readOptionalField(&f.Field, start, yield)
				if *state == given {
					r.missing -= f.trackedCount
				}
			}
			if len(d.problems) > known {
				d.prefixProblemPaths(known, f.Name)
			}
		}
		if d.isAtByte(',') {
			d.pos++
		} else if d.consumeByte('}') || !d.consumeSeparator('}') {
			return
		}
	}
}

// readKeySlow consumes a key, which may have escapes, and returns its field. If the key is
// unknown, it consumes the value too and returns nil.
func (d *Decoder) readKeySlow(r *objectState, next *field) *field {
	start := d.pos
	if f := next.matchHead(jsonscan.HeadAt(d.src, start)); f != nil && (len(f.key) <= jsonscan.HeadSize || jsonscan.HasPrefix(d.src[start:], f.key)) {
		d.pos += len(f.key)
		return f
	}
	key := d.readMemberKey()
	f, known := r.fieldSet.findField(key), len(d.problems)
	if f == nil && !d.readInjectedKey(&r.injected, key, start) {
		d.reportUnknownKey(key, r.fieldSet.fields)
	}
	if len(d.problems) > known {
		d.prefixProblemPaths(known, key)
	}
	return f
}

// handleMissingFields processes the absent fields, and returns those of
// them that are Grouped.
func (d *Decoder) handleMissingFields(fields []field, states []uint8, yield func(string) bool) (missingGroupFields []string) {
	for i := range fields {
		f := &fields[i]
		if states[i] != given && (f.Required || f.Default != "") {
			d.handleMissingField(f, yield)
		}
		if states[i] != given && f.Grouped {
			missingGroupFields = append(missingGroupFields, f.Name)
		}
	}
	return missingGroupFields
}

// mayBeNullOrEmpty reports whether the value that starts with c may be null or "".
func (d *Decoder) mayBeNullOrEmpty(c byte) bool {
	return c == 'n' || c == '"' && uint(d.pos+1) < uint(len(d.src)) && d.src[d.pos+1] == '"'
}

// readOptionalField reads the value of an optional field, whose member began at start.
// White space must have been skipped.
func (d *Decoder) readOptionalField(f *Field, start int, yield func(string) bool) uint8 {
	if !f.AllowsNull && d.consumeKeyword("null") {
		d.recordOmission(start)
		return absent
	}
	emptyLiteral, allowed := "null", true // a value that may mean absent
	if d.peekByte() == '"' && d.opts.ReadOnly {
		emptyLiteral, allowed = `""`, f.AllowsEmptyString
	}
	if !jsonscan.HasPrefix(d.src[d.pos:], emptyLiteral) {
		yield(f.Name)
		return given
	}
	if allowed { // only the field's reader can tell whether it is valid
		d.lookAhead(func() {
			known := len(d.problems)
			yield(f.Name)
			allowed = len(d.problems) == known
		})
	}
	d.pos += len(emptyLiteral)
	if allowed {
		return given
	}
	if emptyLiteral != "null" {
		d.coercions++
	}
	d.recordOmission(start)
	return absent
}

// handleMissingField processes an absent field that is required or has a default.
func (d *Decoder) handleMissingField(f *field, yield func(string) bool) {
	known := len(d.problems)
	if f.Required {
		d.reportProblem("is required")
	} else if !d.stopped {
		in, edits := d.input, len(d.edits)
		d.input = newInput(f.fallback, edits)
		yield(f.Name)
		d.input, d.edits = in, d.edits[:edits]
		if d.stopped {
			d.haltDecoding()
		}
	}
	if len(d.problems) > known {
		d.prefixProblemPaths(known, f.Name)
	}
}

func (d *Decoder) reportUnknownKey(key string, fields []field) {
	d.skipValue()
	if d.stopped {
		return
	}
	names := make([]string, len(fields), len(fields)+2)
	for i, f := range fields {
		names[i] = f.Name
	}
	if d.depth == 1 && d.opts.Key {
		names = append(names, toolspec.KeyParameter)
	}
	if d.depth == 1 && d.opts.Token {
		names = append(names, toolspec.TokenParameter)
	}
	switch normalized := suggest.ClosestName(key, names); {
	case normalized != "":
		d.reportProblem("is not a known key; did you mean " + quoteTruncated(normalized) + "?")
	case len(names) == 0:
		d.reportProblem("is not a known key; this object takes none")
	default:
		d.reportProblem("is not a known key; the keys are: " + truncateText(strings.Join(names, ", "), maxMessage))
	}
}

var noFields = NewFieldSet(nil)

// Empty reads the arguments of a tool that takes none.
func Empty(d *Decoder, _ *struct{}) { d.readObject(noFields, func(string) bool { return true }) }

// ErrorCount returns the number of problems so far, as the mark for [Decoder.Validate].
func (d *Decoder) ErrorCount() int { return len(d.problems) }

// Validate runs a type's own check on the value that has been read since mark,
// unless that value is already invalid.
func (d *Decoder) Validate(mark int, v interface{ Validate() error }) {
	if !d.IsValidSince(mark) {
		return
	}
	if err := v.Validate(); err != nil {
		d.ReportInvalid(err)
	}
}
