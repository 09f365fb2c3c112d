package tool

import (
	"bytes"
	"context"
	"errors"
)

// ErrConfirmationMismatch is for a confirmation that belongs to another tool,
// other arguments or another idempotency key.
var ErrConfirmationMismatch = errors.New("tool: the confirmation belongs to a different call")

// CheckRetry verifies that call is the one that the confirmation id waits for.
// A protocol in which the client repeats its call with the id, as MCP does, must
// check before Resume or Deny, since a gateway authorizes the repeated call.
// It changes nothing. With an error, the Result holds an envelope for the model.
func (r *Registry) CheckRetry(ctx context.Context, caller Caller, id string, call Call) (Result, error) {
	c, err := r.findConfirmation(ctx, caller, id)
	if err != nil {
		out := r.rejectConfirmation(ctx, err)
		return out.buildResult(&call), err
	}
	if !r.Turn(caller).isSameWrite(ctx, c.call, call) {
		out := rejectCall(errConfirmationInvalid).withCause(ErrConfirmationMismatch)
		return out.buildResult(&call), ErrConfirmationMismatch
	}
	return Result{}, nil
}

// isSameWrite compares decoded arguments, because calls that differ only in
// formatting or coercions share one confirmation.
func (t *Turn) isSameWrite(ctx context.Context, a, b Call) bool {
	if a.Name != b.Name {
		return false
	}
	if bytes.Equal(a.Args, b.Args) {
		return true
	}
	first, second := t.decodeAgain(ctx, a).write, t.decodeAgain(ctx, b).write
	return first != nil && second != nil && first.getCallKey() == second.getCallKey() && first.digest == second.digest
}

// decodeAgain returns the request of call. Its write is nil unless call is a valid
// guarded write.
func (t *Turn) decodeAgain(ctx context.Context, call Call) request {
	r := t.registry
	c := batchCall{call: call, tool: r.byName[call.Name]}
	if c.tool == nil || len(call.Args) > r.maxArgumentBytes {
		return request{}
	}
	buffers := r.acquireBuffers(len(call.Args))
	defer buffers.releaseBuffers()
	r.resetDecoder(&callerContext{ctx, t}, &buffers.Decoder, c.tool, call.Args)
	req, _, _ := t.decodeRequest(&c, buffers) // a problem or an error leaves req.write nil
	return req
}
