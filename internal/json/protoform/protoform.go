// Package protoform parses and formats the strings that protobuf's JSON mapping
// defines for Timestamp, Duration and FieldMask.
package protoform

import (
	"strconv"
	"strings"
	"time"
)

// The ranges that timestamp.proto and duration.proto specify.
const (
	minTimestampSeconds = -62135596800 // 0001-01-01T00:00:00Z
	maxTimestampSeconds = 253402300799 // 9999-12-31T23:59:59Z
	maxDurationSeconds  = 315576000000 // 10,000 years
	nanosPerSecond      = 1e9
)

// IsValidTimestamp reports whether the fields of a Timestamp are in range.
func IsValidTimestamp(seconds int64, nanos int32) bool {
	return minTimestampSeconds <= seconds && seconds <= maxTimestampSeconds && 0 <= nanos && nanos < nanosPerSecond
}

// IsValidDuration reports whether the fields of a Duration are in range and agree in sign.
func IsValidDuration(seconds int64, nanos int32) bool {
	return -maxDurationSeconds <= seconds && seconds <= maxDurationSeconds && -nanosPerSecond < nanos && nanos < nanosPerSecond &&
		(seconds >= 0 && nanos >= 0 || seconds <= 0 && nanos <= 0)
}

// AppendTimestamp appends a valid Timestamp in UTC.
func AppendTimestamp(buf []byte, seconds int64, nanos int32) []byte {
	buf = time.Unix(seconds, 0).UTC().AppendFormat(buf, time.RFC3339)
	return append(appendFraction(buf[:len(buf)-len("Z")], nanos), 'Z')
}

// AppendDuration appends a valid Duration.
func AppendDuration(buf []byte, seconds int64, nanos int32) []byte {
	if seconds < 0 || nanos < 0 {
		buf, seconds, nanos = append(buf, '-'), -seconds, -nanos
	}
	return append(appendFraction(strconv.AppendInt(buf, seconds, 10), nanos), 's')
}

// appendFraction appends nanos as 0, 3, 6 or 9 decimals.
func appendFraction(buf []byte, nanos int32) []byte {
	if nanos == 0 {
		return buf
	}
	// The leading 1 keeps the leading zeros, and becomes the decimal point.
	point, digits := len(buf), nanosPerSecond+int64(nanos)
	for digits%1000 == 0 {
		digits /= 1000
	}
	buf = strconv.AppendInt(buf, digits, 10)
	buf[point] = '.'
	return buf
}

// ParseDuration returns the fields of a Duration, and whether text has its syntax.
// The fields may be out of range.
func ParseDuration(text string) (seconds int64, nanos int32, ok bool) {
	text, hasUnit := strings.CutSuffix(text, "s")
	text, isNegative := strings.CutPrefix(text, "-")
	whole, fraction, hasPoint := strings.Cut(text, ".")
	if !hasUnit || !isDigits(whole) || len(whole) > 1 && whole[0] == '0' || hasPoint && (!isDigits(fraction) || len(fraction) > 9) {
		return 0, 0, false
	}
	seconds, _ = strconv.ParseInt(whole, 10, 64) // on overflow it returns the maximum
	for i := range 9 {
		nanos *= 10
		if i < len(fraction) {
			nanos += int32(fraction[i] - '0')
		}
	}
	if isNegative {
		return -seconds, -nanos, true
	}
	return seconds, nanos, true
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// ParseFieldMask returns the comma-separated paths of text in snake case.
// [FormatFieldMask] reports whether they are valid.
func ParseFieldMask(text string) (paths []string) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	for path := range strings.SplitSeq(text, ",") {
		var snake strings.Builder
		for _, c := range []byte(strings.TrimSpace(path)) {
			if 'A' <= c && c <= 'Z' {
				snake.WriteByte('_')
				c += 'a' - 'A'
			}
			snake.WriteByte(c)
		}
		paths = append(paths, snake.String())
	}
	return paths
}

// FormatFieldMask returns paths in lowerCamelCase and separated by commas, and
// whether each is a path of field names that [ParseFieldMask] restores.
func FormatFieldMask(paths []string) (text string, ok bool) {
	var out []byte
	for _, path := range paths {
		previous := byte('.')
		for _, c := range []byte(path) {
			switch isLetter := 'a' <= c && c <= 'z'; {
			case previous == '_' && isLetter:
				out = append(out, c-'a'+'A')
			case previous == '_':
				return "", false
			case isLetter || previous != '.' && (c == '.' || '0' <= c && c <= '9'):
				out = append(out, c)
			case c != '_':
				return "", false
			}
			previous = c
		}
		if previous == '.' || previous == '_' {
			return "", false
		}
		out = append(out, ',')
	}
	return strings.TrimSuffix(string(out), ","), true
}
