package decode

import "github.com/toolgen/toolgen/internal/json/jsonscan"

// readString consumes a string, and records it for the constraints that follow.
func (d *Decoder) readString(expected string) string {
	if d.peekByte() != '"' {
		d.reportMismatch(expected)
		return ""
	}
	var text []byte // readStringView, inlined by hand
	if start, stop := d.pos+1, jsonscan.SkipUnescaped(d.src, d.pos+1); d.isQuoteAt(stop) {
		d.pos, text = stop+1, d.src[start:stop]
	} else {
		text = d.unescapeString(start, stop)
	}
	if len(text) > d.slab.Cap()-d.slab.Len() {
		if len(text) > slabSize/4 {
			d.text = string(text)
			return d.text
		}
		d.slab.Reset()
		d.slab.Grow(slabSize)
	}
	start := d.slab.Len()
	d.slab.Write(text)
	d.text = d.slab.String()[start:]
	return d.text
}

// Short strings share a slab, which avoids an allocation per string. One
// that is retained keeps alive at most this many bytes.
const slabSize = 1024

// readQuoted consumes the string that is known to come next.
func (d *Decoder) readQuoted() string { return d.readString("") }

// readStringView consumes the string that starts at the cursor, with no copy. The text
// is valid until the next string is read.
func (d *Decoder) readStringView() []byte {
	start := d.pos + 1
	stop := jsonscan.SkipUnescaped(d.src, start)
	if !d.isQuoteAt(stop) {
		return d.unescapeString(start, stop)
	}
	d.pos = stop + 1
	return d.src[start:stop]
}

func (d *Decoder) isQuoteAt(i int) bool { return uint(i) < uint(len(d.src)) && d.src[i] == '"' }

// unescapeString consumes a string that has no escapes from start to stop.
func (d *Decoder) unescapeString(start, stop int) []byte {
	text, end, err := jsonscan.Unescape(d.src, start, stop, &d.scratch)
	if err != nil {
		d.reportSyntaxError(err)
		return nil
	}
	d.pos = end
	return text
}
