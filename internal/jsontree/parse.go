package jsontree

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// MaxDepth is how deep [Parse] lets arrays and objects nest.
const MaxDepth = 1000

// Parse reads text that holds exactly one JSON value, with no duplicate keys.
// Its errors are of type *[jsonscan.Error].
func Parse(text string) (*Value, error) { return ParseDepth(text, MaxDepth) }

// ParseDepth is [Parse] with another limit on nesting.
func ParseDepth(text string, maxDepth int) (*Value, error) {
	if !utf8.ValidString(text) {
		return nil, &jsonscan.Error{Offset: findInvalidUTF8(text), Reason: "the text is not UTF-8"}
	}
	p := parser{src: text, maxDepth: maxDepth}
	v := p.parseValue(0)
	if p.err == nil && p.skipSpace() < len(text) {
		p.err = jsonscan.Unexpected(text, p.pos, "nothing after the value")
	}
	if p.err != nil {
		return nil, p.err
	}
	return v, nil
}

// MustParse is [Parse] for text that the program itself wrote.
func MustParse(text string) *Value {
	v, err := Parse(text)
	if err != nil {
		panic("jsontree: " + err.Error())
	}
	return v
}

// UnmarshalJSON lets a Value be a field of a struct that encoding/json reads.
func (v *Value) UnmarshalJSON(data []byte) error {
	parsed, err := Parse(string(data))
	if err == nil {
		*v = *parsed
	}
	return err
}

func findInvalidUTF8(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return i
		}
	}
	return len(text)
}

type parser struct {
	src      string
	pos      int
	maxDepth int
	scratch  []byte
	err      *jsonscan.Error
}

func (p *parser) skipSpace() int {
	p.pos = jsonscan.SkipSpace(p.src, p.pos)
	return p.pos
}

func (p *parser) isAtByte(c byte) bool { return p.skipSpace() < len(p.src) && p.src[p.pos] == c }

func (p *parser) consumeByte(c byte) bool {
	if !p.isAtByte(c) {
		return false
	}
	p.pos++
	return true
}

func (p *parser) parseValue(depth int) *Value {
	start := p.skipSpace()
	v := &Value{Offset: int32(start)}
	switch {
	case p.isAtByte('"'):
		v.Kind = String
		v.Text, p.pos, p.err = jsonscan.String(p.src, start, &p.scratch)
	case depth == p.maxDepth && (p.isAtByte('[') || p.isAtByte('{')):
		p.err = &jsonscan.Error{Offset: start, Reason: fmt.Sprintf("values nest more than %d levels deep", p.maxDepth)}
	case p.consumeByte('['):
		v.Kind = Array
		for more := !p.consumeByte(']'); more; more = p.consumeSeparator(']') {
			v.Items = append(v.Items, p.parseValue(depth+1))
		}
	case p.consumeByte('{'):
		v.Kind = Object
		var keys jsonscan.KeySet
		for more := !p.consumeByte('}'); more; more = p.consumeSeparator('}') {
			if key := p.parseKey(&keys); p.err == nil {
				v.Members = append(v.Members, Member{key, p.parseValue(depth + 1)})
			}
		}
	default:
		p.pos, p.err = jsonscan.Literal(p.src, start)
		if p.err != nil {
			break
		}
		switch literal := p.src[start:p.pos]; literal {
		case "null":
		case "true", "false":
			v.Kind, v.Text = Bool, literal
		default:
			v.Kind, v.Text = Number, literal
		}
	}
	return v
}

func (p *parser) parseKey(seen *jsonscan.KeySet) (key string) {
	if !p.isAtByte('"') {
		p.err = jsonscan.Unexpected(p.src, p.pos, "a quoted key")
		return ""
	}
	start := p.pos
	switch key, p.pos, p.err = jsonscan.String(p.src, start, &p.scratch); {
	case p.err != nil:
	case !seen.Add(key):
		p.err = &jsonscan.Error{Offset: start, Reason: fmt.Sprintf("the key %.100q appears twice", key)}
	case !p.consumeByte(':'):
		p.err = jsonscan.Unexpected(p.src, p.pos, `":"`)
	}
	return key
}

// consumeSeparator consumes the comma or the bracket that follows an item.
func (p *parser) consumeSeparator(closer byte) bool {
	switch {
	case p.err != nil || p.consumeByte(closer):
		return false
	case p.consumeByte(','):
		return true
	}
	p.err = jsonscan.Unexpected(p.src, p.pos, `"," or "`+string(closer)+`"`)
	return false
}
