package agent

import (
	"context"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/tool"
)

type geminiAgent struct {
	client   *genai.Client
	model    string
	config   genai.GenerateContentConfig
	contents []*genai.Content
	stream   bool
}

func newGemini(ctx context.Context, e Endpoint) (Agent, error) {
	client, err := genai.NewClient(ctx, &genai.ClientConfig{
		Backend:     genai.BackendGeminiAPI,
		APIKey:      e.Key,
		HTTPOptions: genai.HTTPOptions{BaseURL: e.URL, APIVersion: "v1beta"},
	})
	if err != nil {
		return nil, err
	}
	config := genai.GenerateContentConfig{SystemInstruction: genai.NewContentFromText(instructions, genai.RoleUser)}
	return &geminiAgent{client: client, model: e.Model, config: config, stream: e.Stream}, nil
}

func (a *geminiAgent) Answer(ctx context.Context, turn *tool.Turn, tools Selection, message string) (string, error) {
	a.contents = append(a.contents, genai.NewContentFromText(message, genai.RoleUser))
	for !turn.Done() {
		if err := GeminiTools(ctx, turn, &a.config, tools.Offer()); err != nil {
			return "", err
		}
		reply, err := a.sendRequest(ctx)
		if err != nil {
			return "", err
		}
		results := turn.Run(ctx, GeminiCalls(reply))
		GeminiAppend(&a.contents, reply, results)
		if len(results) == 0 {
			return reply.Text(), GeminiCheckReply(reply)
		}
		tools.Observe(results)
	}
	return "", ErrTooManySteps
}

func (a *geminiAgent) sendRequest(ctx context.Context) (*genai.GenerateContentResponse, error) {
	if !a.stream {
		return a.client.Models.GenerateContent(ctx, a.model, a.contents, &a.config)
	}
	var reply genai.GenerateContentResponse
	for chunk, err := range a.client.Models.GenerateContentStream(ctx, a.model, a.contents, &a.config) {
		if err != nil {
			return nil, err
		}
		GeminiAccumulate(&reply, chunk)
	}
	return &reply, nil
}
