package generator

import (
	"github.com/toolgen/toolgen/internal/diag"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/output"
	"github.com/toolgen/toolgen/internal/toolspec"
)

type (
	// A Change is a file to write or remove. It has the fields Path, Old and New;
	// Old is nil for a missing file, and New is nil for a file to remove.
	Change = output.Change
	// A Diagnostic is an error or warning at a source position. It has the
	// fields Pos, Message and Warning.
	Diagnostic = diag.Diagnostic
	// A DiagnosticList is a slice of [Diagnostic] that implements error.
	DiagnosticList = diag.List
	// A Dialect is the name of a provider's schema format, such as "openai".
	Dialect = toolspec.Dialect
	// A JSONValue is a parsed JSON value. Its String method returns the JSON text.
	JSONValue = jsontree.Value
)

// Apply writes and removes the files of [Result.Plan]. Each file is replaced atomically.
func Apply(changes []Change) error { return output.Apply(changes) }
