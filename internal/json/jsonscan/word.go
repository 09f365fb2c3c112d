package jsonscan

import (
	"encoding/binary"
	"math/bits"
)

// Text is handled a word of eight bytes at a time. The first byte is the lowest.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// loadWord loads the first eight bytes of s, which the compiler does in one step.
func loadWord[T Text](s T) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// loadHalfWord loads the first four bytes of s.
func loadHalfWord(s string) uint64 {
	_ = s[3]
	return uint64(uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24)
}

func putWord(b []byte, w uint64) { binary.LittleEndian.PutUint64(b, w) }

// markSpecialBytes sets the high bit of the first byte of w that is a quote, a
// backslash or a control character. Higher bits are unspecified.
func markSpecialBytes(w uint64) uint64 { return subtractControlLimit(w) &^ w & masks.high }

// specialOrHigh is zero if w has no special byte, and is all ASCII.
func specialOrHigh(w uint64) uint64 { return (subtractControlLimit(w) | w) & masks.high }

// subtractControlLimit makes special bytes borrow. Flipping bit 1 moves the quote to 0x20, next
// to the control characters.
func subtractControlLimit(w uint64) uint64 {
	return ((w ^ masks.bit1) - masks.afterSpace) | ((w ^ masks.backslash) - masks.one)
}

// As constants, each of these would take an instruction of its own at every use.
var masks = struct{ one, bit1, afterSpace, backslash, high uint64 }{lowBits, lowBits * 2, lowBits * 0x21, lowBits * '\\', highBits}

// firstMarked returns the index of the first byte of w that is not zero.
func firstMarked(w uint64) int { return bits.TrailingZeros64(w) >> 3 & 7 }
