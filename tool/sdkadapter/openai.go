package sdkadapter

import (
	"encoding/json"
	"fmt"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/tool"
)

// BuildOpenAIAllowedTools returns the entries of OpenAI's allowed_tools: one for each
// of functionNames, and one for each of otherTools, the request's non-function tools,
// which the list would otherwise disable.
func BuildOpenAIAllowedTools[T json.Marshaler](d tool.Dialect, functionNames []string, otherTools []T) ([]map[string]any, error) {
	entries := make([]map[string]any, 0, len(functionNames)+len(otherTools))
	addEntry := func(kind, key, name string) {
		entry := map[string]any{"type": kind}
		switch {
		case d == tool.OpenAI:
			entry[kind] = map[string]any{key: name}
		case name != "":
			entry[key] = name
		}
		entries = append(entries, entry)
	}
	for _, name := range functionNames {
		addEntry("function", "name", name)
	}
	for _, other := range otherTools {
		text, err := other.MarshalJSON()
		if err != nil {
			return nil, fmt.Errorf("glue: encoding a tool of the request: %w", err)
		}
		definition, _ := jsontree.Parse(string(text)) // the SDK reports invalid JSON
		switch kind := definition.Get("type").Str(); {
		case d == tool.OpenAI:
			addEntry(kind, "name", definition.Get(kind).Get("name").Str())
		case kind == "mcp":
			addEntry(kind, "server_label", definition.Get("server_label").Str())
		default:
			addEntry(kind, "name", definition.Get("name").Str())
		}
	}
	return entries, nil
}
