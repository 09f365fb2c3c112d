package benchrunner

import (
	"fmt"
	"strings"
	"time"
)

// PrintHeading prints a title and starts a Markdown table.
func PrintHeading(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	PrintRow(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

// PrintRow prints a row of the table.
func PrintRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// FormatTime writes a time to three digits.
func FormatTime(d time.Duration) string { return formatScaled(float64(d), "ns", "µs", "ms", "s") }

// FormatSize writes a number of bytes to three digits.
func FormatSize(bytes int64) string { return formatScaled(float64(bytes), "B", "KB", "MB", "GB") }

// FormatRatio writes how many times base goes into value.
func FormatRatio[T ~int64](value, base T) string {
	ratio := float64(value) / float64(base)
	if ratio >= 10 {
		return fmt.Sprintf("%.0fx", ratio)
	}
	return fmt.Sprintf("%.2fx", ratio)
}

// FormatComparison writes a peer's time and its ratio to toolgen's.
func FormatComparison(peer, toolgen time.Duration) string {
	return fmt.Sprintf("%s (%s)", FormatTime(peer), FormatRatio(peer, toolgen))
}

func formatScaled(value float64, units ...string) string {
	for len(units) > 1 && value >= 999.5 {
		value, units = value/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", value, units[0])
}
