package loopback

import (
	"fmt"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
)

// readToolSearch records whether a Responses request has a client-executed tool search.
func (in *parsedRequest) readToolSearch() {
	for _, def := range in.body.Get("tools").List() {
		if def.Get("type").Str() == "tool_search" {
			in.rejectIf(!dialect.SupportsToolSearch(in.body.Get("model").Str()), "the model does not support tool_search")
			in.hasToolSearch = def.Get("execution").Str() == "client"
		}
	}
}

// readToolSearchOutput returns the result in a tool_search_output item.
func (in *parsedRequest) readToolSearchOutput(item *jsontree.Value) (result Result) {
	in.rejectIf(!item.Get("tools").Is(jsontree.Array), "a tool_search_output has no tools array")
	for _, problem := range dialect.Check(in.dialect, item.Get("tools").List()) {
		in.rejectIf(true, "in a tool_search_output, %s", problem)
	}
	for _, def := range item.Get("tools").List() {
		in.rejectIf(in.definesTool(def.Get("name").Str()), "%s is in both tools and a tool_search_output", def.Get("name"))
		result.Loaded = append(result.Loaded, def.Get("name").Str())
	}
	return result
}

func formatToolSearchCall(c wireCall, status string) string {
	return fmt.Sprintf(`{"type":"tool_search_call","execution":"client","id":%s,"call_id":%s,"arguments":%s,"status":%s}`,
		quoteJSON("tsc_"+c.id), quoteJSON(c.id), c.object, quoteJSON(status))
}
