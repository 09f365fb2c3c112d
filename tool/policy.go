package tool

import (
	"context"
	"errors"
)

// WithConfirmationPolicy has policy decide, for each mutating or destructive call,
// whether a person must confirm it. It runs after the interceptors, and an error
// or a panic denies the call. Without a policy, only destructive calls are confirmed.
func WithConfirmationPolicy(policy func(ctx context.Context, call Invocation) (required bool, err error)) Option {
	return func(s *settings) error {
		s.policy = policy
		return requireNonNil("WithConfirmationPolicy", policy != nil)
	}
}

var errPolicyFailed = Error{Code: AuthFailed,
	Hint: "This call did not run: the service could not decide whether it needs a person's confirmation. Tell the user."}

// applyPolicy sets w.needsApproval. The outcome is decided only if the policy fails.
func (w *write) applyPolicy(ctx context.Context, req request) outcome {
	r := w.turn.registry
	w.needsApproval = w.tool.Effect == Destructive || w.resumed != nil
	if r.policy == nil {
		return outcome{}
	}
	required, err := w.callPolicy(ctx, req)
	if err == nil {
		w.needsApproval = required || w.resumed != nil
		return outcome{}
	}
	// A denial says that nothing ran, which is false if this key has already run.
	if out := w.checkReplay(ctx); out.isDecided() {
		return out
	}
	if _, isForModel := errors.AsType[*Error](err); isForModel {
		out := r.mapError(ctx, w.tool, err)
		out.rejected, out.unknown = true, false
		return out
	}
	r.getLogger().ErrorContext(ctx, "tool confirmation policy failed; the call did not run", "tool", w.tool.Name, "error", err)
	return rejectCall(errPolicyFailed).withCause(err)
}

func (w *write) callPolicy(ctx context.Context, req request) (required bool, err error) {
	defer recoverTo(&err)
	return w.turn.registry.policy(ctx, w.turn.buildInvocation(w.call, req))
}

// isAlwaysConfirmed reports whether every call to t needs a prompt, whose size
// can then be checked before the interceptors run.
func (r *Registry) isAlwaysConfirmed(t *Tool) bool { return t.Effect == Destructive && r.policy == nil }
