package generator

import (
	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/generator/internal/schema"
	"github.com/toolgen/toolgen/internal/diag"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// Definitions returns tools in the request format of dialect d, and
// reports definitions that the provider would reject.
func Definitions(d toolspec.Dialect, tools []catalog.Tool) ([]*jsontree.Value, diag.List) {
	var diags diag.List
	sources := make([]dialect.Source, len(tools))
	for i, t := range tools {
		sources[i] = schema.Source(t)
		if err := dialect.CheckSendable(d, t.Name, t.Input); err != nil {
			diags.Errorf(t.Origins[""].Pos, "%v", err)
		}
	}
	if limit := dialect.MaxTools(d); limit > 0 && len(tools) > limit {
		diags.Warnf(tools[limit].Origins[""].Pos, "%s takes at most %d tools in a request, and there are %d; send a selection", d, limit, len(tools))
	}
	definitions, _ := dialect.DefineAll(d, sources) // its errors are reported above, with their positions
	return definitions, diags
}
