package sdkadapter

import (
	"slices"

	"github.com/toolgen/toolgen/internal/toolspec/searchresult"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

const maxCacheBreakpoints = 4

// PlanCacheBreakpoint reports whether to add a cache breakpoint after Claude's
// tools, and its TTL. existingTTLs has the TTL of each breakpoint that the host
// set. A request may have four, and no TTL may exceed that of an earlier one.
func PlanCacheBreakpoint(offer glue.Offer, existingTTLs []string) (ttl string, ok bool) {
	if slices.Contains(existingTTLs, "1h") {
		ttl = "1h"
	}
	return ttl, !offer.NoCache && len(existingTTLs) < maxCacheBreakpoints
}

// ParseSearchResult returns the tool names in a result of search_tools, or nil
// for a result of another tool.
func ParseSearchResult(result tool.Result) []string {
	if result.Name != searchresult.ToolName {
		return nil
	}
	return searchresult.ParseToolNames(result.JSON)
}
