package schema

import (
	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// Derived holds the input schemas that are derived from a tool's canonical one.
type Derived struct {
	Schemas map[toolspec.Dialect]*jsontree.Value
	// The strict flags are set for omitted dialects too: the registry needs
	// them to derive the same schemas at run time.
	StrictOpenAI, StrictAnthropic bool
}

// DeriveDialects converts the input schema of each tool to the given dialects.
func DeriveDialects(tools []catalog.Tool, dialects []toolspec.Dialect) []Derived {
	derived := make([]Derived, len(tools))
	for i, t := range tools {
		source := Source(t)
		strict := map[toolspec.Dialect]bool{}
		schemas := map[toolspec.Dialect]*jsontree.Value{}
		for _, d := range dialects {
			form := dialect.Convert(d, source)
			schemas[d], strict[d] = form.Schema, form.Strict
		}
		isStrict := func(d toolspec.Dialect) bool {
			if value, converted := strict[d]; converted {
				return value
			}
			return dialect.Convert(d, source).Strict
		}
		derived[i] = Derived{schemas, isStrict(toolspec.OpenAI), isStrict(toolspec.Anthropic)}
	}
	return derived
}
