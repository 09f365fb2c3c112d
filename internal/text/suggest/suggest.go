// Package suggest finds the closest matches for a mistyped name.
package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/text/naming"
)

// maxLength bounds the cost of a very long name.
const maxLength = 160

// ClosestNames returns up to limit of the candidates that resemble name, best first.
// Letter case and separators are ignored, and a dropped or added prefix or
// suffix counts as a near miss.
func ClosestNames(name string, candidates []string, limit int) []string {
	if len(name) > maxLength {
		return nil
	}
	type match struct {
		name     string
		distance int
	}
	var matches []match
	normalizedName := normalizeName(name)
	for _, candidate := range candidates {
		normalizedCandidate := normalizeName(candidate)
		part := strings.Contains(normalizedCandidate, normalizedName) && isSignificantSubstring(normalizedName, candidate) || strings.Contains(normalizedName, normalizedCandidate) && isSignificantSubstring(normalizedCandidate, name)
		longer := max(len(normalizedName), len(normalizedCandidate))
		maxDistance := longer * 2 / 5
		if !part && longer-min(len(normalizedName), len(normalizedCandidate)) > maxDistance {
			continue // the lengths alone are too far apart
		}
		if d := computeEditDistance(normalizedName, normalizedCandidate); part || d <= maxDistance {
			matches = append(matches, match{candidate, d})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.distance, b.distance) })
	var names []string
	for _, m := range matches[:min(limit, len(matches))] {
		names = append(names, m.name)
	}
	return names
}

// ClosestName returns the candidate that name most resembles, or "".
func ClosestName(name string, candidates []string) string {
	if names := ClosestNames(name, candidates, 1); len(names) > 0 {
		return names[0]
	}
	return ""
}

// isSignificantSubstring reports whether part, a substring of name, is long or is a whole word
// of name, unlike "id" in "width".
func isSignificantSubstring(part, name string) bool {
	return len(part) >= 4 || len(part) >= 2 && slices.ContainsFunc(naming.Words(name), func(word string) bool {
		return strings.EqualFold(word, part)
	})
}

func normalizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '.' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// computeEditDistance counts the insertions, deletions, substitutions and transpositions from
// a to b.
func computeEditDistance(a, b string) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, old, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
