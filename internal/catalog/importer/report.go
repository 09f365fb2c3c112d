package importer

import (
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/text/textformat"
)

// A Kind is the severity of a note.
type Kind string

// The kinds of note.
const (
	Changed Kind = "changed" // a name, type, enum or required set differs
	Lost    Kind = "lost"    // a constraint, a default or some text was not converted
	Guessed Kind = "guessed" // the value is inferred
)

// A Note is one difference between the Go source and the catalog.
type Note struct {
	Kind    Kind
	Tool    string // as the catalog names it
	Path    string // as in package diff
	Message string
}

// A Report is the result of an import.
type Report struct {
	Tools    int
	Builtins []string // the tools with no schema, which were skipped
	Notes    []Note
}

func (b *builder) addNote(kind Kind, path, format string, args ...any) {
	n := Note{kind, b.tool.Name, path, fmt.Sprintf(format, args...)}
	if !b.noted[n] {
		b.noted[n], b.notes = true, append(b.notes, n)
	}
}

// Text returns the report for a terminal, with the most severe notes last.
func (r Report) Text() string {
	var out strings.Builder
	for _, name := range r.Builtins {
		fmt.Fprintf(&out, "skipped  %s: it is built into the provider, or takes raw text and not JSON\n", textformat.EscapeLine(name))
	}
	tools := map[Kind]map[string]bool{}
	for _, kind := range []Kind{Guessed, Lost, Changed} {
		tools[kind] = map[string]bool{}
		for _, n := range r.Notes {
			if n.Kind == kind {
				tools[kind][n.Tool] = true
				fmt.Fprintf(&out, "%-7s  %s\n", kind, textformat.EscapeLine(strings.TrimSpace(n.Tool+" "+n.Path)+": "+n.Message))
			}
		}
	}
	if out.Len() > 0 {
		out.WriteString("\n")
	}
	fmt.Fprintf(&out, "Imported %s: %d changed, %d with a loss, %d with a guess.\n",
		textformat.FormatCount(r.Tools, "tool"), len(tools[Changed]), len(tools[Lost]), len(tools[Guessed]))
	out.WriteString("Undeclared keys are now rejected, writes take an idempotency_key, and results come in an envelope.\n")
	return out.String()
}
