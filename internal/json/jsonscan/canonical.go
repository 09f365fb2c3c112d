package jsonscan

import (
	"slices"
	"strings"
)

// Canonical returns valid JSON in compact form, with sorted keys and one
// representation of each number and string: two texts are the same JSON exactly if
// these are equal. It builds no tree, which would be many times their size.
//
// Stored digests of arguments are made from it, so its output must not change.
func Canonical(text string) string { return string(AppendCanonical(nil, text)) }

// AppendCanonical appends the [Canonical] form of text.
func AppendCanonical[T Text](dst []byte, text T) []byte {
	c := canonizer[T]{src: text, out: slices.Grow(dst, len(text))}
	c.writeValue()
	return c.out
}

type canonizer[T Text] struct {
	src          T
	pos          int
	out, scratch []byte
	members      []member[T] // of every object that is open
}

// A member is a key and its offset in the output, with its value.
type member[T Text] struct {
	key        T
	start, end int
}

// peekByte consumes white space and returns the byte after it.
func (c *canonizer[T]) peekByte() byte {
	c.pos = SkipSpace(c.src, c.pos)
	return c.src[c.pos]
}

// copyPunctuation copies the next byte and returns it.
func (c *canonizer[T]) copyPunctuation() byte {
	b := c.peekByte()
	c.out, c.pos = append(c.out, b), c.pos+1
	return b
}

func (c *canonizer[T]) writeValue() {
	switch c.peekByte() {
	case '"':
		c.copyString()
	case '[':
		for c.copyPunctuation() != ']' {
			if c.peekByte() != ']' {
				c.writeValue()
			}
		}
	case '{':
		c.writeObject()
	default:
		end, _ := Literal(c.src, c.pos)
		literal := c.src[c.pos:end]
		// A short integer is already canonical.
		if literal[0] <= '9' && (len(literal) > 20 || string(literal) == "-0" || strings.ContainsAny(string(literal), ".eE")) {
			literal = T(ParseDecimal(string(literal)).String())
		}
		c.out, c.pos = append(c.out, literal...), end
	}
}

// copyString copies the next string. It returns the text as a slice of the source
// or, if the string has escapes, as unescaped, which is valid until the next call.
func (c *canonizer[T]) copyString() (text T, unescaped []byte) {
	start := c.pos + 1
	stop := SkipUnescaped(c.src, start)
	if c.src[stop] == '"' {
		c.out, c.pos = AppendQuote(c.out, c.src[start:stop]), stop+1
		return c.src[start:stop], nil
	}
	unescaped, c.pos, _ = Unescape(c.src, start, stop, &c.scratch)
	c.out = AppendQuote(c.out, unescaped)
	return text, unescaped
}

func (c *canonizer[T]) writeObject() {
	outer := len(c.members)
	for c.copyPunctuation() != '}' {
		if c.peekByte() != '}' {
			start := len(c.out)
			key, unescaped := c.copyString()
			if unescaped != nil {
				key = T(string(unescaped))
			}
			c.copyPunctuation()
			c.writeValue()
			c.members = append(c.members, member[T]{key, start, len(c.out)})
		}
	}
	members := c.members[outer:]
	c.members = c.members[:outer]
	byKey := func(a, b member[T]) int {
		switch { // comparing does not copy, as a call of strings.Compare would
		case string(a.key) < string(b.key):
			return -1
		case string(a.key) > string(b.key):
			return 1
		}
		return 0
	}
	if slices.IsSortedFunc(members, byKey) {
		return
	}
	// The members are written again, in order, after the output, and moved back.
	start, end := members[0].start, len(c.out)
	slices.SortFunc(members, byKey)
	for _, m := range members {
		c.out = append(append(c.out, c.out[m.start:m.end]...), ',')
	}
	copy(c.out[start:end-1], c.out[end:])
	c.out = c.out[:end]
}
