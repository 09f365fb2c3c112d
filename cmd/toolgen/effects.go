package main

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/lint"
	"github.com/toolgen/toolgen/internal/effects"
)

// lintEffects prints each path from a read-only handler to a write, and returns their number.
func lintEffects(c *invocation, tools []catalog.Tool) (int, error) {
	handlers := slices.DeleteFunc(slices.Clone(tools), func(t catalog.Tool) bool { return filepath.Ext(t.Origins[""].Pos.Filename) != ".go" })
	debug.SetGCPercent(200) // the syntax and types of every dependency stay live
	mismatches, unchecked, err := effects.Check("", c.flags.Lookup("tags").Value.String(), handlers)
	if unchecked != nil {
		fmt.Fprintf(c.stderr, "note: %s did not check %s; run lint in their module, with their -tags\n", effects.Rule, strings.Join(unchecked, ", "))
	}
	for _, m := range mismatches {
		m.Pos.Filename = shortenPath(m.Pos.Filename)
		fmt.Fprintln(c.stdout, lint.Finding{Pos: m.Pos, Rule: effects.Rule, Tool: m.Tool, Message: fmt.Sprintf(
			"is read-only, but reaches %s; mark it //tool:mutating, or put //tool:nolint %s on a function whose write is only an audit record", m.Write, effects.Rule)})
		for _, step := range m.Chain {
			step.Pos.Filename = shortenPath(step.Pos.Filename)
			fmt.Fprintf(c.stdout, "\t%s: %s calls %s\n", step.Pos, step.Caller, step.Callee)
		}
	}
	return len(mismatches), err
}
