package tool

import (
	"maps"
	"strings"

	"github.com/toolgen/toolgen/tool/decode"
)

// Code says how a call ended.
type Code string

// The codes of a Result. Every one but OK is also the code of a failure envelope.
const (
	OK               Code = "ok"
	AuthFailed       Code = "auth_failed"
	QuotaExceeded    Code = "quota_exceeded"
	ValidationFailed Code = "validation_failed"
	NotFound         Code = "not_found"
	Conflict         Code = "conflict"
	Timeout          Code = "timeout"
	UpstreamFailed   Code = "upstream_failed"
	Internal         Code = "internal"
)

// getDefaults returns the default hint and retryable flag of a failure code.
func (c Code) getDefaults() (hint string, retryable bool) {
	switch c {
	case AuthFailed:
		return "This is not permitted. Tell the user; do not call again.", false
	case QuotaExceeded:
		return "A limit was reached. Call again later, or ask for less.", true
	case ValidationFailed:
		return "Fix the listed arguments and call again.", true
	case NotFound:
		return "Nothing matches. Check the identifiers with the user, or search for them.", false
	case Conflict:
		return "This conflicts with the current state. Look it up before deciding what to do.", false
	case Timeout:
		return "The call did not finish in time. Call again, asking for less if you can.", true
	case UpstreamFailed:
		return "A service that this tool depends on failed. Call again.", true
	case Internal:
		return "The tool failed. Tell the user and give them the id in the evidence; do not call again.", false
	}
	return "", false
}

func (c Code) isFailure() bool {
	hint, _ := c.getDefaults()
	return hint != ""
}

// impliesUnknownOutcome reports whether a write that declares this code may still have
// taken effect.
func (c Code) impliesUnknownOutcome() bool {
	return c == Timeout || c == UpstreamFailed || c == Internal
}

// Error is a failure that is meant for the model. A handler returns one,
// wrapped or not, to choose its envelope.
//
// From a write, it also guarantees that nothing changed, and so frees the
// idempotency key, unless Code is Timeout, UpstreamFailed or Internal.
type Error struct {
	// Code is any code but OK. With another value the model sees Internal.
	Code Code
	// Hint names the model's next action. Each code has a default.
	Hint string
	// Retryable overrides the code's default, as in new(false).
	Retryable *bool
	// Evidence holds data for the model, as JSON-shaped values.
	Evidence map[string]any
	// Err is the cause. It reaches Result.Err and never the model.
	Err error

	problems []decode.Problem
}

func (e *Error) Error() string {
	if e == nil {
		return "a nil *tool.Error"
	}
	parts := []string{string(e.Code)}
	if e.Hint != "" {
		parts = append(parts, e.Hint)
	}
	for _, p := range e.problems {
		parts = append(parts, strings.TrimSpace(p.Path+" "+p.Text))
	}
	if e.Err != nil {
		parts = append(parts, e.Err.Error())
	}
	return strings.Join(parts, ": ")
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error {
	if e == nil {
		return nil
	}
	return e.Err
}

func (e *Error) isRetryable() bool {
	if e.Retryable != nil {
		return *e.Retryable
	}
	_, retryable := e.Code.getDefaults()
	return retryable
}

// getHint returns e.Hint, or a default that agrees with e.retryable.
func (e *Error) getHint() string {
	switch hint, retryable := e.Code.getDefaults(); {
	case e.Hint != "":
		return e.Hint
	case retryable == e.isRetryable():
		return hint
	case retryable:
		return "The call failed, and a retry would fail too. Tell the user; do not call again."
	}
	return "The call failed, but a retry may succeed. Call again."
}

// withEvidence returns a copy of e with one more evidence entry. Handlers may share
// an Error between calls, so e is not modified.
func (e *Error) withEvidence(name string, value any) Error {
	c := *e
	c.Evidence = map[string]any{}
	maps.Copy(c.Evidence, e.Evidence)
	c.Evidence[name] = value
	return c
}
