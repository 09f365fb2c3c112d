// Package textformat formats the lines of a report.
package textformat

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// EscapeLine escapes line breaks, terminal controls and other non-graphic characters in text.
func EscapeLine(text string) string {
	var line strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return line.String()
}

// FormatCount returns "1 tool" or "2 tools".
func FormatCount(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
