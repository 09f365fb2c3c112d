// Package naming converts between Go names and the names that models see.
package naming

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits a name at separators and at changes of letter case:
// "GetHTTPStatusV2" gives Get, HTTP, Status and V2.
func Words(name string) []string {
	var words []string
	for part := range strings.FieldsFuncSeq(name, isSeparator) {
		for part != "" {
			n := firstWord(part)
			words, part = append(words, part[:n]), part[n:]
		}
	}
	return words
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// mixedCase lists words whose capitals start no new word.
var mixedCase = []string{"OAuth", "IPv4", "IPv6", "GraphQL", "GitHub", "GitLab", "MySQL"}

// firstWord returns the length in bytes of the first word of part.
func firstWord(part string) int {
	previous, start := utf8.DecodeRuneInString(part)
	if i := slices.IndexFunc(mixedCase, func(w string) bool { return strings.HasPrefix(part, w) }); i >= 0 {
		previous, start = 'a', len(mixedCase[i])
	}
	for i, r := range part[start:] {
		rest := part[start+i+utf8.RuneLen(r):]
		plural := strings.HasPrefix(rest, "s") && !startsLower(rest[1:]) // as in IDs
		if unicode.IsUpper(r) && (!unicode.IsUpper(previous) || startsLower(rest) && !plural) {
			return start + i
		}
		previous = r
	}
	return len(part)
}

func startsLower(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(r)
}

// Snake returns name in snake case: "get_http_status_v2".
func Snake(name string) string { return strings.ToLower(strings.Join(Words(name), "_")) }

var initialisms = strings.Fields(`ACL API CPU CSS CSV DNS HTML HTTP HTTPS ID IP JSON PDF SHA SKU SMS SQL SSH TCP TLS
	TTL UDP UI URI URL UTC UUID XML`)

// Camel returns name with each word capitalised as Go has it: "GetHTTPStatusV2".
func Camel(name string) string {
	words := Words(name)
	for i, word := range words {
		upper := strings.ToUpper(word)
		switch singular, plural := strings.CutSuffix(upper, "S"); {
		case slices.Contains(initialisms, upper):
			words[i] = upper
		case plural && slices.Contains(initialisms, singular):
			words[i] = singular + "s"
		default:
			words[i] = Capitalize(word)
		}
	}
	return strings.Join(words, "")
}

// Capitalize returns s with its first letter in upper case.
func Capitalize(s string) string {
	r, n := utf8.DecodeRuneInString(s)
	if n == 0 {
		return s
	}
	return string(unicode.ToUpper(r)) + s[n:]
}

// Unexport returns a Go name with its first word in lower case: "httpClient".
func Unexport(name string) string {
	n := firstWord(name)
	return strings.ToLower(name[:n]) + name[n:]
}
