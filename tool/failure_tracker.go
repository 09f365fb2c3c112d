package tool

import "sync"

// failureTracker records a turn's failed batches and pending writes. A nil tracker
// is empty.
type failureTracker struct {
	mu sync.Mutex
	// failures counts, for each tool, the batches in which it only failed.
	failures map[*Tool]int
	// pending maps a digest to the write that the turn found running.
	pending map[string]pendingWrite
}

func (t *Turn) ensureTracker() *failureTracker {
	t.tracker.CompareAndSwap(nil, &failureTracker{})
	return t.tracker.Load()
}

func (t *failureTracker) getFailureCount(tool *Tool) int {
	if t == nil {
		return 0
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failures[tool]
}

// incrementFailureCount counts one more failed batch and returns the count.
func (t *failureTracker) incrementFailureCount(tool *Tool) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failures == nil {
		t.failures = map[*Tool]int{}
	}
	t.failures[tool]++
	return t.failures[tool]
}

func (t *failureTracker) resetFailureCount(tool *Tool) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.failures, tool)
}
