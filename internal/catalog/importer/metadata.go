package importer

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
)

// formatMetaDirective returns a //tool:meta line with the tool's icons, _meta and
// further annotations, or "". It reports each member that it cannot keep.
func (b *builder) formatMetaDirective() string {
	if b.tool.Idempotent() && !b.tool.Meta.Idempotent {
		b.addNote(Lost, "", "idempotentHint is omitted, as a destructive tool cannot be idempotent")
	}
	meta := jsontree.NewObject().Set("annotations", b.tool.ExtraAnnotations())
	meta.Members = append(meta.Members, b.tool.Extra.Pairs()...)
	meta, unsupported := dialect.FilterForSDK(meta)
	for _, pointer := range unsupported {
		b.addNote(Lost, "", "%.100s is omitted, as the MCP Go SDK does not send it", pointer)
	}
	meta.Members = slices.DeleteFunc(meta.Members, func(m jsontree.Member) bool {
		_, err := annotations.Parse("//tool:" + annotations.Meta + " " + jsontree.NewObject().Set(m.Key, m.Value).String())
		if err != nil {
			reason, _, _ := strings.Cut(err.Error(), "; write it")
			b.addNote(Lost, "", "/%s is omitted: %s", m.Key, reason)
		}
		return err != nil
	})
	if len(meta.Members) == 0 {
		return ""
	}
	return b.formatDirective(annotations.Meta, formatInlineJSON(meta))
}
