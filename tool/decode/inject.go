package decode

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// An injection records which of the injected parameters have been seen.
type injection struct{ key, token, fields bool }

// IgnoreKeys drops the given top-level keys from the arguments, unless they are
// parameters. It applies until the next Reset.
func (d *Decoder) IgnoreKeys(keys []string) { d.ignored = keys }

// readInjectedKey reads the value of key, and reports true, if key is an injected
// parameter or an ignored key here. Its member began at start.
func (d *Decoder) readInjectedKey(seen *injection, key string, start int) bool {
	var again bool
	switch {
	case d.depth != 1:
		return false
	case key == toolspec.KeyParameter && d.opts.Key:
		again, seen.key = seen.key, true
		String(d, &d.key)
		if strings.TrimSpace(d.key) == "" {
			d.reportViolation("must not be blank; make up a new value for each action that you intend")
		}
	case key == toolspec.TokenParameter && d.opts.Token:
		again, seen.token = seen.token, true
		if !d.Null() {
			String(d, &d.token)
		}
	case key == toolspec.FieldsParameter && d.projection != nil:
		again, seen.fields = seen.fields, true
		d.readSelectedFields()
	case slices.Contains(d.ignored, key) && !d.schema.declaresProperty(key):
		d.skipValue()
	default:
		return false
	}
	if again {
		d.reportProblem(repeatedKey)
	}
	d.recordOmission(start)
	return true
}

func (d *Decoder) requireKey(seen injection) {
	if !seen.key {
		d.addProblem(Problem{Path: "/" + toolspec.KeyParameter, Text: "is required"})
	}
}

// readRawArguments consumes the arguments of a tool whose type reads its own JSON,
// and returns them without the injected parameters.
func (d *Decoder) readRawArguments() (text string) {
	if d.peekByte() != '{' {
		d.readStringified('{', "an object", func() { text = d.readRawArguments() })
		return text
	}
	var injected injection
	var keys jsonscan.KeySet
	from := d.pos
	for more := d.openContainer('}'); more; more = d.consumeSeparator('}') {
		d.peekByte()
		start := d.pos
		key, known := d.readMemberKey(), len(d.problems)
		if !d.readInjectedKey(&injected, key, start) {
			d.skipMember(&keys, key)
		}
		if len(d.problems) > known {
			d.prefixProblemPaths(known, key)
		}
	}
	d.depth--
	if d.opts.Key {
		d.requireKey(injected)
	}
	if d.stopped {
		return ""
	}
	return string(d.buildNormalized(from))
}
