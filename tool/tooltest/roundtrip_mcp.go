package tooltest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/schema/validate"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/tool"
)

// An MCPSession is a real client that is connected to a real server.
type MCPSession struct {
	// Tools are the server's, and Call returns the result of tools/call, both in
	// the SDK's own types, which must encode as they do on the wire.
	Tools []any
	Call  func(ctx context.Context, name string, args json.RawMessage) (any, error)
}

// An MCPConnector serves a registry and connects to it, until the test ends. The
// function names each request's caller. `toolgen -sdk mcp` generates one, in a test file.
type MCPConnector func(t *testing.T, registry *tool.Registry, caller func() tool.Caller) (MCPSession, error)

// RoundTripMCP is [RoundTrip] for MCP. It checks that the client sees every
// definition as it was made, that arguments arrive intact, that the zero result
// fits the output schema, and that a failure is text with isError.
func RoundTripMCP(t *testing.T, tools []tool.Tool, connect MCPConnector) {
	t.Helper()
	r := newHarness(t, append(slices.Clip(tools), probeTool))
	definitions, err := r.registry.Definitions(tool.MCP)
	if err != nil {
		t.Fatal(err)
	}
	session, err := connect(t, r.registry, func() tool.Caller { return r.newTurn().Caller() })
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string]*jsontree.Value{}
	for _, entry := range session.Tools {
		wire := encodeWireValue(entry)
		listed[wire.Get("name").Str()] = wire
	}
	for i, s := range r.tools {
		sendable, _ := dialect.FilterForSDK(jsontree.MustParse(definitions[i].JSON))
		if got, expected := listed[s.tool.Name].String(), sendable.String(); !sameSchema(tool.MCP, got, expected) {
			t.Errorf("%s: the client sees %s for %s; %s", s.tool.Name, got, expected, sdkFixHint)
		}
		for _, sample := range s.selectSamples() {
			if err := session.checkCall(s, sample); err != nil {
				t.Errorf("%s: of the arguments %s, %v; %s", s.tool.Name, sample, err, sdkFixHint)
			}
		}
	}

	answer, err := session.Call(r.ctx, probeTool.Name, json.RawMessage(`{"text":1}`))
	result := encodeWireValue(answer)
	envelope, _ := jsontree.Parse(result.At("/content/0/text").Str())
	if !result.Get("isError").IsTrue() || result.Get("structuredContent") != nil || envelope.Get("code").Str() != string(tool.ValidationFailed) {
		t.Errorf("bad arguments are answered with %s, %v; %s", result, err, sdkFixHint)
	}
	if err := checkMCPContent(t, connect); err != nil {
		t.Errorf("a result with content: %v", err)
	}
}

func (m MCPSession) checkCall(s *toolUnderTest, sample *jsontree.Value) error {
	answer, err := m.Call(s.harness.ctx, s.tool.Name, s.convertArguments(toolspec.MCP, sample).Append(nil))
	if err != nil {
		return err
	}
	result := encodeWireValue(answer)
	if err := s.verifyReceived(sample); err != nil {
		return fmt.Errorf("%w; the client is told %s", err, result)
	}
	// The user's own MarshalJSON may reject the stub's zero result.
	if s.output == nil || result.Get("isError").IsTrue() {
		return nil
	}
	// The text content preserves the precision of numbers.
	envelope := result.At("/content/0/text").Str()
	if !sameSchema(tool.MCP, result.Get("structuredContent").String(), envelope) {
		return fmt.Errorf("the text and the structured content differ in %s", result)
	}
	if problems := validate.Check(s.output, jsontree.MustParse(envelope)); len(problems) > 0 {
		return fmt.Errorf("the result %s breaks the output schema: %v", envelope, problems)
	}
	return nil
}

// encodeWireValue returns an SDK's value as JSON, or nil if it does not encode.
func encodeWireValue(value any) *jsontree.Value {
	text, _ := json.Marshal(value)
	wire, _ := jsontree.Parse(string(text))
	return wire
}
