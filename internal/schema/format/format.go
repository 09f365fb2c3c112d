// Package format checks the values of JSON Schema's format keyword.
package format

import (
	"net/netip"
	"regexp"
	"sync"
)

// samples holds a valid value of each format that is enforced.
var samples = map[string]string{
	"date-time": "2026-03-01T09:30:00Z",
	"date":      "2026-03-01",
	"time":      "09:30:00Z",
	"duration":  "P1DT12H",
	"email":     "name@example.com",
	"hostname":  "api.example.com",
	"ipv4":      "192.0.2.1",
	"ipv6":      "2001:db8::1",
	"uri":       "https://example.com/path",
	"uuid":      "3f2b8c1e-7a4d-4e9b-8c5f-1d2e3f4a5b6c",
}

// Sample returns a valid value of the format, or "" if it is not enforced.
func Sample(name string) string { return samples[name] }

// Valid reports whether s has the format. Formats that are not enforced are
// annotations, so every string is valid.
func Valid(name, s string) bool {
	switch name {
	case "date-time":
		return len(s) > 10 && s[10]|0x20 == 't' && isDate(s[:10]) && isTime(s[11:])
	case "date":
		return isDate(s)
	case "time":
		return isTime(s)
	case "duration":
		return isoDuration().MatchString(s)
	case "email":
		return isEmail(s)
	case "hostname":
		return isHostname(s)
	case "ipv4":
		addr, err := netip.ParseAddr(s)
		return err == nil && addr.Is4()
	case "ipv6":
		addr, err := netip.ParseAddr(s)
		return err == nil && addr.Is6() && addr.Zone() == ""
	case "uri":
		return isURI(s)
	case "uuid":
		return len(s) == 36 && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' &&
			hex.containsAll(s[:8]) && hex.containsAll(s[9:13]) && hex.containsAll(s[14:18]) && hex.containsAll(s[19:23]) && hex.containsAll(s[24:])
	}
	return true
}

// isoDuration is the grammar in appendix A of RFC 3339.
var isoDuration = sync.OnceValue(func() *regexp.Regexp {
	const (
		date  = `(\d+D|\d+M(\d+D)?|\d+Y(\d+M(\d+D)?)?)`
		clock = `(T(\d+S|\d+M(\d+S)?|\d+H(\d+M(\d+S)?)?))`
	)
	return regexp.MustCompile(`^P(` + date + clock + `?|` + clock + `|\d+W)$`)
})

// A charset is a set of ASCII characters.
type charset [256]bool

const (
	digits       = "0123456789"
	alphanumeric = digits + "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var hex = newCharset(digits + "abcdefABCDEF")

func newCharset(members string) (set charset) {
	for _, c := range members {
		set[c] = true
	}
	return set
}

// skipMembers returns the index of the first byte from i on that is not in the set.
func (set *charset) skipMembers(s string, i int) int {
	for uint(i) < uint(len(s)) && set[s[i]] {
		i++
	}
	return i
}

func (set *charset) containsAll(s string) bool { return set.skipMembers(s, 0) == len(s) }
