package tooltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/tool"
)

// maxEvalResponses bounds the cost of a model that never makes the expected
// calls. A case gets one more response for each expected tool.
const maxEvalResponses = 6

var errScored = errors.New("tooltest: the request can be scored")

// runCases runs the agent on every case, and stops at the first error, so
// that an outage is not scored as a model's mistake.
func (e Eval) runCases(ctx context.Context, j *scorer, cases []evalset.Case) ([]modelAnswer, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	answers := make([]modelAnswer, len(cases))
	semaphore := make(chan struct{}, max(e.Parallel, 1))
	var running sync.WaitGroup
	for i, c := range cases {
		semaphore <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		running.Go(func() {
			err := errors.New("the agent exited without returning") // as t.Fatal does
			defer func() {
				if err != nil {
					stop(fmt.Errorf("%s:%d: %w", e.Golden, c.Line, err))
				}
				<-semaphore
			}()
			answers[i], err = e.runCase(ctx, j, c)
		})
	}
	running.Wait()
	return answers, context.Cause(ctx)
}

func (e Eval) runCase(ctx context.Context, j *scorer, c evalset.Case) (modelAnswer, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	w := &callRecorder{scorer: j, expectedCase: c, stop: stop, answer: modelAnswer{Query: c.Query, Tools: c.Tools, Responses: [][]modelCall{}}}
	registry, err := tool.NewRegistry(stubHandlers(e.Tools),
		tool.WithObserver(w),
		tool.WithLogger(slog.New(slog.DiscardHandler)), // the report says what went wrong
		tool.WithStore(tool.NewMemoryStore()),
		tool.WithApprover(func(context.Context, tool.Caller, tool.Confirmation) (bool, error) { return true, nil }))
	if err != nil {
		return modelAnswer{}, err
	}
	err = e.Agent(ctx, registry.Turn(tool.Caller{Tenant: "eval", User: "eval"}), c.Query)
	if errors.Is(context.Cause(ctx), errScored) {
		err = nil
	}
	return w.answer, err
}

func stubHandlers(tools []tool.Tool) []tool.Tool {
	tools = clearTransactional(tools)
	for i, t := range tools {
		if !t.Builtin {
			tools[i].Preview = nil
			tools[i].Adapter = t.Adapter.Stub(func(context.Context, any) error { return nil })
		}
	}
	return tools
}

// A callRecorder records the calls of one turn, and stops it once they can be scored.
type callRecorder struct {
	scorer       *scorer
	expectedCase evalset.Case
	stop         context.CancelCauseFunc

	mu     sync.Mutex
	batch  []modelCall
	answer modelAnswer
	done   bool
}

func (w *callRecorder) StartCall(ctx context.Context, info tool.CallInfo) (context.Context, func(tool.Result)) {
	call := info.Call
	spoiled := call.Truncated || call.Rejection != nil || !utf8.Valid(call.Args)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.batch = append(w.batch, modelCall{Name: call.Name, Args: string(call.Args), Spoiled: spoiled})
	return ctx, func(tool.Result) {}
}

func (w *callRecorder) StartBatch(ctx context.Context, _ int) (context.Context, func()) {
	return ctx, w.endBatch
}

func (w *callRecorder) endBatch() {
	w.mu.Lock()
	defer w.mu.Unlock()
	batch := w.batch
	w.batch = nil
	if w.done || len(batch) == 0 {
		return
	}
	// Parallel calls start in any order, so sort them for a deterministic recording.
	slices.SortFunc(batch, func(a, b modelCall) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Args, b.Args)) })
	w.answer.Responses = append(w.answer.Responses, batch)
	if w.scorer.scoreCase(w.expectedCase, w.answer).isFinal() || len(w.answer.Responses) >= maxEvalResponses+len(w.expectedCase.Tools) {
		w.done = true
		w.stop(errScored)
	}
}
