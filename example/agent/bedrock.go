package agent

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"github.com/toolgen/toolgen/tool"
)

type bedrockAgent struct {
	client *bedrockruntime.Client
	input  bedrockruntime.ConverseInput
	stream bool
}

func newBedrock(_ context.Context, e Endpoint) (Agent, error) {
	// The SDK reads the key from AWS_BEARER_TOKEN_BEDROCK.
	client := bedrockruntime.New(bedrockruntime.Options{Region: cmp.Or(os.Getenv("AWS_REGION"), "us-east-1")}, func(o *bedrockruntime.Options) {
		if e.URL != "" {
			o.BaseEndpoint, o.BearerAuthTokenProvider, o.AuthSchemePreference = &e.URL, nil, nil
			o.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
				return aws.Credentials{AccessKeyID: e.Key, SecretAccessKey: e.Key}, nil
			})
		}
	})
	system := []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: instructions}}
	return &bedrockAgent{client, bedrockruntime.ConverseInput{ModelId: &e.Model, System: system}, e.Stream}, nil
}

func (a *bedrockAgent) Answer(ctx context.Context, turn *tool.Turn, tools Selection, message string) (string, error) {
	content := []types.ContentBlock{&types.ContentBlockMemberText{Value: message}}
	a.input.Messages = append(a.input.Messages, types.Message{Role: types.ConversationRoleUser, Content: content})
	for !turn.Done() {
		if err := BedrockTools(ctx, turn, &a.input, tools.Offer()); err != nil {
			return "", err
		}
		reply, err := a.sendRequest(ctx)
		if err != nil {
			return "", err
		}
		results := turn.Run(ctx, BedrockCalls(reply))
		BedrockAppend(&a.input, reply, results)
		if len(results) == 0 {
			return extractBedrockText(reply), BedrockCheckReply(reply)
		}
		tools.Observe(results)
	}
	return "", ErrTooManySteps
}

func (a *bedrockAgent) sendRequest(ctx context.Context) (*bedrockruntime.ConverseOutput, error) {
	in := &a.input
	if !a.stream {
		return a.client.Converse(ctx, in)
	}
	// An agent that always streams can give its ConverseStreamInput to the glue.
	out, err := a.client.ConverseStream(ctx, &bedrockruntime.ConverseStreamInput{
		ModelId: in.ModelId, System: in.System, Messages: in.Messages,
		ToolConfig: in.ToolConfig, AdditionalModelRequestFields: in.AdditionalModelRequestFields,
	})
	if err != nil {
		return nil, err
	}
	stream := out.GetStream()
	defer stream.Close()
	var reply BedrockAccumulator
	for event := range stream.Events() {
		reply.Add(event)
	}
	return reply.Reply(), stream.Err()
}

func extractBedrockText(reply *bedrockruntime.ConverseOutput) string {
	var text strings.Builder
	if message, ok := reply.Output.(*types.ConverseOutputMemberMessage); ok {
		for _, block := range message.Value.Content {
			if block, ok := block.(*types.ContentBlockMemberText); ok {
				text.WriteString(block.Value)
			}
		}
	}
	return text.String()
}
