package catalog

import (
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/text/tokens"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// An Effect classifies a tool's side effects.
type Effect = toolspec.Effect

// The effects that a tool may have.
const (
	ReadOnly    = toolspec.ReadOnly
	Mutating    = toolspec.Mutating
	Destructive = toolspec.Destructive
)

// Effect returns Meta.Effect, or else the effect that MCP's hints imply, or "" if the
// tool states none. As in MCP, a tool that is not read-only is destructive unless
// destructiveHint is false.
func (t Tool) Effect() Effect {
	readOnly, destructive := t.Annotations.Get("readOnlyHint"), t.Annotations.Get("destructiveHint")
	switch {
	case t.Meta.Effect != "":
		return t.Meta.Effect
	case readOnly.IsTrue():
		return ReadOnly
	case destructive.IsFalse():
		return Mutating
	case readOnly.IsFalse() || destructive.IsTrue():
		return Destructive
	}
	return ""
}

// Injects reports whether toolgen gives a tool with this Meta a parameter of this name.
func (t Tool) Injects(parameter string) bool {
	return toolspec.Injects(t.Meta.Effect, t.Meta.Idempotent, parameter)
}

// Tokens estimates how many prompt tokens the tools' names, descriptions and
// parameters take. Providers add some framing of their own.
func Tokens(tools ...Tool) int {
	total := 0
	for _, t := range tools {
		total += tokens.Estimate(jsontree.NewObject().
			Set("name", jsontree.NewString(t.Name)).
			Set("description", jsontree.NewString(t.Description)).
			Set("parameters", t.Input).String())
	}
	return total
}
