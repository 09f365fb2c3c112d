// Package glue holds the values that a service passes to the SDK glue that
// `toolgen -sdk` generates. It imports no SDK.
package glue

// An Offer specifies which tools a request contains, and how they are sent. The
// zero value sends every tool that the caller may use, marked for the prompt cache.
type Offer struct {
	// Tools names the tools to offer, in order. Nil selects all tools, and an
	// empty slice none. The allow-list applies in both cases.
	Tools []string

	// Hold also sends the caller's other tools, disabled by a provider feature,
	// so that changing Tools does not invalidate the cached prefix. The features
	// are OpenAI's allowed_tools, Gemini's allowed function names and Anthropic's
	// deferred loading. Hold has no effect on Bedrock, which has no such feature,
	// or if the catalog exceeds the provider's limit on tools in a request.
	Hold bool

	// Preloaded, if positive, is the number of leading Tools that OpenAI Responses
	// gets as definitions. The model loads the others by tool search, which keeps
	// the cached prefix. It is ignored with Hold, without search_tools in Tools, and
	// by other APIs and models that have no tool search.
	Preloaded int

	// PrefixDigest, if not nil, points to a string that the host stores with the
	// conversation. The glue records each Claude request in it, and so can keep the
	// thinking blocks of a stored history when the tools are unchanged.
	PrefixDigest *string

	// Sequential requests at most one call in a response. Gemini has no such
	// setting, and Bedrock has one only for Claude.
	Sequential bool

	// Compatible selects the dialect openai-compatible for Chat Completions: no
	// strict mode and no allowed_tools, so Hold has no effect.
	Compatible bool

	// NoCache omits Anthropic's cache_control and Bedrock's cache point, for a
	// host that sets all four cache breakpoints itself.
	NoCache bool

	// BedrockModel is the model ID, such as "anthropic.claude-sonnet-5", for a
	// Bedrock ARN that does not contain one.
	BedrockModel string
}
