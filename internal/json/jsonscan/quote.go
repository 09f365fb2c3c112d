package jsonscan

import (
	"cmp"
	"slices"
)

const hexDigits = "0123456789abcdef"

// escaped has what follows the backslash, for each byte that needs one.
var escaped = func() [256]byte {
	table := [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}
	for c := range ' ' {
		table[c] = cmp.Or(table[c], 'u')
	}
	return table
}()

// Quote returns s as a JSON string.
func Quote(s string) string { return string(AppendQuote(nil, s)) }

// AppendQuote appends s as a JSON string. As in encoding/json, each byte that
// is not UTF-8 becomes U+FFFD. HTML is not escaped: the reader is a model.
// It may write to the spare capacity of dst.
func AppendQuote[T Text](dst []byte, s T) []byte {
	const slack = 64 // for the quotes, and the last few bytes even if all are escaped
	start := len(dst)
	if cap(dst)-start < len(s)+slack {
		return AppendQuote(slices.Grow(dst, len(s)+len(s)/8+slack), s)
	}
	dst = dst[:cap(dst)]
	dst[start] = '"'
	rest, out := s, dst[start+1:]
	var seen uint64
	for len(rest) > 8 && len(out) > 16 { // copy whole words, and keep what is plain of each
		w := loadWord(rest)
		putWord(out, w)
		seen |= w
		if found := markSpecialBytes(w); found == 0 {
			rest, out = rest[8:], out[8:]
		} else {
			i := firstMarked(found)
			rest, out = rest[i+1:], out[i+writeEscape(out[i:], rest[i]):]
		}
	}
	if len(out) <= 8*len(`\u0000`) { // start again with twice the capacity
		return AppendQuote(slices.Grow(dst[:start], 2*(len(dst)-start)), s)
	}
	n := len(dst) - len(out)
	if len(s) >= 8 && markSpecialBytes(loadWord(s[len(s)-8:])) == 0 {
		w := loadWord(s[len(s)-8:])
		n, seen = n+len(rest), seen|w
		putWord(dst[n-8:n], w)
	} else {
		for i := range len(rest) {
			if c := rest[i]; escaped[c] == 0 {
				dst[n], n, seen = c, n+1, seen|uint64(c)
			} else {
				n += writeEscape(dst[n:], c)
			}
		}
	}
	dst[n] = '"'
	if seen&highBits != 0 && !ValidUTF8([]byte(s)) {
		return AppendQuote(dst[:start], string([]rune(string(s))))
	}
	return dst[:n+1]
}

// ShortQuoteCapacity is the capacity that [QuoteShort] needs.
const ShortQuoteCapacity = 66

// QuoteShort writes s to dst between quotes, and reports true, if s is short
// ASCII that needs no escape. Most strings are, and it avoids the setup cost
// of [AppendQuote].
func QuoteShort(dst *[ShortQuoteCapacity]byte, s string) bool {
	var found uint64
	switch n := len(s); {
	case n > ShortQuoteCapacity-2:
		return false
	case n >= 8:
		for i := 0; i < n-8; i += 8 {
			w := loadWord(s[i:])
			found |= specialOrHigh(w)
			putWord(dst[1+i:], w)
		}
		w := loadWord(s[n-8:])
		found |= specialOrHigh(w)
		putWord(dst[1+n-8:], w)
	case n >= 4:
		first, last := loadHalfWord(s), loadHalfWord(s[n-4:])
		found = specialOrHigh(first | last<<32)
		putWord(dst[1:], first|last<<(8*(n-4)&63))
	default:
		for i := range n {
			dst[1+i] = s[i]
			found |= uint64(escaped[s[i]] | s[i]&0x80)
		}
	}
	dst[0], dst[1+len(s)] = '"', '"'
	return found == 0
}

// writeEscape writes the escape of c, and returns its length.
func writeEscape(out []byte, c byte) int {
	out[1], out[0] = escaped[c], '\\'
	if escaped[c] != 'u' {
		return 2
	}
	out[5], out[4], out[3], out[2] = hexDigits[c&15], hexDigits[c>>4], '0', '0'
	return 6
}
