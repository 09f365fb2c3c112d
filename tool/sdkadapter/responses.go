package sdkadapter

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec/searchresult"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

const (
	// SearchToolName is the registry tool that executes a tool search of OpenAI Responses.
	SearchToolName = searchresult.ToolName
	// ToolSearchDescription describes that tool search, and distinguishes it from a host's own.
	ToolSearchDescription = "Finds and loads more tools. Use it when none of the loaded tools fits the task."
)

// SplitDeferred divides the definitions of a Responses request to model into those to
// send, those that only a tool search loads, and search_tools. If the request cannot use
// tool search, loaded is definitions and search is nil.
func SplitDeferred(model string, offer glue.Offer, definitions []tool.Definition) (loaded, deferred []tool.Definition, search *tool.Definition) {
	index := slices.IndexFunc(definitions, func(d tool.Definition) bool { return d.Name == SearchToolName })
	if offer.Preloaded <= 0 || offer.Hold || index < 0 || !dialect.SupportsToolSearch(model) {
		return definitions, nil, nil
	}
	preloadedNames := offer.Tools[:min(offer.Preloaded, len(offer.Tools))]
	for i, definition := range definitions {
		switch {
		case i == index:
		case slices.Contains(preloadedNames, definition.Name):
			loaded = append(loaded, definition)
		default:
			deferred = append(deferred, definition)
		}
	}
	return loaded, deferred, &definitions[index]
}

// FormatToolSearchOutput returns the tool_search_output item for a result of
// search_tools. Its tools have only names: the next request adds their definitions.
func FormatToolSearchOutput(result tool.Result) []byte {
	var tools []*jsontree.Value
	for _, name := range ParseSearchResult(result) {
		tools = append(tools, jsontree.NewObject().Set("type", jsontree.NewString("function")).Set("name", jsontree.NewString(name)))
	}
	return jsontree.NewObject().
		Set("type", jsontree.NewString("tool_search_output")).
		Set("execution", jsontree.NewString("client")).
		Set("status", jsontree.NewString("completed")).
		Set("call_id", jsontree.NewString(result.ID)).
		Set("tools", jsontree.NewArray(tools...)).
		Append(nil)
}

// IsClientSearchOutput reports whether item, a json.RawMessage or a map, is the output of
// a client-executed tool search.
func IsClientSearchOutput(item any) bool {
	text, isRaw := item.(json.RawMessage)
	if !isRaw {
		text, _ = json.Marshal(item) // the SDK reports encoding errors
	}
	if !bytes.Contains(text, []byte("tool_search_output")) {
		return false // avoids parsing the whole history for each request
	}
	parsed, _ := jsontree.Parse(string(text))
	return parsed.Get("type").Str() == "tool_search_output" && parsed.Get("execution").Str() == "client"
}

// GetForeignNamespace returns the namespace of a function call, or "" for a top-level
// function. OpenAI puts one that a search loaded in a namespace with the function's name.
func GetForeignNamespace(namespace, name string) string {
	if namespace == name || namespace == "functions" {
		return ""
	}
	return namespace
}

// CopyCallMembers returns the members of a function_call item that its output repeats.
func CopyCallMembers(item string) map[string]any {
	call, _ := jsontree.Parse(item) // a nil call has no members
	members := map[string]any{}
	if namespace := call.Get("namespace").Str(); namespace != "" {
		members["namespace"], members["name"] = namespace, SanitizeToolName(call.Get("name").Str())
	}
	if caller := call.Get("caller"); caller.Is(jsontree.Object) {
		members["caller"] = caller
	}
	return members
}
