package dialect

import (
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// The members that mcp.Tool, mcp.ToolAnnotations and mcp.Icon of the Go SDK have fields for.
var (
	sdkToolKeys       = []string{"name", "title", "description", "inputSchema", "outputSchema", "annotations", "icons", "_meta"}
	sdkAnnotationKeys = []string{"title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}
	sdkIconKeys       = []string{"src", "mimeType", "sizes", "theme"}
)

// FilterForSDK returns a copy of an MCP definition, or of a part of one, without the members
// that the MCP Go SDK omits: the empty ones, and those that it has no field for. It also
// returns the JSON Pointers of the latter.
func FilterForSDK(definition *jsontree.Value) (filtered *jsontree.Value, unsupported []string) {
	filterMembers := func(object *jsontree.Value, pointer string, keys []string) {
		if object == nil {
			return
		}
		object.Members = slices.DeleteFunc(object.Members, func(m jsontree.Member) bool {
			if slices.Contains([]string{"null", `""`, "[]", "{}"}, m.Value.String()) {
				return true
			}
			isSupported := slices.Contains(keys, m.Key)
			if !isSupported {
				unsupported = append(unsupported, pointer+jsontree.PointerToken(m.Key))
			}
			return !isSupported
		})
	}
	filtered = definition.Clone()
	filterMembers(filtered.Get("annotations"), "/annotations", sdkAnnotationKeys)
	for i, icon := range filtered.Get("icons").List() {
		filterMembers(icon, "/icons/"+strconv.Itoa(i), sdkIconKeys)
	}
	filterMembers(filtered, "", sdkToolKeys)
	return filtered, unsupported
}
