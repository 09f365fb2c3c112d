package decode

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/schema/format"
	"github.com/toolgen/toolgen/internal/schema/pattern"
)

// Minimum requires v >= bound.
func Minimum[T number](d *Decoder, v, bound T) {
	if v < bound {
		outOfBounds(d, "at least", v, bound)
	}
}

// Maximum requires v <= bound.
func Maximum[T number](d *Decoder, v, bound T) {
	if v > bound {
		outOfBounds(d, "at most", v, bound)
	}
}

// ExclusiveMinimum requires v > bound.
func ExclusiveMinimum[T number](d *Decoder, v, bound T) {
	if v <= bound {
		outOfBounds(d, "greater than", v, bound)
	}
}

// ExclusiveMaximum requires v < bound.
func ExclusiveMaximum[T number](d *Decoder, v, bound T) {
	if v >= bound {
		outOfBounds(d, "less than", v, bound)
	}
}

func outOfBounds[T number](d *Decoder, phrase string, v, bound T) {
	d.reportOutOfRange("must be %s %s, not %s", phrase, formatNumber(bound), formatNumber(v))
}

// formatNumber writes v as it is written in JSON, ignoring its String method.
func formatNumber[T number](v T) string {
	if duration, ok := any(v).(time.Duration); ok {
		return duration.String()
	}
	if isInteger := T(1)/2 == 0; isInteger {
		return fmt.Sprintf("%d", any(v))
	}
	return fmt.Sprintf("%g", any(v))
}

// MultipleOf requires v to be a whole multiple of the divisor. It compares decimal
// digits, so 19.99 is a multiple of 0.01.
func MultipleOf[T number](d *Decoder, v T, step string) {
	if !d.isValueRejected() && !jsonscan.ParseDecimal(formatNumber(v)).IsMultipleOf(jsonscan.ParseDecimal(step)) {
		d.reportOutOfRange("must be a multiple of %s, not %s", step, formatNumber(v))
	}
}

// OneOf requires v to be among the given numbers.
func OneOf[T number](d *Decoder, v T, values ...T) {
	if slices.Contains(values, v) {
		return
	}
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = formatNumber(value)
	}
	d.reportOutOfRange("%s is not one of: %s", formatNumber(v), truncateText(strings.Join(texts, ", "), maxMessage))
}

// Const requires a boolean to have the given value.
func Const[T ~bool](d *Decoder, v, expected T) {
	if v != expected {
		d.reportViolation("must be %t", bool(expected))
	}
}

// MinLength requires the last string to have at least n characters.
func (d *Decoder) MinLength(n int) {
	if len(d.text) < n*utf8.UTFMax {
		d.minLength(n)
	}
}

// MaxLength requires the last string to have at most n characters.
func (d *Decoder) MaxLength(n int) {
	if len(d.text) > n {
		d.maxLength(n)
	}
}

// These are separate functions so that the length checks that usually skip them are inlined.

func (d *Decoder) minLength(n int) { d.atLeast(n, utf8.RuneCountInString(d.text), "characters") }
func (d *Decoder) maxLength(n int) { d.atMost(n, utf8.RuneCountInString(d.text), "characters") }

// Format requires the last string to have a format such as "email".
func (d *Decoder) Format(name string) {
	if !d.isValueRejected() && !format.Valid(name, d.text) {
		d.reportViolation("%s is not a valid %s, such as %q", quoteTruncated(d.text), name, format.Sample(name))
	}
}

// A Pattern is a regular expression that is compiled when first used.
type Pattern = pattern.Pattern

// Match requires the last string to match p.
func (d *Decoder) Match(p *Pattern) {
	if !d.isValueRejected() && !p.MatchWithin(d.text, &d.patternBudget) && !d.stopIfPatternBudgetExhausted() {
		d.reportViolation("%s does not match the pattern %s", quoteTruncated(d.text), p.Expr)
	}
}

func (d *Decoder) stopIfPatternBudgetExhausted() bool {
	if !d.patternBudget.Exhausted() {
		return false
	}
	d.reportOverflow(pattern.TooCostly)
	d.haltDecoding()
	return true
}

// LimitNext makes the next list or map build at most n items and only count the
// rest. MaxItems or MaxProperties must follow it, to report the excess.
func (d *Decoder) LimitNext(n int) { d.nextLimit = n + 1 }

// takeLimit returns and clears the limit of LimitNext. It returns -1 for none.
func (d *Decoder) takeLimit() int {
	limit := d.nextLimit - 1
	d.nextLimit = 0
	return limit
}

// MinItems requires the last array to have at least n items.
func (d *Decoder) MinItems(n int) { d.atLeast(n, d.count, "items") }

// MaxItems requires the last array to have at most n items.
func (d *Decoder) MaxItems(n int) { d.atMost(n, d.count, "items") }

// MinProperties requires the last map to have at least n entries.
func (d *Decoder) MinProperties(n int) { d.atLeast(n, d.count, "entries") }

// MaxProperties requires the last map to have at most n entries.
func (d *Decoder) MaxProperties(n int) { d.atMost(n, d.count, "entries") }

func (d *Decoder) atLeast(n, size int, unit string) {
	if size < n {
		d.reportViolation("must have at least %d %s, not %d", n, unit, size)
	}
}

// atMost rejects an oversized value outright, so that the constraints after it,
// whose cost grows with the size, do not run.
func (d *Decoder) atMost(n, size int, unit string) {
	if size > n {
		d.reportViolation("must have at most %d %s, not %d", n, unit, size)
		d.rejectedAt = d.pos
	}
}

// RequireOneGroup requires the last object to have all the keys of exactly one group.
func (d *Decoder) RequireOneGroup(groups ...[]string) { d.checkFieldGroups("exactly", groups) }

// RequireAnyGroup requires the last object to have all the keys of at least one group.
func (d *Decoder) RequireAnyGroup(groups ...[]string) { d.checkFieldGroups("at least", groups) }

func (d *Decoder) checkFieldGroups(quantity string, groups [][]string) {
	if d.isValueRejected() {
		return
	}
	complete := 0
	for _, keys := range groups {
		if !slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(d.missingGroupFields, key) }) {
			complete++
		}
	}
	if complete == 0 || complete > 1 && quantity == "exactly" {
		names := make([]string, len(groups))
		for i, keys := range groups {
			names[i] = strings.Join(keys, " with ")
		}
		// No provider takes this rule as a keyword, so the schema states it in the description.
		d.addProblem(Problem{Text: "must have " + quantity + " one of: " + strings.Join(names, "; "), Custom: true})
	}
}
