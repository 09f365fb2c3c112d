package tool

// finishBatch applies the repair cap: a tool that only failed in this batch has
// used one attempt, and its envelopes say so if that was the last.
func (b *batch) finishBatch(batchCalls []batchCall) {
	t := b.turn
	for i := range batchCalls {
		c := &batchCalls[i]
		if c.failure == nil {
			t.tracker.Load().resetFailureCount(c.tool)
		} else if c.isCountedFailure() && isFirstCountedFailure(batchCalls, i) && t.ensureTracker().incrementFailureCount(c.tool) > t.registry.maxRetries {
			stopRetries(batchCalls, c.tool)
		}
	}
	if b.endObservation != nil {
		t.registry.callWithRecover(b.ctx, b.endObservation)
	}
}

// isFirstCountedFailure reports whether call i is the first counted failure of a tool
// that did not succeed in the batch.
func isFirstCountedFailure(batchCalls []batchCall, i int) bool {
	for j := range batchCalls {
		if c := &batchCalls[j]; c.tool == batchCalls[i].tool && (c.failure == nil || j < i && c.isCountedFailure()) {
			return false
		}
	}
	return true
}

func stopRetries(batchCalls []batchCall, tool *Tool) {
	for i := range batchCalls {
		if c := &batchCalls[i]; c.tool == tool && c.failure.isRetryable() {
			last := *c.failure
			last.Retryable, last.Hint = new(false), lastAttemptHint
			if c.rejected {
				last.Hint = errRetryLimit.Hint // which says that the call did not run
			} else if c.failure.Hint != "" {
				last = last.withEvidence("detail", c.failure.Hint)
			}
			c.failure, c.envelope = &last, nil
		}
	}
}
