package schema

import (
	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/diag"
	"github.com/toolgen/toolgen/internal/schema/dialect"
)

// addMCPMembers sets the annotations of entry, and the members that //tool:meta adds.
func addMCPMembers(t *model.Tool, entry *catalog.Tool, diags *diag.List) {
	source := Source(*entry)
	source.ClosedWorld, source.Meta = t.ClosedWorld, t.Meta
	entry.Annotations = dialect.Annotations(source)
	if t.Meta == nil {
		return
	}
	entry.Extra = t.Meta.Clone().Set("annotations", nil)
	_, unsupported := dialect.FilterForSDK(t.Meta)
	for _, pointer := range unsupported {
		diags.Warnf(t.Pos, "//tool:meta of %s sets %s, which the MCP Go SDK does not send; check its spelling, or move it under _meta", t.Name, pointer)
	}
}
