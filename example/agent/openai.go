package agent

import (
	"context"
	"errors"

	"github.com/openai/openai-go/v4"
	"github.com/openai/openai-go/v4/option"
	"github.com/openai/openai-go/v4/responses"

	"github.com/toolgen/toolgen/tool"
)

func newClientForOpenAI(e Endpoint) openai.Client {
	options := []option.RequestOption{option.WithAPIKey(e.Key)}
	if e.URL != "" {
		options = append(options, option.WithBaseURL(e.URL), option.WithUnsafeAllowHTTP()) // only for the loopback server
	}
	return openai.NewClient(options...)
}

type chatAgent struct {
	client openai.Client
	params openai.ChatCompletionNewParams
	stream bool
}

func newOpenAI(_ context.Context, e Endpoint) (Agent, error) {
	system := []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(instructions)}
	return &chatAgent{newClientForOpenAI(e), openai.ChatCompletionNewParams{Model: e.Model, Messages: system}, e.Stream}, nil
}

func (a *chatAgent) Answer(ctx context.Context, turn *tool.Turn, tools Selection, message string) (string, error) {
	a.params.Messages = append(a.params.Messages, openai.UserMessage(message))
	for !turn.Done() {
		if err := OpenAITools(ctx, turn, &a.params, tools.Offer()); err != nil {
			return "", err
		}
		reply, err := a.sendRequest(ctx)
		if err != nil {
			return "", err
		}
		results := turn.Run(ctx, OpenAICalls(reply))
		OpenAIAppend(&a.params, reply, results)
		if len(results) == 0 {
			return extractChatText(reply)
		}
		tools.Observe(results)
	}
	return "", ErrTooManySteps
}

func (a *chatAgent) sendRequest(ctx context.Context) (*openai.ChatCompletion, error) {
	if !a.stream {
		return a.client.Chat.Completions.New(ctx, a.params)
	}
	stream := a.client.Chat.Completions.NewStreaming(ctx, a.params)
	defer stream.Close()
	var reply openai.ChatCompletion
	for stream.Next() {
		OpenAIAccumulate(&reply, stream.Current())
	}
	return &reply, stream.Err()
}

func extractChatText(reply *openai.ChatCompletion) (string, error) {
	if err := OpenAICheckReply(reply); err != nil {
		return "", err
	}
	return reply.Choices[0].Message.Content, nil
}

type responsesAgent struct {
	client openai.Client
	params responses.ResponseNewParams
	stream bool
}

func newOpenAIResponses(_ context.Context, e Endpoint) (Agent, error) {
	return &responsesAgent{newClientForOpenAI(e), responses.ResponseNewParams{Model: e.Model, Instructions: openai.String(instructions)}, e.Stream}, nil
}

func (a *responsesAgent) Answer(ctx context.Context, turn *tool.Turn, tools Selection, message string) (string, error) {
	input := &a.params.Input.OfInputItemList
	*input = append(*input, responses.ResponseInputItemParamOfMessage(message, responses.EasyInputMessageRoleUser))
	for !turn.Done() {
		if err := OpenAIResponsesTools(ctx, turn, &a.params, tools.Offer()); err != nil {
			return "", err
		}
		reply, err := a.sendRequest(ctx)
		if err != nil {
			return "", err
		}
		results := turn.Run(ctx, OpenAIResponsesCalls(reply))
		OpenAIResponsesAppend(&a.params, reply, results)
		if len(results) == 0 {
			return reply.OutputText(), OpenAIResponsesCheckReply(reply)
		}
		tools.Observe(results)
	}
	return "", ErrTooManySteps
}

func (a *responsesAgent) sendRequest(ctx context.Context) (*responses.Response, error) {
	if !a.stream {
		return a.client.Responses.New(ctx, a.params)
	}
	stream := a.client.Responses.NewStreaming(ctx, a.params)
	defer stream.Close()
	for stream.Next() {
		if event := stream.Current(); event.Type == "response.completed" || event.Type == "response.incomplete" || event.Type == "response.failed" {
			return &event.Response, nil
		}
	}
	return nil, errors.Join(errors.New("the stream ended without a response"), stream.Err())
}
