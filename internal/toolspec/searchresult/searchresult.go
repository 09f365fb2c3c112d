// Package searchresult parses the results of the built-in search tool. It is
// separate from package search so that SDK glue does not depend on the stemmer.
package searchresult

import "github.com/toolgen/toolgen/internal/jsontree"

// ToolName is the name of the search tool.
const ToolName = "search_tools"

// ParseToolNames returns the tool names in a result envelope of the search tool.
// It returns nil if envelope is a failure or is not JSON.
func ParseToolNames(envelope []byte) []string {
	root, _ := jsontree.Parse(string(envelope)) // a nil root has no members
	var names []string
	for _, entry := range root.At("/data/tools").List() {
		names = append(names, entry.Get("name").Str())
	}
	return names
}
