package tool

import (
	"context"
	"sync"
	"sync/atomic"
)

// Progress is the state of a running call.
type Progress struct {
	// Done is the amount of work completed, in any unit. It should increase with each report.
	Done float64
	// Total is the amount of work in all, or 0 if that is unknown.
	Total float64
	// Message is an optional status for a person.
	Message string
}

// ReportProgress sends progress to the listener of the call whose handler was given
// ctx: an MCP client that sent a progress token, or the callback of
// [ContextWithProgress]. It does nothing if there is no listener or the call has
// returned. It is safe for concurrent use.
func ReportProgress(ctx context.Context, progress Progress) {
	reporter, ok := ctx.Value(progressKey{}).(*progressReporter)
	if !ok {
		return
	}
	reporter.listener.mu.Lock()
	defer reporter.listener.mu.Unlock()
	switch notify := func() { reporter.listener.callback(reporter.call, progress) }; {
	case reporter.stopped:
	case reporter.registry == nil: // the handler was called directly, as in a unit test
		notify()
	default:
		reporter.registry.callWithRecover(ctx, notify)
	}
}

// ContextWithProgress returns a context for [Turn.Run], [Turn.Call] or
// [Registry.Resume] under which callback receives each call's progress reports.
//
// callback runs on the handler's goroutine, so it should return quickly. It never
// runs concurrently with itself, or for a call that has returned. call.Args is nil.
func ContextWithProgress(ctx context.Context, callback func(call Call, progress Progress)) context.Context {
	if callback == nil {
		return ctx
	}
	isProgressUsed.Store(true)
	return context.WithValue(ctx, progressKey{}, &progressReporter{listener: &progressListener{callback: callback}})
}

// isProgressUsed saves a context lookup for each call in a process with no listener.
var isProgressUsed atomic.Bool

type progressKey struct{}

type progressListener struct {
	mu       sync.Mutex // serializes callback, and guards progressReporter.stopped
	callback func(Call, Progress)
}

// A progressReporter connects one call to a listener. The one that
// ContextWithProgress creates has no call or registry.
type progressReporter struct {
	listener *progressListener
	call     Call
	registry *Registry
	stopped  bool
}

// invokeWithProgress is invokeCall with a reporter for c, if ctx has a listener. A
// call that a handler makes reports as that handler's call.
func (t *Turn) invokeWithProgress(ctx context.Context, c *batchCall) {
	if parent, ok := ctx.Value(progressKey{}).(*progressReporter); ok && parent.registry == nil {
		reporter := &progressReporter{listener: parent.listener, call: Call{ID: c.call.ID, Name: c.call.Name}, registry: t.registry}
		defer reporter.stopReports()
		ctx = context.WithValue(ctx, progressKey{}, reporter)
	}
	t.invokeCall(ctx, c)
}

func (r *progressReporter) stopReports() {
	r.listener.mu.Lock()
	defer r.listener.mu.Unlock()
	r.stopped = true
}
