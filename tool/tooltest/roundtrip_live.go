package tooltest

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

// liveTimeout allows for Bedrock, whose first compile of a strict schema takes minutes.
const liveTimeout = 5 * time.Minute

var keyVariables = map[tool.Dialect]string{
	tool.OpenAI:          "OPENAI_API_KEY",
	tool.OpenAIResponses: "OPENAI_API_KEY",
	tool.Anthropic:       "ANTHROPIC_API_KEY",
	tool.Gemini:          "GEMINI_API_KEY",
	tool.Bedrock:         "AWS_BEARER_TOKEN_BEDROCK",
	tool.BedrockNova:     "AWS_BEARER_TOKEN_BEDROCK",
}

// checkLiveAPI asks a real model for a call to each tool. It uses the prompt, because some
// models reject a request that forces a tool.
func (r roundTrip) checkLiveAPI(t *testing.T) {
	optIn := "TOOLGEN_LIVE_" + strings.ToUpper(strings.ReplaceAll(string(r.sdk.Dialect), "-", "_"))
	keyVariable := keyVariables[r.sdk.Dialect]
	model, key := os.Getenv(optIn), os.Getenv(keyVariable)
	if model == "" {
		t.Skipf("to use the live API, which costs money, set %s to a model's name and %s to a key", optIn, keyVariable)
	}
	if key == "" {
		t.Fatalf("%s is set, but %s is not", optIn, keyVariable)
	}
	ask := func(offer glue.Offer, stream bool, prompt string) error {
		ctx, cancel := context.WithTimeout(r.ctx, liveTimeout)
		defer cancel()
		return r.sdk.Converse(ctx, Conversation{Key: key, Model: model, Stream: stream, Prompt: prompt, Turn: r.newTurn(), Offer: offer})
	}
	for group := range r.chunkTools() {
		if err := ask(newOffer(group...), false, "Call no tool, and say: ready."); err != nil {
			t.Fatalf("the definitions: %v", err)
		}
	}
	for i, s := range r.tools {
		samples := s.selectSamples()
		if len(samples) == 0 || r.sdk.Dialect == tool.Gemini && losesPrecision(samples[0]) {
			t.Logf("%s is not called: give it a //tool:example", s.tool.Name)
			continue
		}
		_ = s.verifyReceived(samples[0]) // clears the previous call
		err := ask(newOffer(s), i%2 == 1, fmt.Sprintf(
			"This is a test, and the tool is a stub. Call %s once with exactly these arguments, then say: done.\n%s", s.tool.Name, samples[0]))
		if err == nil {
			err = s.verifyReceived(samples[0])
		}
		if err != nil {
			t.Errorf("%s, asked of %s with the arguments %s: %v", s.tool.Name, model, samples[0], err)
		}
	}
}
