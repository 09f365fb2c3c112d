package tool

import (
	"context"
	"slices"
	"sync"
)

// A SerialBatch is the batch of one model response, for a host that receives its calls
// one at a time. It applies the guards of [Turn.Run], but runs no calls in parallel.
// It is safe for concurrent use.
type SerialBatch struct {
	mu        sync.Mutex
	admission admissionControl
	writes    writeHistory
	isStarted bool
	succeeded []*Tool
}

// NewSerialBatch returns an empty batch. It counts toward WithMaxBatches from its first call.
func (t *Turn) NewSerialBatch() *SerialBatch {
	return &SerialBatch{admission: admissionControl{turn: t, capacity: t.registry.fanOut}}
}

// Call runs the batch's next call. An observer sees it as a batch of one call.
func (s *SerialBatch) Call(ctx context.Context, call Call) (result Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.admission.turn
	b := batch{turn: t, size: 1}
	if t.registry.observer != nil {
		ctx, b.endObservation = t.registry.observeBatch(ctx, b.size)
	}
	b.ctx = &callerContext{ctx, t}
	if !s.isStarted {
		s.isStarted = true
		s.admission.checkBatch(b.ctx, t.batches.Add(1))
	}
	batchCalls := [1]batchCall{{call: call}}
	c := &batchCalls[0]
	s.admission.admitCall(b.ctx, c)
	s.writes.checkCall(c)
	b.runCall(c)
	s.writes.recordCall(c)
	s.applyRepairCap(batchCalls[:])
	b.finishBatch(nil)
	c.fillResult(&c.call, &result)
	return result
}

// applyRepairCap counts at most one failure for each tool of the batch, and none after its success.
func (s *SerialBatch) applyRepairCap(batchCalls []batchCall) {
	t, c := s.admission.turn, &batchCalls[0]
	switch {
	case slices.Contains(s.succeeded, c.tool):
	case c.failure == nil:
		s.succeeded = append(s.succeeded, c.tool)
		t.tracker.Load().resetFailureCount(c.tool)
	default:
		if c.isCountedFailure() && !slices.Contains(s.admission.counted, c.tool) {
			s.admission.counted = append(s.admission.counted, c.tool)
			t.ensureTracker().incrementFailureCount(c.tool)
		}
		if t.tracker.Load().getFailureCount(c.tool) > t.registry.maxRetries {
			stopRetries(batchCalls, c.tool)
		}
	}
}
