// Package tokens estimates the size of a prompt without a tokenizer's tables.
package tokens

import "unicode/utf8"

// A class is a kind of byte. Tokenizers seldom join different kinds.
type class int

const (
	space class = iota
	letter
	digit
	punctuation
	nonASCII
)

// bytesPerToken was fitted to the o200k_base tokenizer on real tool definitions.
var bytesPerToken = [...]int{letter: 10, digit: 3, punctuation: 4, nonASCII: 4}

// Estimate returns about how many tokens text takes.
func Estimate[Text string | []byte](text Text) int {
	count, run, previous := 0, 0, space
	for i := range len(text) {
		current := classOf(text[i])
		if current != previous {
			run, previous = 0, current
		}
		if current != space && run%bytesPerToken[current] == 0 {
			count++
		}
		run++
	}
	return count
}

func classOf(b byte) class {
	switch {
	case b <= ' ':
		return space
	case b >= utf8.RuneSelf:
		return nonASCII
	case 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z':
		return letter
	case '0' <= b && b <= '9':
		return digit
	}
	return punctuation
}
