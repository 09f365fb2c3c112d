package agent

import (
	"context"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/toolgen/toolgen/tool"
)

type anthropicAgent struct {
	client anthropic.Client
	params anthropic.MessageNewParams
	stream bool
}

func newAnthropic(_ context.Context, e Endpoint) (Agent, error) {
	options := []option.RequestOption{option.WithAPIKey(e.Key)}
	if e.URL != "" {
		options = append(options, option.WithoutEnvironmentDefaults(), option.WithBaseURL(e.URL))
	}
	params := anthropic.MessageNewParams{
		Model:        e.Model,
		MaxTokens:    4096,
		System:       []anthropic.TextBlockParam{{Text: instructions}},
		CacheControl: anthropic.NewCacheControlEphemeralParam(), // caches the history too
	}
	return &anthropicAgent{anthropic.NewClient(options...), params, e.Stream}, nil
}

func (a *anthropicAgent) Answer(ctx context.Context, turn *tool.Turn, tools Selection, message string) (string, error) {
	a.params.Messages = append(a.params.Messages, anthropic.NewUserMessage(anthropic.NewTextBlock(message)))
	for !turn.Done() {
		if err := AnthropicTools(ctx, turn, &a.params, tools.Offer()); err != nil {
			return "", err
		}
		reply, err := a.sendRequest(ctx)
		if err != nil {
			return "", err
		}
		results := turn.Run(ctx, AnthropicCalls(reply))
		AnthropicAppend(&a.params, reply, results)
		if len(results) == 0 {
			return extractAnthropicText(reply), AnthropicCheckReply(reply)
		}
		tools.Observe(results)
	}
	return "", ErrTooManySteps
}

func (a *anthropicAgent) sendRequest(ctx context.Context) (*anthropic.Message, error) {
	if !a.stream {
		return a.client.Messages.New(ctx, a.params)
	}
	stream := a.client.Messages.NewStreaming(ctx, a.params)
	defer stream.Close()
	var reply anthropic.Message
	for stream.Next() {
		if err := AnthropicAccumulate(&reply, stream.Current()); err != nil {
			return nil, err
		}
	}
	return &reply, stream.Err()
}

func extractAnthropicText(reply *anthropic.Message) string {
	var text strings.Builder
	for _, block := range reply.Content {
		text.WriteString(block.Text)
	}
	return text.String()
}
