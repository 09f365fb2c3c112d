package dialect

import "testing"

func TestModelCapabilities(t *testing.T) {
	type capabilities struct{ largeBudget, checksPrefix, toolSearch bool }
	for model, expected := range map[string]capabilities{
		"claude-3-7-sonnet-20250219":          {},
		"claude-sonnet-4-20250514":            {},
		"claude-sonnet-5-20270101":            {},
		"claude-fable-5-1":                    {checksPrefix: true},
		"us.anthropic.claude-sonnet-5-5-v1:0": {checksPrefix: true},
		"claude-opus-5-6@20270101":            {largeBudget: true, checksPrefix: true},
		"claude-opus-6":                       {largeBudget: true, checksPrefix: true},
		"gpt-5-2025-08-07":                    {checksPrefix: true},
		"gpt-35-turbo":                        {checksPrefix: true},
		"gpt-5.4-nano":                        {checksPrefix: true},
		"gpt-5.4":                             {checksPrefix: true, toolSearch: true},
		"gpt-6-astra":                         {checksPrefix: true, toolSearch: true},
	} {
		if got := (capabilities{HasLargeStrictBudget(model), ChecksThinkingPrefix(model), SupportsToolSearch(model)}); got != expected {
			t.Errorf("%s: got %+v, expected %+v", model, got, expected)
		}
	}
}
