package jsonscan

import "encoding/binary"

// HeadSize is how many bytes a Head holds.
const HeadSize = 16

// A Head is the first bytes of some text, padded with zeros.
type Head struct{ low, high uint64 }

// HeadOf returns the head of b, which is at least HeadSize bytes long.
func HeadOf(b []byte) Head {
	return Head{binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[8:])}
}

// HeadAt returns the head of s[i:], which may be shorter than HeadSize.
func HeadAt(s []byte, i int) Head {
	switch n := len(s); {
	case i <= n-HeadSize:
		return HeadOf(s[i:])
	case i < n-8:
		return Head{loadWord(s[i:]), loadWord(s[n-8:]) >> (8 * (i + HeadSize - n))}
	case n >= 8:
		return Head{low: loadWord(s[n-8:]) >> (8 * (i + 8 - n))}
	}
	var short [8]byte
	copy(short[:], s[i:])
	return Head{low: binary.LittleEndian.Uint64(short[:])}
}

// A Prefix is matched against a Head in two comparisons. With HasPrefix instead,
// a small object with keys out of schema order takes 50% more instructions.
type Prefix struct{ text, mask Head }

// NewPrefix returns the prefix made of the head of text, which has no zero byte.
func NewPrefix(text string) Prefix {
	const ones = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
	return Prefix{HeadAt([]byte(text), 0), HeadAt([]byte(ones[:min(len(text), HeadSize)]), 0)}
}

// Matches reports whether h starts with p.
func (p *Prefix) Matches(h Head) bool {
	return h.low&p.mask.low == p.text.low && h.high&p.mask.high == p.text.high
}
