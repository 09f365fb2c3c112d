package format

import (
	"net/url"
	"strings"
)

var (
	labelChars = newCharset(alphanumeric + "-")
	atomChars  = newCharset(alphanumeric + "!#$%&'*+-/=?^_`{|}~")
	uriChars   = newCharset(alphanumeric + "-._~!$&'()*+,;=:/?@%")
)

// isHostname follows RFC 1123. An "xn--" label is validated as ASCII:
// validating its decoded form needs IDNA's tables, which the standard library does not
// export.
func isHostname(s string) bool {
	for start := 0; ; {
		end := labelChars.skipMembers(s, start)
		if end == start || end-start > 63 || s[start] == '-' || s[end-1] == '-' {
			return false
		}
		if end == len(s) || s[end] != '.' {
			return end == len(s) && len(s) <= 253
		}
		start = end + 1
	}
}

// isEmail follows the Mailbox of RFC 5321. Package net/mail reads headers
// instead, so it also takes display names and comments.
func isEmail(s string) bool {
	at := dottedEnd(s)
	if at == 0 {
		at = quotedEnd(s)
	}
	if at < 1 || at > 64 || at == len(s) || s[at] != '@' || len(s) > 254 {
		return false
	}
	domain := s[at+1:]
	if n := len(domain); n > 2 && domain[0] == '[' && domain[n-1] == ']' {
		if addr, ok := strings.CutPrefix(domain[1:n-1], "IPv6:"); ok {
			return Valid("ipv6", addr)
		}
		return Valid("ipv4", domain[1:n-1])
	}
	return isHostname(domain)
}

// dottedEnd returns the end of the atoms, joined by dots, that s starts with, or 0.
func dottedEnd(s string) int {
	for start := 0; ; {
		end := atomChars.skipMembers(s, start)
		if end == start {
			return 0
		}
		if end == len(s) || s[end] != '.' {
			return end
		}
		start = end + 1
	}
}

// quotedEnd returns the end of the quoted text that s starts with, or 0.
func quotedEnd(s string) int {
	if !strings.HasPrefix(s, `"`) {
		return 0
	}
	escaped := false
	for i := 1; i < len(s) && s[i] >= ' ' && s[i] <= '~'; i++ {
		if s[i] == '"' && !escaped {
			return i + 1
		}
		escaped = s[i] == '\\' && !escaped
	}
	return 0
}

// isURI follows RFC 3986. Package net/url parses the structure but accepts
// characters that a URI must escape.
func isURI(s string) bool {
	u, err := url.Parse(s)
	if err != nil || u.Scheme == "" {
		return false
	}
	if strings.HasPrefix(u.Host, "[") { // brackets are valid only in the host
		s = strings.Replace(strings.Replace(s, "[", "", 1), "]", "", 1)
	}
	if _, err := url.PathUnescape(s); err != nil {
		return false
	}
	before, fragment, _ := strings.Cut(s, "#")
	return uriChars.containsAll(before) && uriChars.containsAll(fragment)
}
