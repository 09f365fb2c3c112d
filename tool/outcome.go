package tool

// outcome is how a call ended. The zero outcome means that the call is undecided.
type outcome struct {
	// envelope is always set for a success; a failure's is written on demand.
	envelope     []byte
	fullEnvelope []byte // nil unless envelope was shortened
	content      Content
	failure      *Error
	cause        error
	confirmation *Confirmation
	// rejected marks a guard's own rejection, which the repair cap does not count.
	rejected bool
	// unknown marks a write that may or may not have taken effect.
	unknown  bool
	replayed bool
}

func rejectCall(failure Error) outcome {
	return outcome{failure: &failure, cause: &failure, rejected: true}
}

func (o outcome) withCause(cause error) outcome {
	o.cause = cause
	return o
}

func (o *outcome) isDecided() bool { return o.envelope != nil || o.failure != nil }

// isCountedFailure reports whether the repair cap counts the outcome.
func (o *outcome) isCountedFailure() bool {
	return o.failure != nil && !o.rejected && o.failure.isRetryable()
}

func (o *outcome) buildResult(call *Call) (r Result) {
	o.fillResult(call, &r)
	return r
}

// fillResult sets r, which must be zero. Returning a Result by value measurably
// slows a small call.
func (o *outcome) fillResult(call *Call, r *Result) {
	r.ID, r.Name = call.ID, call.Name
	if o.failure == nil {
		r.Code, r.JSON, r.Replayed = OK, o.envelope, o.replayed
		r.FullJSON = o.envelope
		if o.fullEnvelope != nil {
			r.FullJSON = o.fullEnvelope
		}
		if o.content != nil {
			r.Content = o.content
		}
		return
	}
	if o.envelope == nil {
		o.envelope = buildFailureEnvelope(o.failure)
	}
	r.Code, r.JSON, r.Err, r.Confirmation = o.failure.Code, o.envelope, o.cause, o.confirmation
	r.FullJSON = o.envelope
}
