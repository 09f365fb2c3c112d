// Package agent contains an agent loop for each provider's official SDK. The loops
// differ only in SDK types; the registry provides the tools and their guards.
package agent

//go:generate go tool toolgen -sdk openai,anthropic,gemini,bedrock

import (
	"context"
	"errors"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

// An Agent is one conversation with a model.
type Agent interface {
	// Answer sends message to the model, runs its tool calls, and returns the text of the
	// first reply that has no calls.
	Answer(ctx context.Context, turn *tool.Turn, tools Selection, message string) (string, error)
}

// A Selection chooses the tools of each request. A *route.Selection is one.
type Selection interface {
	Offer() glue.Offer
	Observe(results []tool.Result)
}

// An Endpoint holds the connection settings for a model.
type Endpoint struct {
	URL    string // empty for the provider's default
	Key    string
	Model  string
	Stream bool
}

// A Provider is a model API that an agent can use.
type Provider struct {
	Dialect     tool.Dialect
	KeyVariable string // the environment variable that holds its key
	Model       string // the default model
	New         func(context.Context, Endpoint) (Agent, error)
}

// Providers lists the supported APIs.
var Providers = []Provider{
	{tool.OpenAI, "OPENAI_API_KEY", "gpt-5.5", newOpenAI},
	{tool.OpenAIResponses, "OPENAI_API_KEY", "gpt-5.5", newOpenAIResponses},
	{tool.Anthropic, "ANTHROPIC_API_KEY", "claude-sonnet-5-5", newAnthropic},
	{tool.Gemini, "GEMINI_API_KEY", "gemini-flash-latest", newGemini},
	{tool.Bedrock, "AWS_BEARER_TOKEN_BEDROCK", "us.anthropic.claude-sonnet-5-5", newBedrock},
}

// ErrTooManySteps means that the model was still calling tools, or sending malformed replies, at the batch limit of the turn.
var ErrTooManySteps = errors.New("the model made too many calls in one turn")

const instructions = "You work at the billing desk of a software company. Be brief.\n\n" + tool.Instructions
