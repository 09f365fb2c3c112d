package importer

import (
	"cmp"
	"fmt"
	"go/build/constraint"
	"regexp"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/text/prose"
)

var (
	// In a doc comment, gofmt replaces these with typographic quotes.
	quotePairs  = regexp.MustCompile("''|`+")
	plainQuotes = map[string]string{"''": `""`, "``": "`"}
)

// isInvisible reports whether r is illegal in Go source, or could hide text from a reviewer.
func isInvisible(r rune) bool {
	return r == '\uFEFF' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// oneLine returns the words of text, with one space between them.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) }), " ")
}

// formatComment returns text as comment lines that no Go tool reads as a directive.
func (b *builder) formatComment(path, text string) string {
	return b.commentLines(path, layOutComment(text))
}

// formatDocComment is formatComment for a top-level declaration, whose text gofmt rewrites.
func (b *builder) formatDocComment(path, text string) string {
	lines := layOutComment(text)
	for i, line := range lines {
		if !strings.HasPrefix(line, "\t") {
			lines[i] = quotePairs.ReplaceAllStringFunc(line, func(quotes string) string { return cmp.Or(plainQuotes[quotes], quotes) })
		}
	}
	return b.commentLines(path, lines)
}

func (b *builder) commentLines(path string, lines []string) string {
	var out strings.Builder
	losesText := hasNonProse(strings.Join(lines, "\n"))
	for _, line := range lines {
		text := strings.TrimSpace(line)
		indent := cmp.Or(strings.TrimSuffix(line, text), " ")
		if _, err := annotations.Parse("// " + text); err != nil || constraint.IsPlusBuild("// "+text) {
			b.addNote(Lost, path, "a line of the description would read as a directive, and is now in quotes")
			text = `"` + text + `"`
		} else if losesText && hasNonProse(line) {
			b.addNote(Lost, path, "a line of the description would read as a marker or a maintainer's note, and is now in quotes; check that none of it is dropped")
			text = `"` + text + `"`
		}
		out.WriteString(strings.TrimSpace("//"+indent+text) + "\n")
	}
	return out.String()
}

// hasNonProse reports whether the generator would leave part of comment out of a description.
func hasNonProse(comment string) bool { return oneLine(prose.Extract(comment)) != oneLine(comment) }

// formatDirective returns a //tool: line, or "" if it would not be well formed.
func (b *builder) formatDirective(name, argument string) string {
	line := strings.TrimSpace("//tool:" + name + " " + argument)
	if _, err := annotations.Parse(line); err != nil || strings.ContainsFunc(line, isInvisible) {
		b.addNote(Lost, "", "//tool:%s cannot contain %.80q", name, argument)
		return ""
	}
	return line + "\n"
}

// formatInlineJSON returns v as JSON with invisible characters escaped, for use in a directive.
func formatInlineJSON(v *jsontree.Value) string {
	var out strings.Builder
	for _, r := range v.String() {
		if isInvisible(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// joinHeader joins a doc comment and directives as gofmt does.
func joinHeader(doc, directives string) string {
	if doc != "" && directives != "" {
		doc += "//\n"
	}
	return doc + directives
}
