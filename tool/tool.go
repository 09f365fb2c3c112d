package tool

import (
	"context"
	"time"

	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/tool/adapter"
)

// An Effect says which side effects a tool has.
type Effect = toolspec.Effect

// The effects, as written in directives.
const (
	ReadOnly    = toolspec.ReadOnly
	Mutating    = toolspec.Mutating
	Destructive = toolspec.Destructive
)

// A Tool is a handler with the metadata that a model and the guards need.
// The generated Tools function returns them. Each call of it makes new Tools, but
// what they point to is shared: replace a field, and do not change what is in it.
type Tool struct {
	Name        string
	Title       string // for people; may be empty
	Description string
	Version     string
	Effect      Effect
	Idempotent  bool          // a mutating tool that is safe to repeat, and takes no key
	Pinned      bool          // routing always offers it
	Builtin     bool          // a read that every non-empty allow-list permits
	Timeout     time.Duration // 0 selects the registry's default
	Deprecation *Deprecation
	Confirm     string   // the question for a person, with {argument} placeholders
	When        []string // requests that the tool answers
	Examples    []string // whole arguments as JSON, injected parameters included
	Fields      []string // the values of the fields parameter; nil without //tool:fields
	Schemas     *Schemas // nil in a hand-written tool that takes no arguments

	Tags        []string // from //tool:tag, for toolsets and scopes
	Meta        string   // a JSON object with further members of the MCP definition; may be empty
	ClosedWorld bool     // MCP's openWorldHint is false

	// Transactional means that all of a write's effects are in the store's transaction.
	Transactional bool

	// ReturnsContent says that the result's type contains [Content].
	ReturnsContent bool

	// Errors returns what the //tool:error directives declare for a
	// handler's error, or nil if none applies. It may itself be nil.
	Errors func(error) *Error

	// Preview returns the text that //tool:preview adds to a confirmation prompt.
	// args is what [Invocation.Args] holds. It may be nil.
	Preview func(ctx context.Context, args any) (string, error)

	Adapter adapter.Adapter
}

// A Deprecation gives a tool's deprecation period, as YYYY-MM-DD, and its replacement.
type Deprecation = toolspec.Deprecation

// A Binding gives a tool its handler.
type Binding struct {
	Tool    *Tool
	Adapter adapter.Adapter
	Preview func(ctx context.Context, args any) (string, error)
}

// Bind returns a copy of each tool, with its adapter. The generated Tools
// function calls it, so that every other field of a tool can be
// static data.
func Bind(bindings []Binding) []Tool {
	tools := make([]Tool, len(bindings))
	for i, b := range bindings {
		tools[i] = *b.Tool
		tools[i].Adapter, tools[i].Preview = b.Adapter, b.Preview
	}
	return tools
}
