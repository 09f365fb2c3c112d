package route

import (
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/tool"
)

// A Strategy determines how tools are offered. Changing the tools sent invalidates the
// provider's cache of the rest of the prompt, so the fewest tokens are not always the lowest
// cost.
type Strategy uint8

const (
	// Cheapest is the strategy that costs least at the provider, on a large
	// catalog and over a long conversation.
	Cheapest Strategy = iota
	// Grow sends only the selected tools. A later message adds to them only
	// when its best match is missing.
	Grow
	// Hold sends every tool and has the provider hold back those not selected:
	// by deferred loading at Anthropic, allowed_tools at OpenAI and allowed
	// function names at Gemini. Elsewhere, and for more tools than a request may
	// hold, it is Grow.
	Hold
	// Widen is Grow until a change takes the set past a fifth of the catalog, and
	// Whole from then on, so that the cache is not lost again. From 128 tools it
	// is Grow.
	Widen
	// Fresh picks anew for each message, and keeps of the earlier tools only
	// those that were called or searched for. It is the one strategy that takes
	// tools away, and suits a model with no cache.
	Fresh
	// Whole offers every tool that is not deprecated.
	Whole
	// Defer sends the tools of the first message, and the model loads others into
	// the history by searching, so the cached prefix never changes. On Anthropic it
	// is Hold. On OpenAI Responses it uses tool search if the model has it.
	// Otherwise it is Grow.
	Defer
)

// widenTokens is the catalog size at which reading it from Bedrock's cache costs as much as
// the cache writes of Grow.
const widenTokens = 36_000

// widenShare makes Widen offer every tool once it offers more than 1/widenShare of them.
const widenShare = 5

// resolveStrategy returns the strategy to follow, which is never Cheapest.
func (v *view) resolveStrategy(d tool.Dialect) Strategy {
	chosen := v.router.strategy
	if chosen == Cheapest {
		chosen = v.getCheapestStrategy(d)
	}
	if chosen == Defer && d == tool.Anthropic {
		chosen = Hold
	}
	maxTools := dialect.MaxTools(d)
	tooMany := maxTools > 0 && v.allowedCount+1 > maxTools
	cannotHold := d == tool.Bedrock || d == tool.BedrockNova || d == tool.MCP || d == tool.OpenAICompatible
	switch {
	case v.activeCount <= v.router.smallCatalogSize:
		return Whole
	case chosen == Hold && (tooMany || cannotHold), chosen == Widen && v.allowedCount >= maxOffered, chosen == Defer && d != tool.OpenAIResponses:
		return Grow
	}
	return chosen
}

// getCheapestStrategy encodes the results of BenchmarkConversation in bench/routing.
func (v *view) getCheapestStrategy(d tool.Dialect) Strategy {
	switch {
	case d == tool.Anthropic:
		return Hold
	case d == tool.OpenAIResponses:
		return Defer
	case d == tool.Bedrock && v.tokens <= widenTokens:
		return Widen
	}
	return Grow
}
