package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/routing/search"
)

// maxListEntries limits each list in the text output. The Report fields are not truncated.
const maxListEntries = 20

func (r *Report) listDepths() []int { return slices.Sorted(maps.Keys(r.Recall)) }

// String formats the report as text, with the failures last.
func (r *Report) String() string {
	var b strings.Builder
	writeList(&b, fmt.Sprintf("Missed in the first %d; a //tool:when line or a fuller description helps", r.Limit), r.Misses, func(m Miss) string {
		return fmt.Sprintf("line %d: %q needs %q: %s", m.Line, truncateQuery(m.Query), m.Tool, m.Reason)
	})
	writeList(&b, "Another tool ranked first", r.Confusions, func(c Confusion) string {
		return fmt.Sprintf("%dx %q instead of %q", c.Count, c.Got, c.Want)
	})
	writeList(&b, "Needed by no query", r.Untested, func(name string) string { return fmt.Sprintf("%q", name) })

	fmt.Fprintf(&b, "%d queries, %d tools\n", r.Queries, r.Tools)
	for _, k := range r.listDepths() {
		fmt.Fprintf(&b, "recall@%-3d %5.1f%%\n", k, 100*r.Recall[k])
	}
	fmt.Fprintf(&b, "tokens     about %d of %d when routed, %.1f%% saved\n", r.Tokens.Offered, r.Tokens.Catalog, 100*r.Tokens.Saved)
	if r.Tools <= search.SmallCatalog {
		fmt.Fprintf(&b, "By default a catalog of up to %d tools is sent whole, not routed.\n", search.SmallCatalog)
	}
	for _, failure := range r.Failures {
		fmt.Fprintf(&b, "FAIL: %s\n", failure)
	}
	return b.String()
}

func writeList[T any](b *strings.Builder, heading string, items []T, line func(T) string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(b, "%s (%d):\n", heading, len(items))
	for _, item := range items[:min(len(items), maxListEntries)] {
		fmt.Fprintf(b, "  %s\n", line(item))
	}
	if len(items) > maxListEntries {
		fmt.Fprintf(b, "  and %d more, which -json lists\n", len(items)-maxListEntries)
	}
	b.WriteByte('\n')
}

func truncateQuery(query string) string {
	if short := fmt.Sprintf("%.80s", query); len(short) < len(query) {
		return short + "..."
	}
	return query
}
