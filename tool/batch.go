package tool

import (
	"context"
	"sync"
)

// batchCall is one call of a batch, with its tool and its outcome.
type batchCall struct {
	call Call
	tool *Tool // nil if there is no such tool
	// resumed is set when a person has approved the call through Resume.
	resumed *resumption
	outcome
}

func (c *batchCall) buildResult() Result { return c.outcome.buildResult(&c.call) }

// batch applies the guards that look at calls together: it admits them, orders
// them and counts their failures.
type batch struct {
	turn           *Turn
	ctx            context.Context
	size           int
	endObservation func()
}

// admitCalls applies admission control to the calls, in order, before any starts.
// It sets the outcome of each rejected call.
func (b *batch) admitCalls(ctx context.Context, t *Turn, batchCalls []batchCall) {
	r := t.registry
	if r.observer != nil {
		ctx, b.endObservation = r.observeBatch(ctx, len(batchCalls))
	}
	number := t.batches.Add(1)
	withCaller := &t.firstContext
	if number > 1 {
		withCaller = new(callerContext)
	}
	*withCaller = callerContext{ctx, t}
	b.turn, b.ctx, b.size = t, withCaller, len(batchCalls)

	admission := admissionControl{turn: t, capacity: r.fanOut}
	admission.checkBatch(b.ctx, number)
	for i := range batchCalls {
		admission.admitCall(b.ctx, &batchCalls[i])
	}
}

// runGroups runs the calls in order, one parallel group at a time.
func (b *batch) runGroups(batchCalls []batchCall) {
	var writes writeHistory
	for len(batchCalls) > 0 {
		group := batchCalls[:parallelGroupSize(batchCalls)]
		batchCalls = batchCalls[len(group):]
		for i := range group {
			writes.checkCall(&group[i])
		}
		b.runGroup(group)
		for i := range group {
			writes.recordCall(&group[i])
		}
	}
}

// writeHistory records how the earlier writes of a batch ended.
type writeHistory struct{ hasFailure, hasUnknown bool }

// checkCall rejects c if it is a write that must not follow the earlier ones.
func (h *writeHistory) checkCall(c *batchCall) {
	switch {
	case c.isDecided() || !c.tool.isWrite():
	case h.hasUnknown:
		c.outcome = rejectCall(errAfterUnknownWrite)
	case h.hasFailure && c.tool.Effect == Destructive:
		c.outcome = rejectCall(errAfterFailedWrite)
	}
}

func (h *writeHistory) recordCall(c *batchCall) {
	if c.tool != nil && c.tool.isWrite() {
		h.hasFailure = h.hasFailure || c.failure != nil
		h.hasUnknown = h.hasUnknown || c.unknown
	}
}

// parallelGroupSize returns how many of the leading calls may run concurrently:
// adjacent reads, or adjacent idempotent writes. A rejected call runs nothing, so
// it does not end a group.
func parallelGroupSize(batchCalls []batchCall) int {
	first := batchCalls[0].tool
	if batchCalls[0].isDecided() || first.takesKey() {
		return 1
	}
	for i := range batchCalls {
		if c := &batchCalls[i]; !c.isDecided() && (c.tool.takesKey() || c.tool.Effect != first.Effect) {
			return i
		}
	}
	return len(batchCalls)
}

func (b *batch) runGroup(group []batchCall) {
	if len(group) == 1 {
		b.runCall(&group[0])
		return
	}
	var running sync.WaitGroup
	for i := 1; i < len(group); i++ {
		c := &group[i]
		if c.isDecided() {
			b.runCall(c)
			continue
		}
		running.Go(func() {
			defer func() {
				if !c.isDecided() {
					c.outcome = b.turn.registry.reportInternalError(b.ctx, c.tool, errExited)
				}
			}()
			b.runCall(c)
		})
	}
	b.runCall(&group[0])
	running.Wait()
}

// runCall runs one call, unless it was rejected, and reports it to the observer.
func (b *batch) runCall(c *batchCall) {
	t, ctx := b.turn, b.ctx
	var endObservation func(Result)
	if t.registry.observer != nil {
		ctx, endObservation = t.registry.observeCall(ctx, CallInfo{
			Caller: t.caller, Call: c.call, Tool: c.tool,
			Retries: t.tracker.Load().getFailureCount(c.tool), BatchSize: b.size,
		})
	}
	switch {
	case c.isDecided():
	case isProgressUsed.Load():
		t.invokeWithProgress(ctx, c)
	default:
		t.invokeCall(ctx, c)
	}
	if endObservation != nil {
		t.registry.callWithRecover(ctx, func() { endObservation(c.buildResult()) })
	}
}
