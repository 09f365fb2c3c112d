package format

import (
	"strings"
	"time"
)

// Package time cannot validate these formats alone: it accepts a one-digit hour, a
// comma before the fraction and a zone of 24 hours, and rejects leap seconds.

func isDate(s string) bool {
	if len(s) != 10 || s[4] != '-' || s[7] != '-' {
		return false
	}
	century, year, month, day := parseTwoDigits(s, 0), parseTwoDigits(s, 2), parseTwoDigits(s, 5), parseTwoDigits(s, 8)
	if century > 99 || year > 99 || month < 1 || month > 12 || day < 1 {
		return false
	}
	return day <= 28 || time.Date(century*100+year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
}

func isTime(s string) bool {
	if len(s) < 9 || s[5] != ':' {
		return false
	}
	local, ok := parseMinutes(s[:5])
	second, zone := parseTwoDigits(s, 6), s[8:]
	if !ok || second > 60 {
		return false
	}
	if zone[0] == '.' {
		rest := strings.TrimLeft(zone[1:], digits)
		if len(rest) == len(zone)-1 {
			return false
		}
		zone = rest
	}
	offset, ok := zoneMinutes(zone)
	const day = 24 * 60
	// A leap second is the last of a day in UTC.
	return ok && (second < 60 || (local-offset+day)%day == day-1)
}

func zoneMinutes(zone string) (int, bool) {
	if zone == "Z" || zone == "z" {
		return 0, true
	}
	if len(zone) != 6 {
		return 0, false
	}
	offset, ok := parseMinutes(zone[1:])
	if zone[0] == '-' {
		return -offset, ok
	}
	return offset, ok && zone[0] == '+'
}

// parseMinutes reads hh:mm.
func parseMinutes(s string) (int, bool) {
	hour, minute := parseTwoDigits(s, 0), parseTwoDigits(s, 3)
	return hour*60 + minute, s[2] == ':' && hour < 24 && minute < 60
}

// parseTwoDigits reads the two digits at s[i:]; anything else gives 100.
func parseTwoDigits(s string, i int) int {
	tens, ones := s[i]-'0', s[i+1]-'0'
	if tens > 9 || ones > 9 {
		return 100
	}
	return int(tens)*10 + int(ones)
}
