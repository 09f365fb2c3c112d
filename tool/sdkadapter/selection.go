// Package sdkadapter contains the SDK-independent logic of the glue that `toolgen
// -sdk` generates. It imports no SDK.
//
// Only generated code calls it, and it may change in any release.
package sdkadapter

import (
	"context"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

// A Selection contains the tools of one request.
type Selection struct {
	Definitions []tool.Definition
	// Allowed names the definitions that the model may call, or is nil if it may call all
	// of them. For Anthropic they are a prefix of Definitions.
	Allowed []string
}

// LoadedCount returns the number of definitions that precede Anthropic's deferred ones.
func (s Selection) LoadedCount() int {
	if s.Allowed == nil {
		return len(s.Definitions)
	}
	return len(s.Allowed)
}

// SelectTools returns the tools to send for offer, in dialect d.
func SelectTools(ctx context.Context, turn *tool.Turn, d tool.Dialect, offer glue.Offer) (Selection, error) {
	if offer.Tools != nil && len(offer.Tools) == 0 {
		return Selection{}, nil
	}
	offered, err := turn.Definitions(ctx, d, offer.Tools...)
	if err != nil {
		return Selection{}, err
	}
	if !isWithinToolLimit(d, offered) {
		return Selection{}, fmt.Errorf("glue: %s accepts at most %d tools in a request, not %d; select a subset with Offer.Tools or package route",
			d, dialect.MaxTools(d), len(offered))
	}
	if !offer.Hold || offer.Tools == nil || len(offered) == 0 || d == tool.Bedrock || d == tool.BedrockNova || d == tool.OpenAICompatible {
		return Selection{Definitions: offered}, nil
	}

	allowed := listNames(offered)
	all, err := turn.Definitions(ctx, d)
	if err == nil && d == tool.Anthropic {
		all, err = turn.Definitions(ctx, d, slices.Concat(allowed, listNames(all))...)
	}
	switch {
	case err != nil:
		return Selection{}, err
	case !isWithinToolLimit(d, all):
		return Selection{Definitions: offered}, nil
	case len(all) <= len(allowed):
		return Selection{Definitions: all}, nil
	}
	return Selection{Definitions: all, Allowed: allowed}, nil
}

func isWithinToolLimit(d tool.Dialect, definitions []tool.Definition) bool {
	limit := dialect.MaxTools(d)
	return limit == 0 || len(definitions) <= limit
}

func listNames(definitions []tool.Definition) []string {
	names := make([]string, len(definitions))
	for i, definition := range definitions {
		names[i] = definition.Name
	}
	return names
}

// SelectClaudeTools is [SelectTools] with the strict budget of model.
func SelectClaudeTools(ctx context.Context, turn *tool.Turn, d tool.Dialect, model string, offer glue.Offer) (Selection, error) {
	selection, err := SelectTools(ctx, turn, d, offer)
	if err != nil || !dialect.HasLargeStrictBudget(model) {
		return selection, err
	}
	// Turn.Definitions applies the budget of earlier models, so each pass requests the
	// tools that the previous passes did not admit.
	for previousCount := -1; ; {
		strictCount, pendingIndexes := 0, map[string]int{}
		var pendingNames []string
		for i, definition := range selection.Definitions {
			if definition.Strict {
				strictCount++
			} else if definition.Tool.Schemas.StrictAnthropic {
				pendingNames, pendingIndexes[definition.Name] = append(pendingNames, definition.Name), i
			}
		}
		if strictCount == previousCount || len(pendingNames) == 0 {
			return selection, nil
		}
		previousCount = strictCount
		definitions, err := turn.Definitions(ctx, d, pendingNames...)
		if err != nil {
			return Selection{}, err
		}
		for _, definition := range definitions {
			if definition.Strict && strictCount < dialect.MaxStrictToolsAfterClaude55 {
				selection.Definitions[pendingIndexes[definition.Name]] = definition
				strictCount++
			}
		}
	}
}
