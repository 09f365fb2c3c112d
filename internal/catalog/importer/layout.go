package importer

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const commentWidth = 96

var (
	lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
	listItem  = regexp.MustCompile(`^([-*+•]|\d+[.)]) `)
	// A heading, or a label such as "Returns:" or "limit (int):".
	opener = regexp.MustCompile(`^(#+ |\S+( \([^)]*\))?:( |$))`)
)

// layOutComment returns the lines of a comment that keeps the structure of text, though
// the generator joins the lines of a paragraph. Code, tables and indented blocks,
// such as a docstring's "Args:", start with a tab, and so stay as they are.
func layOutComment(text string) (lines []string) {
	source := lineBreak.Split(strings.TrimSpace(text), -1)
	margin := len(text) // the common indentation of all lines after the first
	for _, line := range source[1:] {
		if oneLine(line) != "" {
			margin = min(margin, indentOf(line))
		}
	}
	var afterBlankLine, fenced, listing, wasCode, wasHeading bool
	for _, line := range source {
		words, indent := oneLine(line), max(indentOf(line)-margin, 0)
		if words == "" {
			afterBlankLine, listing = true, false
			continue
		}
		fence := strings.HasPrefix(words, "```") && strings.Count(words, "```") == 1
		listing = !fenced && !fence && (listItem.MatchString(words) && (afterBlankLine || !wasCode || indent == 0) || listing && indent > 0)
		code := fenced || fence || strings.HasPrefix(words, "|") || indent > 1 && !listing
		if lines != nil && (afterBlankLine || code != wasCode || !code && !listing && (wasHeading || opener.MatchString(words))) {
			lines = append(lines, "")
		}
		if code {
			lines = append(lines, "\t"+strings.Repeat(" ", min(indent, commentWidth))+words)
		} else {
			lines = append(lines, wrapParagraph(words)...)
		}
		afterBlankLine, fenced, wasCode, wasHeading = false, fenced != fence, code, strings.HasPrefix(words, "#")
	}
	return lines
}

func indentOf(line string) int {
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(strings.ReplaceAll(indent, "\t", "    "))
}

// wrapParagraph breaks a paragraph before words that start with a letter, so that no
// new line looks like an item of a list.
func wrapParagraph(paragraph string) (lines []string) {
	start, at := 0, 0
	for word := range strings.SplitSeq(paragraph, " ") {
		first, _ := utf8.DecodeRuneInString(word)
		if at > start && at+len(word)-start > commentWidth && unicode.IsLetter(first) && !strings.Contains(word, ":") {
			lines, start = append(lines, paragraph[start:at-1]), at
		}
		at += len(word) + 1
	}
	return append(lines, paragraph[start:])
}
