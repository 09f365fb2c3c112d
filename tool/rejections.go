package tool

import (
	"fmt"
	"time"
)

// The rejections that the guards send to the model. Each states whether anything ran, and what to
// do next.
var (
	errBatchLimit = Error{Code: QuotaExceeded, Retryable: new(false),
		Hint: "This call did not run: the turn has made too many tool calls. Call no more tools; tell the user what was done and what was not."}
	errNotAllowed = Error{Code: AuthFailed,
		Hint: "This call did not run: the tool is not available to this user. Tell the user; do not call it again."}
	errAllowListFailed = Error{Code: AuthFailed,
		Hint: "This call did not run: the user's permissions could not be checked at the moment. Tell the user."}
	errNoUser = Error{Code: AuthFailed,
		Hint: "This call did not run: changes need a signed-in user. Tell the user to sign in."}
	errRetryLimit = Error{Code: QuotaExceeded, Retryable: new(false),
		Hint: "This call did not run: the tool has failed too often in this turn. Tell the user what went wrong; do not call it again."}
	errContextCanceled = Error{Code: Timeout,
		Hint: "This call did not run: the request was cancelled or ran out of time. Call again if it is still needed."}

	errAfterFailedWrite = Error{Code: Conflict, Retryable: new(true),
		Hint: "This call did not run, because an earlier change in the same batch did not succeed. Deal with that first, then call again if it is still needed."}
	errAfterUnknownWrite = Error{Code: Conflict, Retryable: new(true),
		Hint: "This call did not run, because the outcome of an earlier change in the same batch is unknown. Check what happened first, then call again if it is still needed."}

	errKeyReused = Error{Code: Conflict, Retryable: new(true),
		Hint: "This call did not run: its idempotency_key was already used with other arguments. If this is a new action, send it with a new key."}
	errStillRunning = Error{Code: Conflict, Retryable: new(true),
		Hint: "This call did not run: an identical one is still running. Call again with the same idempotency_key to get its result."}
	errRunningUnderOtherKey = Error{Code: Conflict, Evidence: map[string]any{"outcome": "running"},
		Hint: "This call did not run: the same action is still running under another idempotency_key. " + checkHint}
	errEarlierOutcomeUnknown = Error{Code: Conflict, Evidence: map[string]any{"outcome": "unknown"},
		Hint: "This call did not run: the same action was started before and its outcome is unknown. " + checkHint}

	errStoreUnavailable = Error{Code: UpstreamFailed,
		Hint: "This call did not run: changes cannot be recorded at the moment. Call again with the same idempotency_key, or tell the user to try later."}
	errStoreCapacity = Error{Code: QuotaExceeded,
		Hint: "This call did not run: there is no room to record more changes at the moment. Call again later, or tell the user."}

	errConfirmationRequired = Error{Code: AuthFailed, Evidence: map[string]any{"confirmation": "required"},
		Hint: confirmationHint + " If they confirm, you may be given a capability_token to send with the same arguments. Never make one up."}
	errDeclined = Error{Code: AuthFailed, Evidence: map[string]any{"confirmation": "declined"},
		Hint: "This call did not run: the user declined it. Do not call again unless they ask."}
	errApproverFailed = Error{Code: AuthFailed,
		Hint: "This call did not run: it needs a person's confirmation, and nobody could be asked. Tell the user."}
	errConfirmationInvalid = Error{Code: AuthFailed,
		Hint: "This call did not run: its confirmation has expired or was already answered. Ask the user whether they still want it."}
)

const (
	confirmationHint = "This call did not run: a person must confirm it. Tell the user that it waits for their confirmation, and stop."
	checkHint        = "Check what happened with a read-only tool, or tell the user. Do not repeat it under a new idempotency_key unless they ask."
	unknownHint      = "The outcome is unknown: the change may or may not have been made. " + checkHint
	lastAttemptHint  = "This tool has failed again and will not run any more in this turn. Tell the user what went wrong."
)

// newUnresolvedError rejects a write that repeats the attempt earlier.
// confirmation is "required" or "declined".
func newUnresolvedError(earlier actionRecord, confirmation string) Error {
	evidence := map[string]any{"outcome": "unknown", "ran_at": formatTimestamp(earlier.getUpdateTime()), "confirmation": confirmation}
	if earlier.state == stateDone {
		evidence["outcome"] = "succeeded"
	}
	return Error{Code: Conflict, Evidence: evidence,
		Hint: "This call did not run: " + earlier.describeAttempt() + " Check what happened with a read-only tool, or tell the user. It runs a second time only if they confirm that."}
}

// newStaleKeyError rejects a key that is probably another conversation's.
func newStaleKeyError(ranAt time.Time) Error {
	return Error{Code: Conflict, Retryable: new(true), Evidence: map[string]any{"ran_at": formatTimestamp(ranAt)},
		Hint: "This call did not run: the same action already succeeded with this idempotency_key at " + formatPastTime(ranAt) +
			", probably in another conversation. If this is a new action, send it with a new key."}
}

func newUnknownToolError(suggestions []string) Error {
	names := make([]any, len(suggestions))
	for i, name := range suggestions {
		names[i] = name
	}
	hint := "There is no tool of that name. Call one of the tools that you were given, by its exact name."
	if len(suggestions) > 0 {
		hint = "There is no tool of that name. If you meant " + suggestions[0] + ", call it by that exact name."
	}
	return Error{Code: NotFound, Retryable: new(true), Hint: hint, Evidence: map[string]any{"nearest": names}}
}

func newFanOutError(effect Effect, limit int) Error {
	return Error{Code: QuotaExceeded, Evidence: map[string]any{"limit": limit},
		Hint: fmt.Sprintf("This call did not run: one response may hold at most %d %s calls. Send it again in your next response.", limit, effect)}
}
