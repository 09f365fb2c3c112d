package decode

import "github.com/toolgen/toolgen/internal/schema/format"

// Require records message as a problem of the last value unless condition is true.
// It enforces a rule that the schema states only in a description.
func (d *Decoder) Require(condition bool, message string) {
	if !condition && !d.isValueRejected() {
		d.addProblem(Problem{Text: message, Custom: true})
	}
}

// RequireField is [Decoder.Require] for a key of the last object.
func (d *Decoder) RequireField(key string, condition bool, message string) {
	if !condition {
		known := len(d.problems)
		d.Require(false, message)
		d.prefixProblemPaths(known, key)
	}
}

// IsMatch reports whether text matches p.
func (d *Decoder) IsMatch(p *Pattern, text string) bool {
	return d.isValueRejected() || p.MatchWithin(text, &d.patternBudget) || d.stopIfPatternBudgetExhausted()
}

// PreferFormat counts a coercion if the last string does not have the format that
// the schema shows, where a rule accepts more than that format does.
func (d *Decoder) PreferFormat(name string) {
	if !d.isValueRejected() && !format.Valid(name, d.text) {
		d.coercions++
	}
}

// SkipZero returns isZero, and counts a coercion if it is true: the zero value
// is exempt from constraints that the schema states.
func (d *Decoder) SkipZero(isZero bool) bool {
	if isZero {
		d.coercions++
	}
	return isZero
}

// SkipEmptyString is [Decoder.SkipZero] for a string that has not been read. It consumes "" if that comes next.
func (d *Decoder) SkipEmptyString() bool {
	return d.SkipZero(d.peekByte() == '"' && d.consumeKeyword(`""`))
}
