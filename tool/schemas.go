package tool

import "github.com/toolgen/toolgen/internal/toolspec"

// A Dialect is one provider's way of defining tools.
type Dialect = toolspec.Dialect

// The dialects.
const (
	OpenAI           = toolspec.OpenAI           // Chat Completions
	OpenAIResponses  = toolspec.OpenAIResponses  // Responses
	OpenAICompatible = toolspec.OpenAICompatible // Chat Completions on other servers
	Anthropic        = toolspec.Anthropic        // Messages
	Gemini           = toolspec.Gemini           // parametersJsonSchema
	GeminiOpenAPI    = toolspec.GeminiOpenAPI    // the older parameters field, which the Live API needs
	Bedrock          = toolspec.Bedrock          // Converse
	BedrockNova      = toolspec.BedrockNova      // Converse, on Amazon Nova
	MCP              = toolspec.MCP
)

// Schemas holds a tool's JSON Schemas. The registry derives the schema of an
// empty dialect from Canonical and StrictAnthropic on first use.
type Schemas struct {
	Canonical string // of the arguments, in JSON Schema 2020-12
	Output    string // of the success envelope

	OpenAI, OpenAIResponses string
	OpenAICompatible        string
	Anthropic               string
	Gemini, GeminiOpenAPI   string
	Bedrock, BedrockNova    string
	MCP                     string

	// StrictOpenAI says that both OpenAI schemas are for strict mode.
	StrictOpenAI bool
	// StrictAnthropic says the same of the Anthropic and Bedrock schemas.
	StrictAnthropic bool
}

// ForDialect returns the schema of the arguments in a dialect, and whether it is for
// that provider's strict mode.
func (s *Schemas) ForDialect(d Dialect) (schema string, strict bool) {
	switch d {
	case OpenAI:
		return s.OpenAI, s.StrictOpenAI
	case OpenAIResponses:
		return s.OpenAIResponses, s.StrictOpenAI
	case OpenAICompatible:
		return s.OpenAICompatible, false
	case Anthropic:
		return s.Anthropic, s.StrictAnthropic
	case Gemini:
		return s.Gemini, false
	case GeminiOpenAPI:
		return s.GeminiOpenAPI, false
	case Bedrock:
		return s.Bedrock, s.StrictAnthropic
	case BedrockNova:
		return s.BedrockNova, false
	case MCP:
		return s.MCP, false
	}
	return "", false
}
