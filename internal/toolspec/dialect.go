package toolspec

import (
	"fmt"
	"slices"
	"strings"
)

// A Dialect is one provider's format for tool definitions.
type Dialect string

// The dialects.
const (
	OpenAI           Dialect = "openai"
	OpenAIResponses  Dialect = "openai-responses"
	OpenAICompatible Dialect = "openai-compatible"
	Anthropic        Dialect = "anthropic"
	Gemini           Dialect = "gemini"
	GeminiOpenAPI    Dialect = "gemini-openapi"
	Bedrock          Dialect = "bedrock"
	BedrockNova      Dialect = "bedrock-nova"
	MCP              Dialect = "mcp"
)

// Dialects lists every dialect.
var Dialects = []Dialect{OpenAI, OpenAIResponses, OpenAICompatible, Anthropic, Gemini, GeminiOpenAPI, Bedrock, BedrockNova, MCP}

// ParseDialect returns the dialect with the given name.
func ParseDialect(name string) (Dialect, error) {
	if slices.Contains(Dialects, Dialect(name)) {
		return Dialect(name), nil
	}
	return "", fmt.Errorf("unknown dialect %q; use one of %s", name, strings.Join(DialectNames(), ", "))
}

// DialectNames returns [Dialects] as strings.
func DialectNames() []string {
	names := make([]string, len(Dialects))
	for i, d := range Dialects {
		names[i] = string(d)
	}
	return names
}
