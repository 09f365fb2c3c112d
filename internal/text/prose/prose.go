// Package prose separates the prose of a Go comment from the text that is meant for tools or maintainers.
package prose

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// markerLine matches a line that is addressed to another tool. The parser has
	// already removed directives that have no space after the slashes.
	markerLine = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`\+[a-z][\w./-]*\w(?:$|[:=(])`, // Kubernetes: +optional, +kubebuilder:default=1
		`@(?i:summary|description(?:\.markdown)?|id|tags|accept|produce|param|security|success|failure|response|header|router|deprecatedrouter|name|x-[\w-]+)\s`, // swaggo
		`@(?i:deprecated)$`, `\w+ godoc$`, `@(?:gotags|inject_tags?):`,
		`(?:swagger|meta|lint|revive|buf|go|easyjson|gocyclo|exhaustive|cspell):[a-z]`, `nolint(?:$|:| //)`, `#nosec\b`, `noinspection [A-Z]`, `ffjson: \w+$`,
		`(?:\w+ ){0,3}API docs?:\s*(?:https?://\S+)?$`,
	}, "|") + `)`)
	swaggoProse    = regexp.MustCompile(`^@(?i:summary|description)\s+(.*)`)
	trailingMarker = regexp.MustCompile(`\s*//\s*(?:nolint\b|#nosec\b|lint:|@gotags:).*|\s+(?:nolint:\w|@gotags:).*`)
	bareURL        = regexp.MustCompile(`^https?://\S+$`)
	// internalComment is the syntax of Google's API comments for text that is not published.
	internalComment = regexp.MustCompile(`(?s)\(--\s.*?\s--\)`)

	// noteStart matches a maintainer's note at the start of a line or a sentence.
	noteStart = regexp.MustCompile(`(?:^|[.!?;]\s+|\s//\s*)((?:TODO|FIXME|XXX|HACK)(?:\([^)]*\)|:|$|\s)|BUG\([^)]*\))`)
	// noteWordInProse matches those words as the subject of a sentence, or as enum values.
	noteWordInProse = regexp.MustCompile(`^[A-Z]+ (?:or|and|is|are|means|if|when|for|items?|lists?|tasks?|entry|entries|comments?|status|state)\b`)
)

// wrappedLineLength is the length from which a line probably continues on the next one.
const wrappedLineLength = 70

// Extract removes other tools' markers and maintainers' notes from a comment.
// If nothing else remains, it returns the text of swaggo's summary and description.
func Extract(comment string) string {
	var prose, swaggo []string
	var previous string // the previous line, whether or not it is prose
	var inNote, inFence, afterMarker bool
	for line := range strings.SplitSeq(internalComment.ReplaceAllString(comment, ""), "\n") {
		text := strings.TrimSpace(line)
		inFence = inFence != strings.HasPrefix(text, "```")
		isMarker := !inFence && (markerLine.MatchString(text) || afterMarker && bareURL.MatchString(text))
		inNote = inNote && !isMarker && continuesNote(previous, line)
		isCode := inFence || strings.HasPrefix(line, "\t")
		if !isCode && (text == "---" || strings.HasPrefix(text, "--- ") && !strings.Contains(text[3:], "---")) {
			break // what follows is for maintainers
		}
		switch {
		case isMarker:
			if match := swaggoProse.FindStringSubmatch(text); match != nil {
				swaggo = append(swaggo, match[1])
			}
		case inNote:
		case text == "":
			if len(prose) > 0 && (inFence || prose[len(prose)-1] != "") {
				prose = append(prose, "")
			}
		case isCode:
			prose = append(prose, line)
		default:
			line, inNote = cutNote(trailingMarker.ReplaceAllString(line, ""), previous, afterMarker)
			if strings.TrimSpace(line) != "" {
				prose = append(prose, line)
			}
		}
		previous, afterMarker = text, isMarker
	}
	if len(prose) == 0 {
		return strings.Join(swaggo, "\n\n")
	}
	return strings.Join(prose, "\n")
}

// cutNote returns the part of line before a maintainer's note, and whether it has one.
func cutNote(line, previous string, afterMarker bool) (before string, found bool) {
	line = strings.TrimRight(line, " ")
	match := noteStart.FindStringSubmatchIndex(line)
	if match == nil || noteWordInProse.MatchString(line[match[2]:]) {
		return line, false
	}
	if match[2] == 0 && previous != "" && !afterMarker {
		// The word may continue a sentence, or be the first of a list of values.
		hasNoteSyntax := strings.ContainsAny(line[:match[3]], ":(")
		if strings.HasSuffix(previous, ":") || !hasNoteSyntax && !endsSentence(previous) {
			return line, false
		}
	}
	return strings.TrimRight(line[:match[2]], " /;"), true
}

// continuesNote reports whether line belongs to the note that includes the previous line.
func continuesNote(previous, line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	return strings.TrimSpace(line) != "" && (!unicode.IsUpper(first) || len(previous) >= wrappedLineLength && !endsSentence(previous))
}

func endsSentence(text string) bool { return strings.TrimRight(text, ".!?") != text }
