package decode

import (
	"bytes"
	"slices"
)

// An edit is the normalized text of a range of the input. Only coercions and absent
// optionals record one, so other arguments have no normalization cost.
type edit struct {
	start, end int
	text       string // "" removes an object's member
}

// recordCoercion records that the text from start to the cursor was coerced to normalized.
func (d *Decoder) recordCoercion(start int, normalized string) {
	d.coercions++
	d.recordNormalization(start, normalized)
}

// recordNormalization records the canonical form of a value that has several representations.
func (d *Decoder) recordNormalization(start int, text string) {
	d.edits = append(d.edits, edit{start, d.pos, text})
}

// recordOmission records that the member from start to the cursor counts as absent.
func (d *Decoder) recordOmission(start int) {
	d.edits = append(d.edits, edit{start: start, end: d.pos})
}

// NormalizedArguments returns the arguments in normalized form: coercions applied,
// absent optionals and injected parameters left out, nothing added. It never
// consults the decoded Go value, whose marshalers could hide a difference.
// It returns "" if the arguments had problems.
func (d *Decoder) NormalizedArguments() string { return string(d.AppendNormalized(nil)) }

// AppendNormalized appends [Decoder.NormalizedArguments] to dst.
func (d *Decoder) AppendNormalized(dst []byte) []byte {
	if len(d.problems) > 0 {
		return dst
	}
	return appendEdited(dst, d.src[:d.pos], 0, d.listEdits(0))
}

// listEdits returns the edits from start to the cursor.
func (d *Decoder) listEdits(start int) []edit {
	first := len(d.edits)
	for first > d.firstEdit && d.edits[first-1].start >= start {
		first--
	}
	return d.edits[first:]
}

// buildNormalized returns the text from start to the cursor with its edits applied.
// If there are none, it is a slice of the input.
func (d *Decoder) buildNormalized(start int) []byte {
	if edits := d.listEdits(start); len(edits) > 0 {
		return appendEdited(nil, d.src[:d.pos], start, edits)
	}
	return d.src[start:d.pos]
}

// appendEdited appends src[start:] to out, with edits applied.
func appendEdited(out, src []byte, start int, edits []edit) []byte {
	const space = " \t\r\n"
	out = slices.Grow(out, len(src)-start)
	for _, e := range edits {
		out = append(out, bytes.TrimRight(src[start:e.start], space)...)
		start = e.end
		switch last := len(out) - 1; {
		case e.text != "":
			out = append(out, e.text...)
		case out[last] == ',':
			out = out[:last]
		default: // the first member is removed with the comma that follows
			start = len(src) - len(bytes.TrimPrefix(bytes.TrimLeft(src[start:], space), []byte(",")))
		}
	}
	return append(out, src[start:]...)
}

// pushInput reads other text in place of the input.
func (d *Decoder) pushInput(text string) {
	d.outer = append(d.outer, d.input)
	d.input = newInput([]byte(text), len(d.edits))
}

// popInput returns to the outer input and discards the edits of the inner one.
func (d *Decoder) popInput() {
	rejected := d.isValueRejected()
	d.edits = d.edits[:d.firstEdit]
	d.input, d.outer = d.outer[len(d.outer)-1], d.outer[:len(d.outer)-1]
	if rejected {
		d.rejectedAt = d.pos
	}
	if d.stopped {
		d.haltDecoding()
	}
}

// maxUnwraps allows a stringified payload that contains a stringified value.
const maxUnwraps = 2

// readStringified handles a value that is not the array or object which read expects: if
// it is a string that contains one, read is called on the string's content.
func (d *Decoder) readStringified(opener byte, expected string, read func()) {
	if d.peekStringified() != opener {
		d.reportMismatch(expected)
		return
	}
	start := d.pos
	d.decodeReplacement(start, d.readQuoted(), read)
}

// decodeReplacement calls read on replacement text for the value between start and the cursor.
func (d *Decoder) decodeReplacement(start int, text string, read func()) {
	d.pushInput(text)
	read()
	d.expectEnd()
	normalized := ""
	if !d.stopped {
		normalized = string(d.buildNormalized(0))
	}
	d.popInput()
	d.recordCoercion(start, normalized)
	d.start = start
}

// peekStringified returns the first byte of the JSON value that the next string holds.
// It returns 0 if no string comes next, or if it holds anything else.
func (d *Decoder) peekStringified() (first byte) {
	if d.peekByte() != '"' || len(d.outer) >= maxUnwraps {
		return 0
	}
	d.lookAhead(func() {
		d.pushInput(d.readQuoted())
		opener := d.peekByte()
		d.skipValue()
		d.expectEnd()
		if !d.stopped {
			first = opener
		}
		d.popInput()
	})
	return first
}

// lookAhead runs read and then restores the decoder's state.
func (d *Decoder) lookAhead(read func()) {
	pos, rejectedAt, problems, edits, coercions, stopped := d.pos, d.rejectedAt, len(d.problems), len(d.edits), d.coercions, d.stopped
	read()
	d.pos, d.rejectedAt, d.problems, d.edits, d.coercions, d.stopped = pos, rejectedAt, d.problems[:problems], d.edits[:edits], coercions, stopped
}
