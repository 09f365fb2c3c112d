package glue

import "strings"

// A GenerationError reports a reply that is not a complete answer: it was malformed,
// filtered, refused or cut off.
type GenerationError struct {
	// Reason is the provider's stop reason, or empty if the reply has none.
	Reason string
	// Detail is the provider's explanation, if any.
	Detail string
	// Retryable reports that the output was malformed, so the same request may succeed.
	Retryable bool
}

func (e *GenerationError) Error() string {
	if e.Reason == "" {
		return "glue: the model's reply ended without a stop reason"
	}
	return strings.TrimSuffix("glue: the model's reply failed with the stop reason "+e.Reason+": "+e.Detail, ": ")
}
