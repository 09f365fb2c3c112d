package jsonscan

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
)

// Number returns the end of the number at s[i:].
func Number[T Text](s T, i int) (end int, err *Error) {
	if i < len(s) && s[i] == '-' {
		i++
	}
	if i < len(s) && s[i] == '0' {
		i++
	} else {
		i, err = scanDigits(s, i)
		if err != nil {
			return 0, err
		}
	}
	if i < len(s) && s[i] == '.' {
		i, err = scanDigits(s, i+1)
		if err != nil {
			return 0, err
		}
	}
	if i < len(s) && s[i]|0x20 == 'e' {
		i++
		if i < len(s) && (s[i] == '+' || s[i] == '-') {
			i++
		}
		return scanDigits(s, i)
	}
	return i, nil
}

// IsNumber reports whether all of s is one JSON number.
func IsNumber(s string) bool {
	end, err := Number(s, 0)
	return err == nil && end == len(s)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func scanDigits[T Text](s T, start int) (int, *Error) {
	i := start
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	if i == start {
		return 0, Unexpected(s, i, "a digit")
	}
	return i, nil
}

// A Decimal is the exact value of a JSON number. Equal values have equal
// Decimals, and no operation takes time that grows with the exponent.
type Decimal struct {
	negative bool
	digits   string // no zero at either end; empty for 0
	exponent int64  // the value is digits × 10^exponent
	literal  string // the number as written, kept only if its exponent is out of range
}

// maxExponent leaves room to add a digit count without overflow.
const maxExponent = 1 << 53

// ParseDecimal returns the value of a valid JSON number.
func ParseDecimal(number string) Decimal {
	var d Decimal
	mantissa, negative := strings.CutPrefix(number, "-")
	if i := strings.IndexAny(mantissa, "eE"); i >= 0 {
		exponent, _ := strconv.ParseInt(mantissa[i+1:], 10, 64) // saturates
		d.exponent = min(max(exponent, -maxExponent), maxExponent)
		if d.exponent != exponent {
			d.literal = number
		}
		mantissa = mantissa[:i]
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	all := strings.TrimLeft(whole+fraction, "0")
	d.digits = strings.TrimRight(all, "0")
	if d.digits == "" {
		return Decimal{}
	}
	d.negative = negative
	d.exponent += int64(len(all) - len(d.digits) - len(fraction))
	return d
}

// IsInteger reports whether d has no fractional part.
func (d Decimal) IsInteger() bool { return d.exponent >= 0 }

// String writes d as a JSON number, with an exponent only where plain digits
// would need more than 20 zeros.
func (d Decimal) String() string {
	sign := ""
	if d.negative {
		sign = "-"
	}
	switch point := d.decimalPointIndex(); {
	case d.digits == "":
		return "0"
	case d.literal != "":
		return d.literal
	case d.exponent > 20 || point < -20:
		return sign + d.digits + "e" + strconv.FormatInt(d.exponent, 10)
	case d.exponent >= 0:
		return sign + d.digits + strings.Repeat("0", int(d.exponent))
	case point > 0:
		return sign + d.digits[:point] + "." + d.digits[point:]
	default:
		return sign + "0." + strings.Repeat("0", int(-point)) + d.digits
	}
}

// decimalPointIndex returns the position of the decimal point, counted from the first digit.
func (d Decimal) decimalPointIndex() int64 { return int64(len(d.digits)) + d.exponent }

// Sign returns -1, 0 or +1.
func (d Decimal) Sign() int {
	switch {
	case d.digits == "":
		return 0
	case d.negative:
		return -1
	}
	return 1
}

// Compare returns -1, 0 or +1 as d is less than, equal to or greater than e.
func (d Decimal) Compare(e Decimal) int {
	if d.Sign() != e.Sign() {
		return cmp.Compare(d.Sign(), e.Sign())
	}
	return d.Sign() * cmp.Or(cmp.Compare(d.decimalPointIndex(), e.decimalPointIndex()), strings.Compare(d.digits, e.digits))
}

// IsMultipleOf reports whether d is an integer multiple of its argument.
func (d Decimal) IsMultipleOf(step Decimal) bool {
	if d.digits == "" {
		return true
	}
	if step.digits == "" || d.exponent < step.exponent {
		return false
	}
	divisor, _ := new(big.Int).SetString(step.digits, 10)
	rest, ten := new(big.Int), big.NewInt(10)
	for _, digit := range d.digits {
		rest.Mul(rest, ten).Add(rest, big.NewInt(int64(digit-'0'))).Mod(rest, divisor)
	}
	scale := new(big.Int).Exp(ten, big.NewInt(d.exponent-step.exponent), divisor)
	return rest.Mul(rest, scale).Mod(rest, divisor).Sign() == 0
}
