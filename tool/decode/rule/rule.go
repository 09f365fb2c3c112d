// Package rule has the checks that generated decoders call for validate and binding
// tags. Each accepts the same values as the go-playground/validator rule that its
// comment names. Services have no need to import it.
package rule

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// IsZero reports whether v is the zero value of its type.
func IsZero[T comparable](v T) bool {
	var zero T
	return v == zero
}

// HasUniqueItems is unique on a slice.
func HasUniqueItems[S ~[]E, E comparable](items S) bool {
	return HasUniqueKeys(items, func(item E) E { return item })
}

// HasUniqueValues is unique on a map.
func HasUniqueValues[M ~map[K]V, K, V comparable](entries M) bool {
	return HasUniqueItems(slices.Collect(maps.Values(entries)))
}

// HasUniqueKeys is unique=Field, where getKey returns that field.
func HasUniqueKeys[S ~[]E, E any, K comparable](items S, getKey func(E) K) bool {
	seen := make(map[K]struct{}, len(items))
	for _, item := range items {
		seen[getKey(item)] = struct{}{}
	}
	return len(seen) == len(items)
}

// IsLowercase is lowercase.
func IsLowercase(s string) bool { return s != "" && strings.ToLower(s) == s }

// IsUppercase is uppercase.
func IsUppercase(s string) bool { return s != "" && strings.ToUpper(s) == s }

// IsLetters is alphaunicode.
func IsLetters(s string) bool { return consistsOf(s, unicode.IsLetter) }

// IsLettersOrNumbers is alphanumunicode.
func IsLettersOrNumbers(s string) bool {
	return consistsOf(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

// consistsOf reports whether s is not empty and isAllowed accepts each of its runes.
func consistsOf(s string, isAllowed func(rune) bool) bool {
	for _, r := range s {
		if !isAllowed(r) {
			return false
		}
	}
	return s != ""
}

// IsBoolean is boolean on a string.
func IsBoolean(s string) bool {
	_, err := strconv.ParseBool(s)
	return err == nil
}

// IsJSON is json.
func IsJSON(s string) bool { return json.Valid([]byte(s)) }

// MatchesLayout is datetime=layout.
func MatchesLayout(s, layout string) bool {
	_, err := time.Parse(layout, s)
	return err == nil
}

// IsTimeZone is timezone. The result depends on the host's time zone database.
func IsTimeZone(s string) bool {
	if s == "" || strings.EqualFold(s, "local") {
		return false
	}
	_, err := time.LoadLocation(s)
	return err == nil
}

// ulidPattern is 26 digits of Crockford's base 32, in any case, that fit in 128 bits.
var ulidPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^[0-7][0-9a-hjkmnp-tv-z]{25}$`) })

// IsULID is ulid.
func IsULID(s string) bool { return ulidPattern().MatchString(s) }

// IsSemanticVersion is semver: version 2.0.0 of the grammar at semver.org.
func IsSemanticVersion(s string) bool {
	s, build, hasBuild := strings.Cut(s, "+")
	core, preRelease, hasPreRelease := strings.Cut(s, "-")
	isDigits := func(part string) bool { return consistsOf(part, isDigit) }
	isNumber := func(part string) bool { return isDigits(part) && (part == "0" || part[0] != '0') }
	isIdentifier := func(part string) bool { return consistsOf(part, isLabelRune) }
	return strings.Count(core, ".") == 2 && hasValidParts(core, isNumber) && (!hasBuild || hasValidParts(build, isIdentifier)) &&
		(!hasPreRelease || hasValidParts(preRelease, func(part string) bool { return isNumber(part) || isIdentifier(part) && !isDigits(part) }))
}

// hasValidParts reports whether isValid accepts each dot-separated part of s.
func hasValidParts(s string, isValid func(string) bool) bool {
	for part := range strings.SplitSeq(s, ".") {
		if !isValid(part) {
			return false
		}
	}
	return true
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func isLabelRune(r rune) bool { return isASCIILetter(r) || isDigit(r) || r == '-' }
