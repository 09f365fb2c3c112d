package frameworks

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"charm.land/fantasy"
	"github.com/cloudwego/eino/adk"
	"github.com/firebase/genkit/go/ai"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

// A confirmingLoop runs batches until the end, calls askUser for each confirmation, and
// returns the text in which the model receives the result of the call with ID "1".
type confirmingLoop func(t *testing.T, registry *tool.Registry, batches [][]tool.Call, askUser func(prompt string) bool) string

func TestConfirmation(t *testing.T) {
	for name, run := range map[string]confirmingLoop{"eino": confirmWithEino, "genkit": confirmWithGenkit, "fantasy": confirmWithFantasy} {
		for _, approved := range []bool{true, false} {
			t.Run(fmt.Sprint(name, "/approved=", approved), func(t *testing.T) {
				ledger, registry := newLedgerRegistry(t)
				batches := numberCalls(append(newPostCalls(250), newCall("clear_ledger", `{"idempotency_key":"key-1"}`)), newPostCalls(7))
				promptCount := 0
				text := run(t, registry, batches, func(prompt string) bool {
					promptCount++
					expectAmounts(t, ledger, 250)
					if !strings.Contains(prompt, "Delete every entry?") {
						t.Errorf("the prompt is %q", prompt)
					}
					return approved
				})
				expectedText, expectedAmounts := "declined", []int64{250, 7}
				if approved {
					expectedText, expectedAmounts = "250", []int64{7} // in deleted.csv
				}
				if promptCount != 1 || !strings.Contains(text, expectedText) {
					t.Errorf("after %d prompts the model receives %q, expected 1 prompt and %q", promptCount, text, expectedText)
				}
				expectAmounts(t, ledger, expectedAmounts...)
			})
		}
	}
}

type checkpointStore map[string][]byte

func (s checkpointStore) Set(_ context.Context, id string, checkpoint []byte) error {
	s[id] = checkpoint
	return nil
}

func (s checkpointStore) Get(_ context.Context, id string) ([]byte, bool, error) {
	checkpoint, found := s[id]
	return checkpoint, found, nil
}

// collectInterrupts consumes events, and returns the interrupts that ended the run.
func collectInterrupts(t *testing.T, events *adk.AsyncIterator[*adk.AgentEvent]) (interrupts []*adk.InterruptCtx) {
	for event, ok := events.Next(); ok; event, ok = events.Next() {
		requireNoError(t, event.Err)
		if event.Action != nil && event.Action.Interrupted != nil {
			interrupts = event.Action.Interrupted.InterruptContexts
		}
	}
	return interrupts
}

func confirmWithEino(t *testing.T, registry *tool.Registry, batches [][]tool.Call, askUser func(string) bool) string {
	model, checkpoints := &scriptedEinoModel{batches: batches}, checkpointStore{}

	ctx := glue.WithCaller(t.Context(), testCaller)
	config, err := EinoTools(ctx, registry)
	requireNoError(t, err)
	agent, err := adk.NewChatModelAgent(ctx, &adk.ChatModelAgentConfig{
		Name: "ledger", Model: model, ToolsConfig: adk.ToolsConfig{ToolsNodeConfig: config},
	})
	requireNoError(t, err)
	runner := adk.NewRunner(ctx, adk.RunnerConfig{Agent: agent, CheckPointStore: checkpoints})
	interrupts := collectInterrupts(t, runner.Query(ctx, "Clear the ledger.", adk.WithCheckPointID("c1")))

	// A resume without a decision interrupts again.
	events, err := runner.Resume(ctx, "c1")
	requireNoError(t, err)
	if repeated := collectInterrupts(t, events); len(repeated) != len(interrupts) {
		t.Fatalf("got %d interrupts, expected %d", len(repeated), len(interrupts))
	} else {
		interrupts = repeated
	}

	decisions := map[string]any{}
	for _, interrupt := range interrupts {
		decisions[interrupt.ID] = askUser(interrupt.Info.(string))
	}
	ctx = glue.WithCaller(t.Context(), testCaller) // in a later request
	events, err = runner.ResumeWithParams(ctx, "c1", &adk.ResumeParams{Targets: decisions})
	requireNoError(t, err)
	collectInterrupts(t, events)
	return model.request.Results["1"].Text
}

func confirmWithGenkit(t *testing.T, registry *tool.Registry, batches [][]tool.Call, askUser func(string) bool) string {
	model := &scriptedGenkitModel{batches: batches}
	g := model.initGenkit(t.Context())

	ctx := glue.WithCaller(t.Context(), testCaller)
	response, err := GenkitGenerate(ctx, g, registry, ai.WithPrompt("Clear the ledger."))
	requireNoError(t, err)

	var parts []*ai.Part
	for _, interrupt := range response.Interrupts() {
		part, err := GenkitResume(ctx, registry, interrupt, askUser(GenkitConfirmation(interrupt).Prompt))
		requireNoError(t, err)
		parts = append(parts, part)
	}
	_, err = GenkitGenerate(ctx, g, registry, ai.WithMessages(response.History()...), ai.WithToolResponses(parts...))
	requireNoError(t, err)
	return model.request.Results["1"].Text
}

func confirmWithFantasy(t *testing.T, registry *tool.Registry, batches [][]tool.Call, askUser func(string) bool) string {
	model := &scriptedFantasyModel{batches: batches}

	agent := NewFantasyAgent(model, registry)
	ctx := glue.WithCaller(t.Context(), testCaller)
	history := []fantasy.Message{fantasy.NewUserMessage("Clear the ledger.")}
	result, err := agent.Generate(ctx, fantasy.AgentCall{Messages: history})
	requireNoError(t, err)

	for _, step := range result.Steps {
		history = append(history, step.Messages...)
	}
	for _, confirmation := range FantasyConfirmations(result) {
		message, err := FantasyResume(ctx, registry, confirmation, askUser(confirmation.Prompt))
		requireNoError(t, err)
		history = append(history, message)
	}
	_, err = agent.Generate(ctx, fantasy.AgentCall{Messages: history})
	requireNoError(t, err)
	return fmt.Sprint(history[len(history)-1].Content)
}
