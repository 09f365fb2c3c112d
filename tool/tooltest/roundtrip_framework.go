package tooltest

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

// A Framework is an agent framework's loop over a scripted model. `toolgen -sdk` generates
// one for each framework, in a test file.
type Framework struct {
	// RoundsNumbers says that the framework decodes arguments as float64.
	RoundsNumbers bool
	// Converse runs an agent with the tools of registry. Its model sends each of batches in
	// one response, and then a text.
	Converse func(ctx context.Context, registry *tool.Registry, batches [][]tool.Call) (FrameworkRequest, error)
}

// A FrameworkRequest is the last request that a framework sent to its model.
type FrameworkRequest struct {
	// Schemas maps tool names to input schemas, in the framework's own type.
	Schemas map[string]any
	// Results maps call IDs to their results.
	Results map[string]FrameworkResult
}

// A FrameworkResult is a tool result as a framework's model receives it.
type FrameworkResult struct {
	// Text starts with the envelope.
	Text string
	// Media holds the base64 data, or the data URL, of each media part.
	Media []string
}

// ParseCode returns the code of the envelope in r.Text, or "" if there is none.
func (r FrameworkResult) ParseCode() tool.Code {
	var envelope struct {
		OK   bool
		Code tool.Code
	}
	if json.NewDecoder(strings.NewReader(r.Text)).Decode(&envelope) == nil && envelope.OK {
		return tool.OK
	}
	return envelope.Code
}

// RoundTripFramework is [RoundTrip] for an agent framework. It checks that the model
// receives every schema, that arguments arrive intact, that invalid arguments get an
// envelope, that the fan-out cap holds and that content reaches the model.
func RoundTripFramework(t *testing.T, tools []tool.Tool, framework Framework) {
	t.Helper()
	trip := frameworkTrip{newHarness(t, append(slices.Clip(tools), probeTool)), framework}
	request, err := trip.runBatch(trip.registry)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range trip.tools {
		if err := checkFrameworkSchema(s, encodeWireValue(request.Schemas[s.tool.Name])); err != nil {
			t.Errorf("%s: %v; %s", s.tool.Name, err, sdkFixHint)
		}
		for _, sample := range s.selectSamples() {
			if err := trip.checkCall(s, sample); err != nil {
				t.Errorf("%s: of the arguments %s, %v; %s", s.tool.Name, sample, err, sdkFixHint)
			}
		}
	}
	if err := trip.checkBatch(); err != nil {
		t.Errorf("a partly failed batch: %v; %s", err, sdkFixHint)
	}
	if err := trip.checkContent(); err != nil {
		t.Errorf("a result with content: %v; %s", err, sdkFixHint)
	}
}

type frameworkTrip struct {
	*harness
	framework Framework
}

// runBatch runs a conversation whose only batch is calls. The ID of a call is its index.
func (r frameworkTrip) runBatch(registry *tool.Registry, calls ...tool.Call) (FrameworkRequest, error) {
	var batches [][]tool.Call
	for i := range calls {
		calls[i].ID, batches = fmt.Sprint(i), [][]tool.Call{calls}
	}
	return r.framework.Converse(glue.WithCaller(r.ctx, r.newTurn().Caller()), registry, batches)
}

// checkFrameworkSchema compares the parameters and the required list, which is all that
// some frameworks keep of the root.
func checkFrameworkSchema(s *toolUnderTest, got *jsontree.Value) error {
	if got == nil || !got.Is(jsontree.Object) {
		return fmt.Errorf("the model receives the schema %s", got)
	}
	expected := dialect.InlineReferences(s.getProviderSchema(toolspec.MCP).Schema)
	if !slices.Equal(got.Get("required").Strings(), expected.Get("required").Strings()) {
		return fmt.Errorf("the model receives the required list %s, expected %s", got.Get("required"), expected.Get("required"))
	}
	for _, property := range expected.Get("properties").Pairs() {
		received := got.Get("properties").Get(property.Key)
		if received == nil || received.Get("type").Str() != property.Value.Get("type").Str() || received.Get("description").Str() != property.Value.Get("description").Str() {
			return fmt.Errorf("the model receives %s for the parameter %q, expected %s", received, property.Key, property.Value)
		}
	}
	return nil
}

func (r frameworkTrip) checkCall(s *toolUnderTest, sample *jsontree.Value) error {
	request, err := r.runBatch(r.registry, tool.Call{Name: s.tool.Name, Args: s.convertArguments(toolspec.MCP, sample).Append(nil)})
	if err != nil {
		return err
	}
	result, err := request.Results["0"], s.verifyReceived(sample)
	if r.framework.RoundsNumbers && losesPrecision(sample) {
		if result.ParseCode() != tool.ValidationFailed {
			return fmt.Errorf("a number that may be rounded is answered with %s", result.Text)
		}
	} else if err != nil {
		return fmt.Errorf("%w; the model is told %s", err, result.Text)
	}
	return nil
}

func (r frameworkTrip) checkBatch() error {
	const readCap = 8 // the default of WithFanOut
	calls := []tool.Call{{Name: probeTool.Name, Args: []byte(`{"text":1}`)}}
	for i := range readCap {
		calls = append(calls, tool.Call{Name: probeTool.Name, Args: fmt.Appendf(nil, `{"text":"%d"}`, i)})
	}
	request, err := r.runBatch(r.registry, calls...)
	if err != nil {
		return err
	}
	for index, expected := range map[int]tool.Code{0: tool.ValidationFailed, 1: tool.OK, readCap - 1: tool.OK, readCap: tool.QuotaExceeded} {
		if result := request.Results[fmt.Sprint(index)]; result.ParseCode() != expected {
			return fmt.Errorf("call %d is answered with %q, expected the code %s", index, result.Text, expected)
		}
	}
	return nil
}

func (r frameworkTrip) checkContent() error {
	registry, err := newContentRegistry()
	if err != nil {
		return err
	}
	request, err := r.runBatch(registry, tool.Call{Name: probeTool.Name, Args: []byte(`{}`)})
	if err != nil {
		return err
	}
	result := request.Results["0"]
	if result.ParseCode() != tool.OK || len(result.Media) == 0 || !strings.HasSuffix(result.Media[0], base64.StdEncoding.EncodeToString(probeImage.Data)) {
		return fmt.Errorf("the image did not arrive intact in %+v", result)
	}
	for _, expected := range []string{"Another, with é.", "1,250", probeLink.URI, "Left out: "} {
		if !strings.Contains(result.Text, expected) {
			return fmt.Errorf("%q is missing from %q", expected, result.Text)
		}
	}
	return nil
}
