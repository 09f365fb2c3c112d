package tooltest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/tool"
)

// An Agent answers one request as the service would: it offers the turn's tools
// to a model through any SDK glue, gives the model's calls to turn.Run, and
// goes on until the model has no more. Its context is cancelled as soon as the
// request can be scored, and the error that follows is ignored.
type Agent func(ctx context.Context, turn *tool.Turn, query string) error

// An Eval measures how well a model uses tools on a golden set. No handler
// runs: a valid call is answered with its tool's zero result.
type Eval struct {
	// Tools are what the generated Tools function returns, for which nil
	// receivers suffice, or what a router's Tools method returns.
	Tools []tool.Tool
	// Golden is the path of the golden set: JSON Lines of "query", "tools" and,
	// optionally, "arguments".
	Golden string
	// Gates are the thresholds to meet. There must be at least one.
	Gates []Gate

	// Agent talks to the model. A replay needs none.
	Agent Agent
	// Parallel is the number of concurrent calls to Agent; 1 if zero.
	Parallel int

	// Recording is the path of a file of the model's calls. If it is set, they
	// are replayed from there and Agent is not called, unless Record is set too.
	Recording string
	// Record runs Agent and replaces the recording.
	Record bool
	// Setup is any other input that affects the model's responses, such as its name and
	// the system prompt. A change makes the recording stale. Only its hash is stored.
	Setup string
}

// Check runs the eval, logs the report, and fails the test at each gate that is
// not met.
func (e Eval) Check(t testing.TB) {
	t.Helper()
	report, err := e.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Log("\n" + report.String())
	for _, failure := range report.Failures {
		t.Error(failure)
	}
}

// Run runs the eval. An error means that it could not be scored, as when the
// provider fails or the recording is stale; gates that are not met are in the
// report.
func (e Eval) Run(ctx context.Context) (*EvalReport, error) {
	j, err := newScorer(e.Tools)
	if err != nil {
		return nil, err
	}
	if err := e.validateConfig(j); err != nil {
		return nil, err
	}
	cases, err := evalset.Read(e.Golden, j.names)
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		if err := j.checkCase(c); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", e.Golden, c.Line, err)
		}
	}
	answers, err := e.collectAnswers(ctx, j, cases)
	if err != nil {
		return nil, err
	}
	report := &EvalReport{Overall: EvalScores{}, Tools: map[string]EvalScores{}}
	for i, c := range cases {
		report.addCase(j, c, answers[i])
	}
	report.checkGates(e.Gates)
	return report, nil
}

func (e Eval) validateConfig(j *scorer) error {
	switch {
	case len(e.Gates) == 0:
		return errors.New("tooltest: an Eval with no Gates cannot fail; name at least one")
	case e.Record && e.Recording == "":
		return errors.New("tooltest: Record needs the path of a Recording")
	case e.Agent == nil && (e.Record || e.Recording == ""):
		return errors.New("tooltest: an Eval needs an Agent, or a Recording to replay")
	}
	for _, g := range e.Gates {
		switch {
		case !slices.Contains(metrics, g.Metric):
			return fmt.Errorf("tooltest: a gate's metric is %q, which is none of %q", g.Metric, metrics)
		case !(g.Threshold >= 0 && g.Threshold <= 1):
			return fmt.Errorf("tooltest: the threshold %v is not a share from 0 to 1; write 90%% as 0.9", g.Threshold)
		case g.Tool != "" && g.Tool != EachTool && !slices.Contains(j.names, g.Tool):
			return fmt.Errorf("tooltest: a gate names %q, which is not among the tools", g.Tool)
		}
	}
	return nil
}

// collectAnswers returns the model's calls for each case, live or replayed.
func (e Eval) collectAnswers(ctx context.Context, j *scorer, cases []evalset.Case) ([]modelAnswer, error) {
	if e.Recording != "" && !e.Record {
		return e.replayRecording(cases)
	}
	answers, err := e.runCases(ctx, j, cases)
	if err == nil && e.Record {
		err = e.writeRecording(answers)
	}
	return answers, err
}
