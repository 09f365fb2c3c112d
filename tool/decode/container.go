package decode

import (
	"bytes"
	"strconv"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// openContainer consumes the bracket at the cursor and reports whether an item follows.
func (d *Decoder) openContainer(closer byte) bool {
	d.depth++
	if d.depth > d.opts.MaxDepth {
		d.reportFatal("nests more than " + strconv.Itoa(d.opts.MaxDepth) + " levels deep")
		return false
	}
	d.pos++
	if d.peekByte() == closer {
		d.pos++
		return false
	}
	return true
}

// isAtByte reports whether c is at the cursor.
func (d *Decoder) isAtByte(c byte) bool { return uint(d.pos) < uint(len(d.src)) && d.src[d.pos] == c }

// consumeByte consumes c if it is at the cursor. Unlike consumeSeparator, it is inlined.
func (d *Decoder) consumeByte(c byte) bool {
	if !d.isAtByte(c) {
		return false
	}
	d.pos++
	return true
}

// consumeSeparator consumes what follows an item and reports whether another item follows.
func (d *Decoder) consumeSeparator(closer byte) bool {
	c := d.peekByte()
	if c != ',' && c != closer {
		d.reportUnexpected(`"," or "` + string(closer) + `"`)
		return false
	}
	d.pos++
	return c == ','
}

// readItems calls read for each item of an array.
func (d *Decoder) readItems(read func()) {
	if d.peekByte() != '[' {
		d.readStringified('[', "an array", func() { d.readItems(read) })
		return
	}
	start, count := d.pos, 0
	for more := d.openContainer(']'); more; more = d.consumeByte(',') || !d.consumeByte(']') && d.consumeSeparator(']') {
		known := len(d.problems)
		read()
		if len(d.problems) > known {
			d.prefixProblemPaths(known, strconv.Itoa(count))
		}
		count++
	}
	d.depth--
	d.start, d.count = start, count
}

// readEntries calls read for the value of each key of an object.
func (d *Decoder) readEntries(read func(key string)) {
	if d.peekByte() != '{' {
		d.readStringified('{', "an object", func() { d.readEntries(read) })
		return
	}
	count := 0
	for more := d.openContainer('}'); more; more = d.consumeByte(',') || d.consumeSeparator('}') {
		key, known := d.readMemberKey(), len(d.problems)
		read(key)
		if len(d.problems) > known {
			d.prefixProblemPaths(known, key)
		}
		count++
	}
	d.depth--
	d.count = count
}

// readMemberKey consumes a key and its colon.
func (d *Decoder) readMemberKey() string {
	if d.peekByte() != '"' {
		d.reportUnexpected("a quoted key")
		return ""
	}
	key := d.readQuoted()
	if d.peekByte() != ':' {
		d.reportUnexpected(`":"`)
		return ""
	}
	d.pos++
	return key
}

// New points *p at a new zero value, unless it points at one already, and
// returns it.
func New[P ~*T, T any](p *P) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

// Pointer reads a value and, if it is valid, points *p at it.
func Pointer[P ~*T, T any](d *Decoder, p *P, read func(*Decoder, *T)) {
	v, known := new(T), len(d.problems)
	read(d, v)
	if len(d.problems) == known {
		*p = v
	}
}

type nullable[T any] = struct {
	Value         T
	Present, Null bool
}

// Nullable reads null or a value into a tool.Nullable, if it is valid.
func Nullable[N ~nullable[T], T any](d *Decoder, v *N, read func(*Decoder, *T)) {
	n, known := nullable[T]{Present: true, Null: d.Null()}, len(d.problems)
	if !n.Null {
		read(d, &n.Value)
	}
	if len(d.problems) == known {
		*v = N(n)
	}
}

// List reads an array into a slice, which is never nil afterwards.
func List[S ~[]E, E any](d *Decoder, v *S, read func(*Decoder, *E)) {
	list, start, limit := S{}, 0, d.takeLimit()
	d.readItems(func() {
		if len(list) == limit {
			d.skipValue()
			return
		}
		if len(list) == 0 {
			list, start = make(S, 0, d.firstItems()), d.pos
		} else if len(list) == cap(list) {
			capacity := len(list) + d.itemsAhead(len(list), d.pos-start)
			if limit > 0 {
				capacity = min(capacity, limit)
			}
			list = append(make(S, 0, capacity), list...)
		}
		list = list[:len(list)+1]
		read(d, &list[len(list)-1])
	})
	*v = list
}

// firstItems returns the initial capacity for the array whose first item is
// next: the exact item count, if the array is short and its items are easy to count.
func (d *Decoder) firstItems() int {
	const unknown, short = 4, 32
	d.peekByte()
	rest, flat := d.flatRest('[', ']')
	if !flat || len(rest) == 0 {
		return unknown
	}
	var n int
	switch rest[0] {
	case '{':
		n = bytes.Count(rest, []byte("{"))
	case '"':
		n = (bytes.Count(rest, []byte(`"`)) + 1) / 2
	default:
		n = bytes.Count(rest, []byte(",")) + 1
	}
	if n > short {
		return unknown
	}
	return n
}

// itemsAhead estimates how many items of an array are left, given that the first
// n took size bytes. Growth stays linear even if the estimate is wrong.
func (d *Decoder) itemsAhead(n, size int) int {
	rest, flat := d.flatRest('[', ']')
	if !flat {
		return max(n, 4)
	}
	guess := int(float64(len(rest)) / float64(max(size, 1)) * float64(n))
	return min(max(guess+guess/16+1, n/4), 256*n)
}

// flatRest returns the text up to the next closing bracket, and whether no opening bracket comes
// before that. It does not parse strings, so the result is only an estimate.
func (d *Decoder) flatRest(opener, closer byte) (rest []byte, flat bool) {
	rest = d.src[d.pos:]
	end := bytes.IndexByte(rest, closer)
	if end < 0 || bytes.IndexByte(rest[:end], opener) >= 0 {
		return nil, false
	}
	return rest[:end], true
}

// Array reads an array of exactly len(v) items.
func Array[E any](d *Decoder, v []E, read func(*Decoder, *E)) {
	n := 0
	d.readItems(func() {
		n++
		if n > len(v) {
			d.skipValue()
			return
		}
		read(d, &v[n-1])
	})
	if n != len(v) {
		d.reportViolation("must have exactly %d items, not %d", len(v), n)
	}
}

// Map reads an object into a map whose keys are strings.
func Map[M ~map[K]E, K ~string, E any](d *Decoder, v *M, read func(*Decoder, *E)) {
	fillMap(d, v, func(key string) K { return K(key) }, read)
}

// KeyedMap reads an object into a map whose keys need their own decoder.
// readKey is given each key as a JSON string.
func KeyedMap[M ~map[K]E, K comparable, E any](d *Decoder, v *M, readKey func(*Decoder, *K), read func(*Decoder, *E)) {
	fillMap(d, v, func(text string) (key K) {
		known := len(d.problems)
		d.pushInput(jsonscan.Quote(text))
		readKey(d, &key)
		if len(d.edits) > d.firstEdit { // map keys are never coerced
			d.reportProblem("must be written " + d.edits[d.firstEdit].text)
		}
		d.popInput()
		for i := known; i < len(d.problems); i++ {
			d.problems[i].Text = "as a key, " + d.problems[i].Text
		}
		return key
	}, read)
}

func fillMap[M ~map[K]E, K comparable, E any](d *Decoder, v *M, convert func(string) K, read func(*Decoder, *E)) {
	var m M
	var item, zero E // one variable for all the items, as read makes it escape
	limit := d.takeLimit()
	d.readEntries(func(text string) {
		if len(m) == limit {
			d.skipValue()
			return
		}
		if m == nil {
			rest, _ := d.flatRest('{', '}')
			m = make(M, min(1+bytes.Count(rest, []byte(",")), 1+len(rest)/8, 1024))
		}
		size, known := len(m), len(d.problems)
		key := convert(text)
		validKey := len(d.problems) == known
		item = zero
		read(d, &item)
		if validKey {
			m[key] = item
			if len(m) == size {
				d.reportProblem(repeatedKey)
			}
		}
	})
	*v = m
	if m == nil {
		*v = M{}
	}
}
