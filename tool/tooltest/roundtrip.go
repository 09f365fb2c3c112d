package tooltest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/adapter"
	"github.com/toolgen/toolgen/tool/decode"
	"github.com/toolgen/toolgen/tool/encode"
	"github.com/toolgen/toolgen/tool/glue"
	"github.com/toolgen/toolgen/tool/sdkadapter"
	"github.com/toolgen/toolgen/tool/tooltest/loopback"
)

// An SDK is an agent loop over a provider's client. `toolgen -sdk` generates
// one for each API, in a test file.
type SDK struct {
	Dialect tool.Dialect
	// Converse sends the prompt, runs the model's calls in the turn and sends
	// back their results, until the model makes no more.
	Converse func(context.Context, Conversation) error
}

// A Conversation has the endpoint, prompt and tools for one run of an [SDK].
type Conversation struct {
	URL        string // the base URL; empty for the provider's own
	Key, Model string
	Stream     bool
	Prompt     string
	Turn       *tool.Turn
	Offer      glue.Offer
}

// RoundTrip takes tools through a real SDK client to a [loopback.Server], with
// and without streaming. It checks that:
//
//   - the provider would accept the definitions, and the SDK loses nothing of them;
//   - each tool's examples, and a synthesised payload, reach its adapter intact;
//   - results and their content go back as the provider demands, and a call that was cut off never runs.
//
// Handlers are replaced by stubs and never run. If the environment names a model
// in TOOLGEN_LIVE_OPENAI, TOOLGEN_LIVE_OPENAI_RESPONSES, TOOLGEN_LIVE_ANTHROPIC,
// TOOLGEN_LIVE_GEMINI, TOOLGEN_LIVE_BEDROCK or TOOLGEN_LIVE_BEDROCK_NOVA, the
// tools also go to that provider's live API, with the key that its SDK reads.
func RoundTrip(t *testing.T, tools []tool.Tool, sdk SDK) {
	t.Helper()
	t.Run(string(sdk.Dialect), func(t *testing.T) {
		trip := roundTrip{newHarness(t, append(slices.Clip(tools), probeTool)), sdk}
		check := func(name string, err error) {
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		for group := range trip.chunkTools() {
			check("the definitions", trip.checkDefinitions(group))
		}
		for _, stream := range []bool{false, true} {
			for _, s := range trip.tools {
				for _, sample := range s.selectSamples() {
					check(s.tool.Name, trip.checkCall(s, sample, stream))
				}
			}
			check("a partly failed batch", trip.checkBatch(stream))
			check("results with content", trip.checkContent(stream))
			check("a response that was cut off", trip.checkCutOff(stream))
		}
		t.Run("live", trip.checkLiveAPI)
	})
}

type roundTrip struct {
	*harness
	sdk SDK
}

// chunkTools returns the tools in groups that fit in one request to any provider.
func (r roundTrip) chunkTools() iter.Seq[[]*toolUnderTest] {
	return slices.Chunk(r.tools, dialect.MaxTools(toolspec.OpenAI))
}

func newOffer(group ...*toolUnderTest) (offer glue.Offer) {
	for _, s := range group {
		offer.Tools = append(offer.Tools, s.tool.Name)
	}
	return offer
}

// runScript runs a conversation with a scripted model, and returns its last request.
func (r roundTrip) runScript(offer glue.Offer, stream bool, script ...loopback.Reply) (loopback.Request, error) {
	server := loopback.NewServer(append(script, loopback.Reply{Text: "Done."})...)
	defer server.Close()
	model := "anthropic.claude-scripted" // only Bedrock's glue reads it
	if r.sdk.Dialect == tool.BedrockNova {
		model = "amazon.nova-scripted"
	}
	c := Conversation{URL: server.URL, Key: "scripted", Model: model, Stream: stream, Prompt: "Begin.", Turn: r.newTurn(), Offer: offer}
	if err := r.sdk.Converse(r.ctx, c); err != nil {
		return loopback.Request{}, err
	}
	requests := server.Requests()
	if len(requests) != len(script)+1 {
		return loopback.Request{}, fmt.Errorf("the SDK made %d requests, not %d", len(requests), len(script)+1)
	}
	return requests[len(script)], nil
}

func (r roundTrip) checkDefinitions(group []*toolUnderTest) error {
	offer := newOffer(group...)
	definitions, err := r.newTurn().Definitions(r.ctx, r.sdk.Dialect, offer.Tools...)
	if err != nil {
		return err
	}
	request, err := r.runScript(offer, false)
	if err != nil {
		return err
	}
	if len(request.Tools) != len(definitions) {
		return fmt.Errorf("%d of %d arrived", len(request.Tools), len(definitions))
	}
	var errs []error
	for i, expected := range definitions {
		got := request.Tools[i]
		if got.Name != expected.Name || got.Strict != expected.Strict || !sameSchema(r.sdk.Dialect, got.Schema, expected.Schema) {
			errs = append(errs, fmt.Errorf("the SDK changed %s: it sent %s (strict %v) for %s (strict %v); %s",
				expected.Name, got.Schema, got.Strict, expected.Schema, expected.Strict, sdkFixHint))
		}
	}
	return errors.Join(errs...)
}

const sdkFixHint = "run go generate, and if that does not help, go back to the SDK's previous version"

// sameSchema ignores key order and precision for SDKs that decode into maps of float64.
// With the others, properties must also keep their order, which models follow.
func sameSchema(d tool.Dialect, got, expected string) bool {
	if d == tool.Gemini || d == tool.MCP {
		var a, b any
		return json.Unmarshal([]byte(got), &a) == nil && json.Unmarshal([]byte(expected), &b) == nil && reflect.DeepEqual(a, b)
	}
	a, b := jsontree.MustParse(got), jsontree.MustParse(expected)
	return a.Equal(b) && a.Get("properties").String() == b.Get("properties").String()
}

func (r roundTrip) checkCall(s *toolUnderTest, sample *jsontree.Value, stream bool) error {
	request, err := r.runScript(newOffer(s), stream, loopback.Reply{Calls: []loopback.Call{{Name: s.tool.Name, Args: sample.String()}}})
	if err != nil {
		return err
	}
	if err := s.verifyReceived(sample); r.sdk.Dialect == tool.Gemini && losesPrecision(sample) {
		if formatOutcomes(request) != "x" {
			return fmt.Errorf("%s is not rejected, though the SDK may have rounded it; %s", sample, sdkFixHint)
		}
	} else if err != nil {
		return fmt.Errorf("of the arguments %s, %w; the model is told %+v; %s", sample, err, request.Results, sdkFixHint)
	}
	return nil
}

// losesPrecision reports whether arguments have a number too large for Gemini's SDK.
func losesPrecision(sample *jsontree.Value) bool {
	var args map[string]any
	return json.Unmarshal(sample.Append(nil), &args) == nil && sdkadapter.NewGeminiCall("", "", args, false).Rejection != nil
}

// formatOutcomes encodes a request's results: "." for a success and "x" for a failure.
func formatOutcomes(request loopback.Request) (marks string) {
	for _, result := range request.Results {
		switch envelope, _ := jsontree.Parse(result.Envelope); {
		case envelope.Get("ok").IsTrue() && !result.IsError:
			marks += "."
		case envelope.Get("ok").IsFalse():
			marks += "x"
		}
	}
	return marks
}

func (r roundTrip) getProbeTool() *toolUnderTest { return r.tools[len(r.tools)-1] }

func (r roundTrip) checkBatch(stream bool) error {
	good, bad := loopback.Call{Name: probeTool.Name, Args: `{}`}, loopback.Call{Name: probeTool.Name, Args: `{"text":1}`}
	request, err := r.runScript(newOffer(r.getProbeTool()), stream, loopback.Reply{Text: "Trying.", Calls: []loopback.Call{good, good, bad}})
	if err == nil && formatOutcomes(request) != "..x" {
		err = fmt.Errorf("two good calls and a bad one are answered with %+v; %s", request.Results, sdkFixHint)
	}
	return err
}

// The probe's parameter is optional, so a cut-off call that became {} would run.
func (r roundTrip) checkCutOff(stream bool) error {
	call := loopback.Call{Name: probeTool.Name, Args: `{"text":"a sentence that never ends"}`}
	request, err := r.runScript(newOffer(r.getProbeTool()), stream, loopback.Reply{Calls: []loopback.Call{call}, CutOff: true})
	if err == nil && formatOutcomes(request) != "x" {
		err = fmt.Errorf("its call is answered with %+v; %s", request.Results, sdkFixHint)
	}
	return err
}

type probeArgs struct {
	Text string `json:"text,omitempty"`
}

// probeTool tests the glue itself, even in a package that has no tools.
var probeTool = tool.Tool{
	Name:        "toolgen_probe",
	Description: "Takes a text and does nothing.",
	Effect:      tool.ReadOnly,
	Examples:    []string{`{"text":"\"<é>\"\n\\ 😀"}`},
	Schemas:     &tool.Schemas{Canonical: `{"type":"object","properties":{"text":{"type":"string"}},"additionalProperties":false}`},
	Adapter: adapter.New(func(d *decode.Decoder, args *probeArgs) {
		for range d.Object(decode.NewFieldSet([]decode.Field{{Name: "text", AllowsEmptyString: true}})) {
			decode.String(d, &args.Text)
		}
	}, func(context.Context, probeArgs) (string, error) { return "", nil }, encode.String[string]),
}
