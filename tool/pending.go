package tool

import "context"

// pendingWrite is an attempt that a turn found running, and whose result the
// turn has not received. A success deletes the action record, so the store alone
// would let that turn repeat the write under a new key.
type pendingWrite struct {
	owner string
	// key is the attempt's key, or "" if the turn found it under another key.
	key string
}

func (t *failureTracker) addPendingWrite(digest string, pending pendingWrite) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pending == nil {
		t.pending = map[string]pendingWrite{}
	}
	if pending.key != "" || t.pending[digest].owner != pending.owner {
		t.pending[digest] = pending
	}
}

func (t *failureTracker) getPendingWrite(digest string) (pendingWrite, bool) {
	if t == nil {
		return pendingWrite{}, false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	pending, ok := t.pending[digest]
	return pending, ok
}

func (t *failureTracker) deletePendingWrite(digest string) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.pending, digest)
}

// isBlockedByPendingWrite reports whether w repeats a pending write of its turn
// under another key.
func (w *write) isBlockedByPendingWrite() bool {
	pending, ok := w.turn.tracker.Load().getPendingWrite(w.digest)
	return ok && pending.key != w.key
}

// rejectPendingRepeat returns the outcome of a blocked write, or the zero outcome
// if the store has an unresolved attempt, whose rerun a person may confirm.
func (w *write) rejectPendingRepeat(ctx context.Context) outcome {
	out := w.checkReplay(ctx)
	if out.isDecided() || w.unresolved.owner != "" {
		return out
	}
	return rejectCall(errEarlierOutcomeUnknown)
}

// resolvePendingWrite unblocks other keys if done, which is about to be
// replayed, is the result of the pending write.
func (w *write) resolvePendingWrite(done record) {
	tracker := w.turn.tracker.Load()
	if pending, ok := tracker.getPendingWrite(w.digest); ok && (pending.owner == done.owner || pending.owner == transactionOwner && pending.key == "" || pending.key == w.key) {
		tracker.deletePendingWrite(w.digest)
	}
}
