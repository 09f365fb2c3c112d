package search

import (
	"cmp"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A class is a character category for word splitting.
type class uint8

const (
	separator class = iota // digits too: a number by itself is a value, not a topic
	lower                  // letters without case too
	upper
	unspaced // of a script whose words cannot be told apart without a dictionary
)

func classAt(text string, i int) (c class, size int) {
	if i >= len(text) {
		return separator, 0
	}
	switch b := text[i]; {
	case 'a' <= b && b <= 'z':
		return lower, 1
	case 'A' <= b && b <= 'Z':
		return upper, 1
	case b < utf8.RuneSelf:
		return separator, 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case unicode.IsUpper(r):
		return upper, size
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return separator, size
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced, size
	}
	return lower, size
}

// maxWord is the longest run of base64 characters that is tokenized. Longer runs are pasted
// data, whose fragments match tools at random.
const maxWord = 64

// splitWords yields the words of text with the class of their first character. Each unspaced
// character is a word. A word followed by digits is yielded again with them, to distinguish S3
// from EC2 and sha1 from sha256.
func splitWords(text string) iter.Seq2[string, class] {
	return func(yield func(string, class) bool) {
		for i, checked := 0, 0; i < len(text); {
			first, size := classAt(text, i)
			if first == separator {
				i += size
				continue
			}
			if i >= checked {
				checked = dataEnd(text, i)
				if checked-i > maxWord {
					i = checked
					continue
				}
			}
			end := i + size
			if first != unspaced {
				end = wordEnd(text, end, first)
			}
			if !yield(text[i:end], first) {
				return
			}
			digits := end
			for first != unspaced && digits < len(text) && '0' <= text[digits] && text[digits] <= '9' {
				digits++
			}
			if digits > end && !yield(text[i:digits], first) {
				return
			}
			i = digits
		}
	}
}

// baseLetters maps the letters that have no Unicode decomposition.
var baseLetters = map[rune]rune{'ς': 'σ', 'ı': 'i', 'đ': 'd', 'Đ': 'D', 'ł': 'l', 'Ł': 'L', 'ø': 'o', 'Ø': 'O'}

// normalizeText removes accents and Hebrew and Arabic vowel signs from text, and replaces
// compatibility forms such as full-width letters.
func normalizeText(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r < 0x700 && unicode.Is(unicode.Mn, r) { // from U+0700, combining marks are parts of letters
			return -1
		}
		return cmp.Or(baseLetters[r], r)
	}, norm.NFKD.String(text)))
}

func dataEnd(text string, i int) int {
	for i < len(text) && (isAlphanumeric(rune(text[i])) || text[i] == '+' || text[i] == '/') {
		i++
	}
	return i
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// wordEnd finds the end of the word that continues at i. It splits camel case
// and keeps a plural acronym whole: getHTTPStatus, listPRs.
func wordEnd(text string, i int, last class) int {
	for {
		c, size := classAt(text, i)
		if c == separator || c == unspaced || c == upper && (last == lower || startsWord(text, i+size)) {
			return i
		}
		i, last = i+size, c
	}
}

// startsWord reports whether the capital before i begins a new word.
func startsWord(text string, i int) bool {
	next, size := classAt(text, i)
	after, _ := classAt(text, i+size)
	return next == lower && (text[i] != 's' || after == lower)
}
