package rule

import (
	"net"
	"net/mail"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

// IsEmail is email. Unlike the email format, it allows non-ASCII text and requires a top-level domain.
func IsEmail(s string) bool {
	at := strings.LastIndexByte(s, '@')
	if at < 1 || !isEmailDomain(s[at+1:]) {
		return false
	}
	local := s[:at]
	if local[0] != '"' {
		return hasValidParts(local, func(atom string) bool { return consistsOf(atom, isAtomRune) })
	}
	_, err := mail.ParseAddress(s)
	return err == nil && consistsOf(local, func(r rune) bool { return r < utf8.RuneSelf || isEmailLetter(r) })
}

// isEmailLetter accepts an ASCII letter, or a ucschar of RFC 3987 in the Basic Multilingual Plane.
func isEmailLetter(r rune) bool {
	return isASCIILetter(r) || 0xA0 <= r && r <= 0xD7FF || 0xF900 <= r && r <= 0xFDCF || 0xFDF0 <= r && r <= 0xFFEF
}

func isAtomRune(r rune) bool {
	return isEmailLetter(r) || isDigit(r) || strings.ContainsRune("!#$%&'*+-/=?^_`{|}~", r)
}

// isEmailDomain requires a letter or digit at the start and a letter at the end, and
// at least one dot that follows a letter or digit and precedes a letter.
func isEmailDomain(domain string) bool {
	var hasSuffix bool
	var previous, beforePrevious rune
	for i, r := range domain {
		switch {
		case isEmailLetter(r):
			hasSuffix = hasSuffix || previous == '.' && beforePrevious != '-' && beforePrevious != '~'
		case isDigit(r):
		case i == 0 || r != '-' && r != '~' && r != '.' || r == '.' && previous == '.':
			return false
		}
		previous, beforePrevious = r, previous
	}
	return hasSuffix && isEmailLetter(previous)
}

// IsURL is url: a scheme with a host, a fragment or an opaque part, or else a file URL with a path.
func IsURL(s string) bool {
	u := parseLowercaseURL(s)
	if u.Scheme == "file" {
		return u.Path != "" && u.Path != "/"
	}
	return u.Scheme != "" && (u.Host != "" || u.Fragment != "" || u.Opaque != "")
}

// IsHTTPURL is http_url.
func IsHTTPURL(s string) bool {
	u := parseLowercaseURL(s)
	return u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// IsHTTPSURL is https_url.
func IsHTTPSURL(s string) bool {
	u := parseLowercaseURL(s)
	return u.Host != "" && u.Scheme == "https"
}

// parseLowercaseURL returns an empty URL if s is not valid.
func parseLowercaseURL(s string) *url.URL {
	u, err := url.Parse(strings.ToLower(s))
	if err != nil {
		return &url.URL{}
	}
	return u
}

// IsURI is uri: the target of an HTTP request, with an optional fragment.
func IsURI(s string) bool {
	target, _, _ := strings.Cut(s, "#")
	_, err := url.ParseRequestURI(target)
	return err == nil
}

// IsIP is ip.
func IsIP(s string) bool { return net.ParseIP(s) != nil }

// IsIPv4 is ipv4, which includes IPv4-mapped IPv6 addresses.
func IsIPv4(s string) bool { return net.ParseIP(s).To4() != nil }

// IsIPv6 is ipv6.
func IsIPv6(s string) bool { return IsIP(s) && !IsIPv4(s) }

// IsCIDR is cidr.
func IsCIDR(s string) bool {
	_, _, err := net.ParseCIDR(s)
	return err == nil
}

// IsMAC is mac.
func IsMAC(s string) bool {
	_, err := net.ParseMAC(s)
	return err == nil
}

// IsHostname is hostname (RFC 952).
func IsHostname(s string) bool { return IsRFC1123Hostname(s) && isASCIILetter(rune(s[0])) }

// IsRFC1123Hostname is hostname_rfc1123.
func IsRFC1123Hostname(s string) bool {
	return hasValidParts(s, func(label string) bool { return isLabel(label) && !strings.HasSuffix(label, "-") })
}

func isLabel(label string) bool {
	return len(label) <= 63 && consistsOf(label, isLabelRune) && label[0] != '-'
}

// IsFQDN is fqdn.
func IsFQDN(s string) bool {
	s = strings.TrimSuffix(s, ".")
	dot := strings.LastIndexByte(s, '.')
	return dot > 0 && len(s) <= 253 && hasValidParts(s, isLabel) && isASCIILetter(rune(s[dot+1]))
}

// IsHostPort is hostname_port. The host may be empty.
func IsHostPort(s string) bool {
	host, portText, err := net.SplitHostPort(s)
	port, _ := strconv.Atoi(portText)
	return err == nil && 1 <= port && port <= 65535 && (host == "" || IsRFC1123Hostname(host))
}
