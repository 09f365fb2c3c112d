package catalog

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// parsedKeys are the members of a definition that another field of [Tool] holds.
var parsedKeys = slices.Concat([]string{"name", "title", "description", "annotations", "type", "strict", "input_examples"}, inputKeys, outputKeys)

// defaultExecution is MCP's default, which the TypeScript SDK states for every tool.
var defaultExecution = jsontree.MustParse(`{"taskSupport":"forbidden"}`)

// readExtra returns the value of [Tool.Extra] for a definition.
func readExtra(tool *jsontree.Value) *jsontree.Value {
	isMCP := tool.Get("inputSchema") != nil
	extra := jsontree.NewObject()
	for _, m := range tool.Members {
		value := m.Value
		if m.Key == "_meta" {
			value = value.Clone().Set("toolgen", nil)
		}
		switch {
		case slices.Contains(parsedKeys, m.Key), !isMCP && m.Key != "icons" && m.Key != "_meta":
		case value.Is(jsontree.Null), m.Key == "execution" && value.Equal(defaultExecution):
		case value.Kind >= jsontree.Array && len(value.Items)+len(value.Members) == 0:
		default:
			extra.Members = append(extra.Members, jsontree.Member{Key: m.Key, Value: value})
		}
	}
	if extra.Members == nil {
		return nil
	}
	return extra
}

// ClosedWorld reports whether openWorldHint is false. MCP's default is true.
func (t Tool) ClosedWorld() bool { return t.Annotations.Get("openWorldHint").IsFalse() }

// Idempotent reports whether Meta or idempotentHint says that a write is safe to repeat.
func (t Tool) Idempotent() bool {
	return t.Meta.Idempotent || t.Effect() != ReadOnly && t.Annotations.Get("idempotentHint").IsTrue()
}

// ExtraAnnotations returns a new object with the annotations other than MCP's four hints.
func (t Tool) ExtraAnnotations() *Value {
	hints := []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}
	extra := jsontree.NewObject()
	extra.Members = slices.DeleteFunc(slices.Clone(t.Annotations.Pairs()), func(m Member) bool {
		return slices.Contains(hints, m.Key) || m.Value.Is(jsontree.Null)
	})
	return extra
}
