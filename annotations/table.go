// Package annotations is the grammar of //tool: directives and of struct tags.
// It parses text only, and has no type information.
package annotations

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/toolgen/toolgen/internal/toolspec"
)

// A Target is a kind of declaration that a directive can apply to.
type Target uint8

// The targets.
const (
	OnHandler Target = 1 << iota
	OnType
	OnValue // a variable or a constant
	OnField
)

// The names of the directives.
const (
	ReadOnly    = string(toolspec.ReadOnly)
	Mutating    = string(toolspec.Mutating)
	Destructive = string(toolspec.Destructive)
	Name        = "name"
	Title       = "title"
	Idempotent  = "idempotent"
	Version     = "version"
	Deprecated  = "deprecated"
	Timeout     = "timeout"
	Example     = "example"
	When        = "when"
	Pinned      = "pinned"
	Strict      = "strict"
	Confirm     = "confirm"
	Omit        = "omit"
	Fields      = "fields"
	Param       = "param"
	Bind        = "bind"
	Preview     = "preview"
	Error       = "error"
	Enum        = "enum"
	Open        = "open"
	Union       = "union"
	Variant     = "variant"
	Schema      = "schema"
	Type        = "type"
	Nolint      = "nolint"

	Transactional = "transactional"
	ClosedWorld   = "closedworld"
	Meta          = "meta"
	TagDirective  = "tag"
)

// A spec defines one directive.
type spec struct {
	name        string
	argument    string // as help shows it; "" if there is none, bracketed if optional
	check       func(argument string) error
	targets     Target
	targetText  string // the targets, for messages
	repeatable  bool
	description string
}

const handler = "a handler"

var specs = []spec{
	{name: ReadOnly, targets: OnHandler, targetText: handler, description: "makes it a tool with no side effects"},
	{name: Mutating, targets: OnHandler, targetText: handler, description: "makes it a tool that writes; calls carry an idempotency key"},
	{name: Destructive, targets: OnHandler, targetText: handler, description: "makes it a tool whose calls a person must confirm"},
	{name: Name, argument: "NAME", check: checkWord, targets: OnHandler, targetText: handler, description: "the tool's name; default: the Go name in snake case"},
	{name: Title, argument: "TEXT", targets: OnHandler, targetText: handler, description: "a display name, shown by MCP clients"},
	{name: Idempotent, targets: OnHandler, targetText: "a mutating handler", description: "safe to repeat: takes no key and may run in parallel"},
	{name: Transactional, targets: OnHandler, targetText: "a mutating or destructive handler", description: "all its effects are in the SQL store's transaction, so it commits exactly once"},
	{name: Version, argument: "1.2.0", check: checkVersion, targets: OnHandler, targetText: handler, description: "the tool's version; default: 1.0.0"},
	{name: Deprecated, argument: "since=DATE until=DATE use=NAME", check: checkDeprecation, targets: OnHandler, targetText: handler, description: "deprecates the tool and names its replacement"},
	{name: Timeout, argument: "5s", check: checkTimeout, targets: OnHandler, targetText: handler, description: "the timeout of a call; default: the registry's"},
	{name: Example, argument: `{"email":"a@b.co"}`, check: checkObject, targets: OnHandler, targetText: handler, repeatable: true, description: "complete arguments, validated when generating"},
	{name: When, argument: "TEXT", targets: OnHandler, targetText: handler, repeatable: true, description: "a request that the tool answers, for routing"},
	{name: Pinned, targets: OnHandler, targetText: handler, description: "routing always offers the tool"},
	{name: Strict, targets: OnHandler, targetText: handler, description: "asks Anthropic and Bedrock for constrained decoding"},
	{name: ClosedWorld, targets: OnHandler, targetText: handler, description: "it reaches only your own data: MCP's openWorldHint is false"},
	{name: Meta, argument: `{"_meta":{"key":1}}`, check: checkMeta, targets: OnHandler, targetText: handler, description: "adds members, such as icons and _meta, to its MCP definition"},
	{name: TagDirective, argument: "NAME", check: checkTagName, targets: OnHandler, targetText: handler, repeatable: true, description: "adds to Tool.Tags, for toolsets and scopes"},
	{name: Confirm, argument: "Cancel {id}?", targets: OnHandler, targetText: "a handler that writes", description: "the confirmation prompt"},
	{name: Omit, argument: "FIELD...", targets: OnHandler, targetText: handler, repeatable: true, description: "removes those JSON fields from its result, at any depth"},
	{name: Fields, argument: "[FIELD]", check: checkKey, targets: OnHandler, targetText: handler, description: "adds a parameter that selects the fields of the result, or of the rows in FIELD"},
	{name: Param, argument: "NAME TEXT", check: checkParam, targets: OnHandler, targetText: handler, repeatable: true, description: "describes and constrains a parameter or a top-level field, as a jsonschema tag does"},
	{name: Bind, argument: "NAME tenant|user|conversation", check: checkBind, targets: OnHandler, targetText: handler, repeatable: true, description: "fills a parameter or a top-level field from the caller, and hides it from the model"},
	{name: Preview, argument: "NAME", check: checkWord, targets: OnHandler, targetText: "a handler that writes", description: "a function or method whose text joins the confirmation prompt"},
	{name: Error, argument: "CODE HINT", check: checkError, targets: OnValue | OnType, targetText: "an error variable or type", description: "the code and hint that the model gets for it"},
	{name: Enum, argument: "[names]", check: checkEnumForm, targets: OnType, targetText: "a string or integer type", description: "only its constants are allowed; with names, an integer is sent as its constant's name"},
	{name: Open, targets: OnType, targetText: "a string type", description: "values besides its constants are allowed"},
	{name: Union, argument: "[FIELD]", check: checkKey, targets: OnType, targetText: "an interface", description: "its package's implementing types, distinguished by FIELD or by shape"},
	{name: Variant, argument: "VALUE", check: checkWord, targets: OnType, targetText: "a union's member", description: "its value of FIELD; default: the type name in snake case"},
	{name: Schema, argument: `{"type":"string"}`, check: checkSchema, targets: OnType, targetText: "a type with UnmarshalJSON", description: "the schema of its input; default: any JSON"},
	{name: Type, argument: `PKG.Type {"type":"string"}`, check: checkTypeSchema, targets: OnHandler | OnType | OnValue | OnField, targetText: "any line of the package", repeatable: true, description: "the schema of another package's type with UnmarshalJSON"},
	{name: Nolint, argument: "RULE", targets: OnHandler | OnType | OnValue | OnField, targetText: "any declaration", repeatable: true, description: "suppresses a lint rule or check on it"},
}

func (s spec) formatUsage() string {
	if s.argument == "" {
		return prefix + s.name
	}
	return prefix + s.name + " " + s.argument
}

// WriteHelp lists the directives and the keys of the jsonschema tag.
func WriteHelp(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Directives:")
	for _, s := range specs {
		repeat := ""
		if s.repeatable {
			repeat = " (repeatable)"
		}
		fmt.Fprintf(table, "  %s\ton %s: %s%s\n", s.formatUsage(), s.targetText, s.description, repeat)
	}
	fmt.Fprintln(table, "\nKeys of the jsonschema tag:")
	for _, k := range keys {
		fmt.Fprintf(table, "  %s\t%s\n", k.name, k.description)
	}
	return table.Flush()
}
