// Package list prints a catalog as a table with estimated prompt token counts.
package list

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/text/textformat"
)

// Write writes a line for each tool, and their total.
func Write(w io.Writer, tools []catalog.Tool) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TOOL\tEFFECT\tVERSION\tTOKENS\tNOTES")
	total := 0
	for _, t := range tools {
		tokens := catalog.Tokens(t)
		total += tokens
		fmt.Fprintf(table, "%s\t%s\t%s\t%6d\t%s\n", formatCell(t.Name), formatCell(string(t.Effect())), formatCell(t.Meta.Version), tokens, formatCell(formatNotes(t.Meta)))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\nTotal: %s, about %s in each request that offers them all.\n",
		textformat.FormatCount(len(tools), "tool"), textformat.FormatCount(total, "token"))
	return err
}

func formatCell(text string) string { return textformat.EscapeLine(cmp.Or(text, "-")) }

func formatNotes(m catalog.Meta) string {
	var notes []string
	if m.Idempotent {
		notes = append(notes, "idempotent")
	}
	if m.Pinned {
		notes = append(notes, "pinned")
	}
	if m.Strict {
		notes = append(notes, "strict")
	}
	if d := m.Deprecated; d != nil {
		notes = append(notes, "deprecated until "+d.Until)
		if d.Use != "" {
			notes = append(notes, "use "+d.Use)
		}
	}
	return strings.Join(notes, ", ")
}
