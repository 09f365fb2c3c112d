package decode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/validate"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// readRawValue consumes any value and returns it as written, if it is well formed.
func (d *Decoder) readRawValue() (text string, ok bool) {
	known := len(d.problems)
	d.peekByte()
	if d.depth == 0 {
		text = d.readRawArguments()
	} else {
		start := d.pos
		d.skipAndMarkValue()
		text = string(d.src[start:d.pos])
	}
	return text, len(d.problems) == known && !d.stopped
}

// A Schema constrains a value whose Go type could hold any JSON.
type Schema struct {
	JSON string

	once sync.Once
	tree *jsontree.Value
}

// declaresProperty reports whether s, which may be nil, has a property named key.
func (s *Schema) declaresProperty(key string) bool {
	return s != nil && validate.DeclaresProperty(s.tree, key)
}

// ReadValidated calls read on the next value if the value satisfies a schema, as
// sent or after coercion. Otherwise it records the problems and consumes the value.
func (d *Decoder) ReadValidated(schema *Schema, read func()) {
	schema.once.Do(func() { schema.tree = jsontree.MustParse(schema.JSON) })
	outer := d.schema
	d.schema = schema
	defer func() { d.schema = outer }()
	var value *jsontree.Value
	var wrong []validate.Problem
	var end int
	d.lookAhead(func() {
		text, ok := d.readRawValue()
		if !ok {
			return // its reader reports the problem
		}
		if d.depth > 0 { // readRawValue has counted the items, so an oversized value needs no tree
			wrong = validate.CheckCount(schema.tree, text[0], d.count)
		}
		if wrong == nil {
			value, _ = jsontree.ParseDepth(text, d.opts.MaxDepth)
			wrong, end = validate.CheckWithin(schema.tree, value, &d.patternBudget), d.pos
		}
	})
	if d.stopIfPatternBudgetExhausted() {
		return
	}
	var coerced *jsontree.Value
	if len(wrong) > 0 && value != nil {
		coerced = validate.Coerce(schema.tree, value)
	}
	// An unmarshal method for an integer may reject 5.0 or 1e2.
	if n := cmp.Or(coerced, value); n.Is(jsontree.Number) && (coerced != nil || wrong == nil) &&
		schema.tree.Get("type").Str() == "integer" && strings.ContainsAny(n.Text, ".eE") {
		coerced = jsontree.NewNumber(n.Decimal().String())
	}
	if coerced == nil && len(wrong) == 0 {
		read()
		return
	}
	if coerced != nil {
		if d.depth == 0 && d.opts.Key {
			coerced.Set(toolspec.KeyParameter, jsontree.NewString(d.key)) // readRawValue removed the key and requires it again
		}
		start := d.pos
		d.pos = end
		d.decodeReplacement(start, coerced.String(), read)
		return
	}
	d.readRawValue()
	for _, p := range wrong {
		d.addProblem(Problem{Path: truncateText(p.Path, maxMessage), Text: truncateText(p.Text, maxMessage)})
	}
	d.rejectedAt = d.pos
}

// Any reads any JSON as encoding/json would, except that an integer which a
// float64 might round becomes a json.Number.
func Any[T any](d *Decoder, v *T) { *v, _ = d.readAny().(T) }

func (d *Decoder) readAny() any {
	switch d.peekByte() {
	case '"':
		return d.readQuoted()
	case '[':
		var list []any
		List(d, &list, Any)
		return list
	case '{':
		var object map[string]any
		Map(d, &object, Any)
		return object
	}
	const exact = 1 << 53
	if f, end := jsonscan.ReadShortFloat(d.src, d.pos); end > 0 && math.Abs(f) < exact {
		d.pos = end
		return f
	}
	switch text := d.readLiteral(); string(text) {
	case "", "null":
		return nil
	case "true", "false":
		return text[0] == 't'
	default:
		f, err := strconv.ParseFloat(string(text), 64)
		if err != nil || math.Abs(f) >= exact && !bytes.ContainsAny(text, ".eE") {
			return json.Number(text)
		}
		return f
	}
}
