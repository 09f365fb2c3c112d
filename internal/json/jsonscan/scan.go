// Package jsonscan finds the ends of JSON tokens in text that is known to be
// valid UTF-8, and converts strings and numbers to and from their JSON form.
package jsonscan

import (
	"fmt"
	"unicode/utf8"
)

// Text is JSON text: a string in a tree, or the bytes of a call's arguments.
type Text interface{ string | []byte }

// An Error is a JSON syntax error and its offset.
type Error struct {
	Offset    int    // in bytes
	Reason    string // a phrase such as `expected ":", found "="`
	Truncated bool   // the text ended too early
}

func (e *Error) Error() string { return e.Reason }

// Unexpected reports that s[i:] does not start with the expected token.
func Unexpected[T Text](s T, i int, expected string) *Error {
	if i >= len(s) {
		return &Error{Offset: len(s), Reason: "the text ends where " + expected + " should be", Truncated: true}
	}
	found, _ := utf8.DecodeRuneInString(string(s[i:min(i+utf8.UTFMax, len(s))]))
	return &Error{Offset: i, Reason: fmt.Sprintf("expected %s, found %q", expected, string(found))}
}

// SkipSpace returns the index of the first byte from i on that is not white space.
func SkipSpace[T Text](s T, i int) int {
	for i < len(s) && s[i] <= ' ' && (s[i] == ' ' || s[i] == '\n' || s[i] == '\t' || s[i] == '\r') {
		i++
	}
	return i
}

// HasPrefix reports whether s starts with prefix.
func HasPrefix[T Text](s T, prefix string) bool {
	return len(s) >= len(prefix) && string(s[:len(prefix)]) == prefix
}

// Literal returns the end of the number, true, false or null at s[i:].
func Literal[T Text](s T, i int) (int, *Error) {
	if i < len(s) && (s[i] == '-' || isDigit(s[i])) {
		return Number(s, i)
	}
	for _, word := range [...]string{"null", "true", "false"} {
		if HasPrefix(s[i:], word) {
			return i + len(word), nil
		}
		if i < len(s) && len(s)-i < len(word) && HasPrefix(word, string(s[i:])) {
			return 0, Unexpected(s, len(s), "the rest of "+word)
		}
	}
	return 0, Unexpected(s, i, "a value")
}
