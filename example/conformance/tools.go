// Package conformance has the tools that the official MCP conformance suite
// calls, under the names that it expects.
package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/tool"
)

//go:generate go tool toolgen -sdk mcp -dialects none

// The suite checks only that media is present, so these are just the formats' signatures.
var (
	image = tool.Media{MIMEType: "image/png", Data: []byte("\x89PNG\r\n\x1a\n")}
	audio = tool.Media{MIMEType: "audio/wav", Data: []byte("RIFF\x04\x00\x00\x00WAVE")}

	resource = tool.Media{MIMEType: "text/plain", Data: []byte("An embedded resource."), URI: "test://embedded-resource"}
)

// ErrNoClient is returned outside MCP, where there is no client to ask.
//
//tool:error upstream_failed This tool needs an MCP client. Tell the user.
var ErrNoClient = errors.New("the call did not come from an MCP client")

// GetText returns text.
//
//tool:readonly
//tool:name test_simple_text
func GetText() string { return "A simple text." }

// GetImage returns an image.
//
//tool:readonly
//tool:name test_image_content
func GetImage() tool.Content { return tool.Content{image} }

// GetAudio returns an audio clip.
//
//tool:readonly
//tool:name test_audio_content
func GetAudio() tool.Content { return tool.Content{audio} }

// GetResource returns an embedded resource.
//
//tool:readonly
//tool:name test_embedded_resource
func GetResource() tool.Content { return tool.Content{resource} }

// GetMixedContent returns text, an image and a resource.
//
//tool:readonly
//tool:name test_multiple_content_types
func GetMixedContent() tool.Content { return tool.Content{tool.Text("Three parts:"), image, resource} }

// GetError always fails.
//
//tool:readonly
//tool:name test_error_handling
func GetError() error { return &tool.Error{Code: tool.NotFound, Hint: "This tool always fails."} }

// CountSteps reports its progress.
//
//tool:readonly
//tool:name test_tool_with_progress
func CountSteps(ctx context.Context) string {
	for _, done := range []float64{0, 50, 100} {
		tool.ReportProgress(ctx, tool.Progress{Done: done, Total: 100})
	}
	return "done"
}

// SendLogs sends three log messages to the client.
//
//tool:readonly
//tool:name test_tool_with_logging
//nolint:staticcheck // revisions before 2026-07-28 have logging
func SendLogs(ctx context.Context, request *mcp.CallToolRequest) error {
	if request == nil {
		return ErrNoClient
	}
	for _, message := range []string{"started", "working", "finished"} {
		if err := request.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "info", Data: message}); err != nil {
			return err
		}
	}
	return nil
}

// AskModel has the client's model answer a prompt.
//
//tool:readonly
//tool:name test_sampling
//tool:param prompt description=What to ask the model,example=What is the capital of France?
//nolint:staticcheck // revisions before 2026-07-28 have sampling
func AskModel(ctx context.Context, request *mcp.CallToolRequest, prompt string) (string, error) {
	if request == nil {
		return "", ErrNoClient
	}
	reply, err := request.Session.CreateMessage(ctx, &mcp.CreateMessageParams{
		Messages: []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: prompt}}}, MaxTokens: 100,
	})
	if err != nil {
		return "", err
	}
	text, ok := reply.Content.(*mcp.TextContent)
	if !ok {
		return "", fmt.Errorf("the model replied with a %T", reply.Content)
	}
	return text.Text, nil
}

// AskUser has the client ask its user for a name, and returns what they chose to do.
//
//tool:readonly
//tool:name test_elicitation
//tool:param message description=What to tell the user,example=Who are you?
func AskUser(ctx context.Context, request *mcp.CallToolRequest, message string) (string, error) {
	if request == nil {
		return "", ErrNoClient
	}
	form := json.RawMessage(`{"type":"object","properties":{"username":{"type":"string"},"email":{"type":"string"}}}`)
	response, err := request.Session.Elicit(ctx, &mcp.ElicitParams{Message: message, RequestedSchema: form})
	if err != nil {
		return "", err
	}
	return response.Action, nil
}
