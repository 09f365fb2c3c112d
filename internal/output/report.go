package output

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
)

// A CheckReport is the output of toolgen check -json, which the contract test reads.
type CheckReport struct {
	StaleFiles []string `json:"stale_files,omitempty"`
	// StaleTools names the tools whose catalog entry would be changed, added or removed.
	StaleTools []string `json:"stale_tools,omitempty"`
	// Errors has the diagnostics of a source that cannot be generated.
	Errors []string `json:"errors,omitempty"`
}

// ListChangedTools returns the sorted names of the tools whose catalog entry c
// changes, adds or removes. It returns nil if c is not a change to a catalog.
func (c Change) ListChangedTools() []string {
	if filepath.Base(c.Path) != CatalogFile {
		return nil
	}
	oldEntries, newEntries := indexEntries(c.Old), indexEntries(c.New)
	changed := map[string]string{}
	maps.Copy(changed, oldEntries)
	maps.Copy(changed, newEntries)
	maps.DeleteFunc(changed, func(name, _ string) bool { return oldEntries[name] == newEntries[name] })
	return slices.Sorted(maps.Keys(changed))
}

// indexEntries returns each catalog entry as compact JSON, by tool name. A
// missing or malformed catalog has no entries.
func indexEntries(catalog []byte) map[string]string {
	var compact bytes.Buffer
	var entries []json.RawMessage
	if json.Compact(&compact, bytes.TrimPrefix(catalog, byteOrderMark)) != nil || json.Unmarshal(compact.Bytes(), &entries) != nil {
		return nil
	}
	byName := map[string]string{}
	for _, entry := range entries {
		var tool struct{ Name string }
		if json.Unmarshal(entry, &tool) == nil {
			byName[tool.Name] = string(entry)
		}
	}
	return byName
}
