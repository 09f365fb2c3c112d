package tool

import (
	"strings"

	"github.com/toolgen/toolgen/tool/decode"
)

// getField returns the field of c that //tool:bind names as source.
func (c *Caller) getField(source decode.Source) *string {
	switch source {
	case decode.Tenant:
		return &c.Tenant
	case decode.User:
		return &c.User
	}
	return &c.Conversation
}

// rejectUnboundCaller returns the outcome of a call whose caller has no usable
// value for a bound parameter, or no outcome if problems has no such problem.
func rejectUnboundCaller(problems []decode.Problem) outcome {
	for _, p := range problems {
		if err, ok := p.Err.(*decode.BindError); ok { //nolint:errorlint // Decode sets it directly; a wrapped one is from the user's own method.
			hint := "This call did not run: the session has no valid " + strings.ToLower(err.Source.String()) + ", which no argument can supply. Tell the user."
			return rejectCall(Error{Code: AuthFailed, Hint: hint}).withCause(err)
		}
	}
	return outcome{}
}
