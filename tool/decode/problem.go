package decode

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Problem is one validation failure in the arguments.
type Problem struct {
	Path   string // a JSON Pointer
	Text   string // for the model
	Custom bool   // the user's own Validate or Unmarshal method rejected the value, not the schema
	// NotInSchema marks a limit that a schema may have no way to state: the range
	// of a Go type, or a bound on a number or duration that is sent as a string.
	NotInSchema bool
	// Err is the error of an unmarshal method. Its text is for the host alone.
	Err error
}

const repeatedKey = "appears twice; send each key once"

// reportProblem records a problem of the current value. Its path starts empty and each
// enclosing array or object prepends its pointer token on return, so arguments that
// are valid build no paths.
func (d *Decoder) reportProblem(text string) { d.addProblem(Problem{Text: text}) }

func (d *Decoder) addProblem(p Problem) {
	if d.stopped {
		return
	}
	d.problems = append(d.problems, p)
	if len(d.problems) >= d.opts.MaxProblems {
		d.haltDecoding()
	}
}

// haltDecoding makes every later read fail immediately without reporting a problem.
func (d *Decoder) haltDecoding() {
	d.stopped = true
	d.pos = len(d.src)
}

// reportFatal records a problem after which nothing can be read.
func (d *Decoder) reportFatal(text string) {
	d.reportProblem(text)
	d.haltDecoding()
}

// rejectValue records that the value just consumed is unusable, so its
// constraints are skipped.
func (d *Decoder) rejectValue(text string) {
	d.reportProblem(text)
	d.rejectedAt = d.pos
}

// isValueRejected reports whether the last value has already been rejected.
func (d *Decoder) isValueRejected() bool { return d.rejectedAt == d.pos || d.stopped }

// reportViolation records that the last value violates a constraint.
func (d *Decoder) reportViolation(format string, args ...any) {
	if !d.isValueRejected() {
		d.reportProblem(fmt.Sprintf(format, args...))
	}
}

// reportOutOfRange is reportViolation for a limit on a number or a duration.
func (d *Decoder) reportOutOfRange(format string, args ...any) {
	if !d.isValueRejected() {
		// A value that ends the input was taken out of a string.
		inString := d.pos == len(d.src) || d.pos > 0 && d.src[d.pos-1] == '"'
		d.addProblem(Problem{Text: fmt.Sprintf(format, args...), NotInSchema: inString})
	}
}

// reportOverflow is rejectValue for a value that the Go type cannot hold.
func (d *Decoder) reportOverflow(text string) {
	d.addProblem(Problem{Text: text, NotInSchema: true})
	d.rejectedAt = d.pos
}

// reportMismatch consumes a value that is of the wrong kind.
func (d *Decoder) reportMismatch(expected string) {
	first, start := d.peekByte(), d.pos
	d.skipAndMarkValue()
	if d.stopped {
		return
	}
	got := truncateText(string(d.src[start:min(d.pos, start+maxEcho+1)]), maxEcho)
	switch first {
	case '[':
		got = "an array"
	case '{':
		got = "an object"
	case '"':
		got = "the string " + quoteTruncated(d.text)
	}
	d.rejectValue("must be " + expected + ", not " + got)
}

func (d *Decoder) reportUnexpected(expected string) {
	if !d.stopped {
		d.reportSyntaxError(jsonscan.Unexpected(d.src, d.pos, expected))
	}
}

func (d *Decoder) reportSyntaxError(err *jsonscan.Error) {
	if err.Truncated {
		d.reportFatal("is cut off: " + err.Reason + "; send the whole call again, shorter if need be")
		return
	}
	d.reportFatal("is not valid JSON at byte " + strconv.Itoa(err.Offset) + ": " + err.Reason)
}

// prefixProblemPaths prepends key to the path of each problem from index from on.
func (d *Decoder) prefixProblemPaths(from int, key string) {
	step := jsontree.PointerToken(truncateText(key, maxKeyEcho))
	for i := from; i < len(d.problems); i++ {
		d.problems[i].Path = step + d.problems[i].Path
	}
}

// Limits on how much text is sent back to the model, in bytes.
const (
	maxEcho    = 80
	maxKeyEcho = 256
	maxMessage = 2000
)

func truncateText(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func quoteTruncated(text string) string { return jsonscan.Quote(truncateText(text, maxEcho)) }
