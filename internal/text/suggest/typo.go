package suggest

// IsTypo reports whether name differs from candidate by at most maxEdits
// insertions, deletions, substitutions or swaps, ignoring case and separators.
func IsTypo(name, candidate string, maxEdits int) bool {
	return len(name) <= maxLength && computeEditDistance(normalizeName(name), normalizeName(candidate)) <= maxEdits
}
