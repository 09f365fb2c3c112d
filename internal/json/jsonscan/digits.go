package jsonscan

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// Most numbers in a call are short, and those need little of what package
// strconv does.

// ReadDigits adds the digits at s[i:] to the end of n, and returns where they stop.
// More than 19 in all may overflow.
func ReadDigits[T Text](s T, i int, n uint64) (value uint64, end int) {
	for ; uint(i) < uint(len(s)) && isDigit(s[i]); i++ {
		n = n*10 + uint64(s[i]-'0')
	}
	return n, i
}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// ReadShortFloat reads the number at s[i:] if it has no exponent and at most 19
// digits, besides a zero before the point; otherwise end is 0. Those digits and
// their power of ten are exact, so one division rounds correctly.
func ReadShortFloat[T Text](s T, i int) (f float64, end int) {
	sign := 1.0
	if i < len(s) && s[i] == '-' {
		sign, i = -1, i+1
	}
	n, end := ReadDigits(s, i, 0)
	whole, places := end-i, 0
	if whole == 0 || whole > 1 && s[i] == '0' {
		return 0, 0
	}
	if point := end; point < len(s) && s[point] == '.' {
		n, end = ReadDigits(s, point+1, n)
		places = end - point - 1
		if places == 0 {
			return 0, 0
		}
	}
	if s[i] == '0' {
		whole = 0
	}
	switch {
	case whole+places > 19 || end < len(s) && s[end]|0x20 == 'e':
		return 0, 0
	case whole+places > 15:
		return sign * divideRounded(n, powersOfTen[places]), end
	}
	return sign * float64(int64(n)) / float64(int64(powersOfTen[places])), end
}

// divideRounded returns the float64 nearest to n/d, where either may be too long for one.
func divideRounded(n, d uint64) float64 {
	nShift, dShift := bits.LeadingZeros64(n), bits.LeadingZeros64(d)
	n, d = n<<nShift, d<<dShift
	q, rest := bits.Div64(n>>2, n<<62, d) // 62 or 63 bits, which is more than are kept
	if rest != 0 {
		q |= 1 // so that it is not taken for a tie
	}
	const bias, mantissa = 1023, 52
	return float64(int64(q)) * math.Float64frombits(uint64(bias+dShift-nShift-62)<<mantissa)
}

// eightDigits returns the digits of n, which is below 1e8, one to a byte. It
// splits the digits in half three times, dividing all parts in parallel.
func eightDigits(n uint64) uint64 {
	fours := n/10000 | n%10000<<32
	high := fours * 10486 >> 20 & 0x0000007f_0000007f // each divided by 100
	twos := high | (fours-high*100)<<16
	high = twos * 103 >> 10 & 0x000f_000f_000f_000f // each divided by 10
	return high | (twos-high*10)<<8
}

// appendDigits appends the first n of the digits in w.
func appendDigits(dst []byte, w uint64, n int) []byte {
	putWord(dst[len(dst):len(dst)+8], w|lowBits*'0')
	return dst[:len(dst)+n]
}

// AppendShortFloat appends f if it is from 1e-6 to 1e7 in size and has at most
// eight decimal places. No two decimals of up to 15 digits are the same float64,
// so one that parses back to f is its shortest form.
func AppendShortFloat(dst []byte, f float64) (_ []byte, ok bool) {
	size := math.Abs(f)
	n := int64(size*1e8 + 0.5)
	if size < 1e-6 || size >= 1e7 || float64(n)/1e8 != size {
		return dst, false
	}
	dst = slices.Grow(dst, 17)
	if f < 0 {
		dst = append(dst, '-')
	}
	dst = strconv.AppendUint(dst, uint64(n)/1e8, 10)
	if n%1e8 == 0 {
		return dst, true
	}
	places := eightDigits(uint64(n) % 1e8)
	return appendDigits(append(dst, '.'), places, 8-bits.LeadingZeros64(places)/8), true
}
