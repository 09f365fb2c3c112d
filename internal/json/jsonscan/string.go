package jsonscan

import (
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// SkipUnescaped returns the index of the first quote, backslash or control character
// from i on, or len(s).
func SkipUnescaped[T Text](s T, i int) int {
	rest := s[i:]
	for ; len(rest) > 8; rest = rest[8:] {
		if found := markSpecialBytes(loadWord(rest)); found != 0 {
			return len(s) - len(rest) + firstMarked(found)
		}
	}
	for i = len(s) - len(rest); i < len(s) && escaped[s[i]] == 0; {
		i++
	}
	return i
}

// ReadUnescapedString skips white space and reads a string that has no escapes. If
// the next token is anything else, it returns no text and len(s).
func ReadUnescapedString[T Text](s T, i int) (text T, end int) {
	i = SkipSpace(s, i)
	if i < len(s) && s[i] == '"' {
		if stop := SkipUnescaped(s, i+1); stop < len(s) && s[stop] == '"' {
			return s[i+1 : stop], stop + 1
		}
	}
	return text, len(s)
}

// String reads the string whose opening quote is s[i], and returns its text
// and its end. Text with no escapes is a slice of s; other text is assembled
// in scratch, which the caller keeps for the next string.
func String(s string, i int, scratch *[]byte) (text string, end int, err *Error) {
	stop := SkipUnescaped(s, i+1)
	if stop < len(s) && s[stop] == '"' {
		return s[i+1 : stop], stop + 1, nil
	}
	unescaped, end, err := Unescape(s, i+1, stop, scratch)
	return string(unescaped), end, err
}

// Unescape reads the rest of a string that is known to have no escapes from start to i.
// The text that it returns is stored in scratch.
func Unescape[T Text](s T, start, i int, scratch *[]byte) (text []byte, end int, err *Error) {
	*scratch = slices.Grow((*scratch)[:0], len(s)-start+8) // no escape is shorter than its text
	out := (*scratch)[:cap(*scratch)]
	n := copy(out, s[start:i])
	for {
		read, written := unescapeWords(out[n:], s[i:])
		switch i, n = i+read, n+written; {
		case i == len(s):
			return nil, 0, Unexpected(s, i, "a closing quote")
		case s[i] == '"':
			return out[:n], i + 1, nil
		case s[i] < ' ':
			return nil, 0, &Error{Offset: i, Reason: "a string holds a raw " + strconv.Quote(string(s[i:i+1])) + ", which must be escaped"}
		case s[i] != '\\':
			out[n] = s[i]
			i, n = i+1, n+1
		case i+1 < len(s) && unescaped[s[i+1]] != 0:
			out[n] = unescaped[s[i+1]]
			i, n = i+2, n+1
		default:
			for more := true; more; more = i+1 < len(s) && s[i] == '\\' && s[i+1] == 'u' {
				r := readCodeUnit(s, i)
				if r < 0 || utf16.IsSurrogate(r) {
					r, err = readSurrogatePair(s, i)
					if err != nil {
						return nil, 0, err
					}
					i += 6
				}
				i, n = i+6, len(utf8.AppendRune(out[:n], r))
			}
		}
	}
}

// unescapeWords copies text a word at a time, for as long as it is plain or has
// only escapes of one letter. It does not process the last few bytes.
func unescapeWords[T Text](dst []byte, s T) (read, written int) {
	rest, out := s, dst
	for len(rest) > 10 && len(out) > 10 {
		w := loadWord(rest)
		putWord(out, w)
		found := markSpecialBytes(w)
		if found == 0 {
			rest, out = rest[8:], out[8:]
			continue
		}
		i := firstMarked(found)
		if rest[i] != '\\' || unescaped[rest[i+1]] == 0 {
			return len(s) - len(rest) + i, len(dst) - len(out) + i
		}
		out[i] = unescaped[rest[i+1]]
		rest, out = rest[i+2:], out[i+1:]
	}
	return len(s) - len(rest), len(dst) - len(out)
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// hexValues has the value of each hexadecimal digit, and -1 for other bytes.
var hexValues = func() (values [256]int8) {
	for c := range values {
		values[c] = -1
	}
	for value, c := range hexDigits {
		values[c], values["0123456789ABCDEF"[value]] = int8(value), int8(value)
	}
	return values
}()

// readCodeUnit returns the value of the \u escape at s[i:], or a negative number.
func readCodeUnit[T Text](s T, i int) rune {
	s = s[i:]
	if len(s) < 6 || s[0] != '\\' || s[1] != 'u' {
		return -1
	}
	return rune(hexValues[s[2]])<<12 | rune(hexValues[s[3]])<<8 | rune(hexValues[s[4]])<<4 | rune(hexValues[s[5]])
}

// readSurrogatePair reads the two \u escapes at s[i:], or returns the syntax error.
func readSurrogatePair[T Text](s T, i int) (rune, *Error) {
	high := readCodeUnit(s, i)
	if high < 0 {
		return 0, describeBadEscape(s, i)
	}
	low := readCodeUnit(s, i+6)
	if r := utf16.DecodeRune(high, low); r != utf8.RuneError {
		return r, nil
	}
	if low < 0 {
		if err := describeBadEscape(s, i+6); err.Truncated {
			return 0, err
		}
	}
	return 0, &Error{Offset: i, Reason: string(s[i:i+6]) + " is half of a surrogate pair"}
}

// describeBadEscape explains why s[i:] does not start with a \u escape.
func describeBadEscape[T Text](s T, i int) *Error {
	if i >= len(s) || s[i] != '\\' {
		return Unexpected(s, i, "an escape")
	}
	i++
	if i >= len(s) || s[i] != 'u' {
		return Unexpected(s, i, `one of "\/bfnrtu after a backslash`)
	}
	for i++; i < len(s) && hexValues[s[i]] >= 0; {
		i++
	}
	return Unexpected(s, i, "a hexadecimal digit")
}

// ClosingQuote returns the index of the quote that ends the string which starts
// at s[start], or at least len(s) if there is none. It validates nothing.
func ClosingQuote[T Text](s T, start int) int {
	i := start + 1
	for ; i < len(s) && s[i] != '"'; i++ {
		if s[i] == '\\' {
			i++
		}
	}
	return i
}
