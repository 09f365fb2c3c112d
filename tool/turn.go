package tool

import (
	"context"
	"sync/atomic"
)

// Turn runs the calls that answer one user message, and keeps the count that
// stops a model from retrying indefinitely. It is safe for concurrent use.
type Turn struct {
	registry *Registry
	caller   Caller
	batches  atomic.Int64
	// firstContext is the context of the first batch, which is often the only one.
	firstContext callerContext
	// tracker is nil until something fails.
	tracker atomic.Pointer[failureTracker]
}

// Turn starts a turn for caller. Start one for each user message.
func (r *Registry) Turn(caller Caller) *Turn {
	return &Turn{registry: r, caller: caller}
}

// Caller returns the caller that the turn was started for.
func (t *Turn) Caller() Caller { return t.caller }

// Done reports whether the turn has run as many batches as it may. Further
// calls are rejected, so an agent loop should stop.
func (t *Turn) Done() bool {
	return t.batches.Load() >= int64(t.registry.maxBatches)
}

// Run runs the calls of one model response and returns a result for each, in
// the same order. Adjacent reads run in parallel; writes run in order.
func (t *Turn) Run(ctx context.Context, calls []Call) []Result {
	if len(calls) == 0 {
		return nil
	}
	batchCalls := make([]batchCall, len(calls))
	for i, call := range calls {
		batchCalls[i].call = call
	}
	var b batch
	b.admitCalls(ctx, t, batchCalls)
	b.runGroups(batchCalls)
	b.finishBatch(batchCalls)

	results := make([]Result, len(batchCalls))
	for i := range batchCalls {
		batchCalls[i].fillResult(&calls[i], &results[i])
	}
	return results
}

// Call runs a batch of one call.
func (t *Turn) Call(ctx context.Context, call Call) (result Result) {
	var batchCalls [1]batchCall
	batchCalls[0].call = call
	t.runSingleCall(ctx, &batchCalls)
	batchCalls[0].fillResult(&batchCalls[0].call, &result)
	return result
}

// runSingleCall is Run with nothing to schedule, which keeps the batchCall off the heap.
func (t *Turn) runSingleCall(ctx context.Context, batchCalls *[1]batchCall) {
	var b batch
	b.admitCalls(ctx, t, batchCalls[:])
	b.runCall(&batchCalls[0])
	b.finishBatch(batchCalls[:])
}
