package model

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/text/naming"
	"github.com/toolgen/toolgen/internal/text/prose"
)

// Go comments start with the name that they describe, which the model never
// sees. These functions turn a comment into a description.

// describeHandler turns "Search finds invoices." into "Finds invoices.".
func describeHandler(name, comment string) string {
	text := unwrapLines(comment)
	rest, ok := cutName(text, name)
	next, _, _ := strings.Cut(rest, " ")
	if !ok || len(naming.Words(name)) == 1 && slices.Contains(objectWords, next) {
		return text // as in "Search the web.", where the name is the verb
	}
	return formatSentence(rest)
}

var objectWords = strings.Fields("a an the all any each every one some this that these those your for in on to from up out by with and or")

// describeType turns "A Line is one row." into "One row.".
func describeType(name, comment string) string {
	text := unwrapLines(comment)
	for _, article := range []string{"", "A ", "An ", "The "} {
		if rest, ok := cutName(text, article+name); ok && (article == "" || isDefinition(rest)) {
			return describeField(name, name+" "+rest)
		}
	}
	return text
}

// describeField turns "Limit is the most rows." into "The most rows.". A name
// of one word otherwise stays, as in "Name on the account.".
func describeField(name, comment string) string {
	text := unwrapLines(comment)
	if rest, ok := cutName(text, name); ok && rest != "" && (isDefinition(rest) || len(naming.Words(name)) > 1 && startsWithVerb(rest)) {
		return formatSentence(rest)
	}
	return text
}

// describeConstant turns "StatusOpen means unpaid." into "Means unpaid.".
func describeConstant(name, comment string) string {
	text := unwrapLines(comment)
	if rest, ok := cutName(text, name); ok {
		return formatSentence(rest)
	}
	return text
}

// cutName returns what follows name, if that is the first word of text.
func cutName(text, name string) (string, bool) {
	rest, ok := strings.CutPrefix(text, name)
	if !ok || rest != "" && !strings.ContainsAny(rest[:1], " \n:") {
		return "", false
	}
	return strings.TrimLeft(rest, " \n:-–—"), true
}

var definition = regexp.MustCompile(`^(?:is|are) ((?:the|a|an|one|how|what|when|where|whether|which|who|why) )`)

func isDefinition(text string) bool { return definition.MatchString(text) }

func startsWithVerb(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	return strings.HasSuffix(word, "s")
}

func formatSentence(text string) string {
	return naming.Capitalize(definition.ReplaceAllString(text, "$1"))
}

var listItem = regexp.MustCompile(`^\s*([-*+•]|\d+[.)])\s`)

// unwrapLines joins the lines of each paragraph and list item, so that the width of
// a comment changes no schema. Indented code keeps its lines.
func unwrapLines(comment string) string {
	var out strings.Builder
	joinable := false
	for line := range strings.SplitSeq(strings.TrimSpace(prose.Extract(comment)), "\n") {
		trimmed := strings.TrimSpace(line)
		code := strings.HasPrefix(line, "\t")
		switch {
		case out.Len() == 0:
		case joinable && trimmed != "" && !code && !listItem.MatchString(line):
			out.WriteByte(' ')
		default:
			out.WriteByte('\n')
		}
		joinable = trimmed != "" && !code
		if code {
			trimmed = line
		}
		out.WriteString(trimmed)
	}
	return out.String()
}
