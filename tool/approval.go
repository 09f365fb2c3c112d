package tool

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/toolgen/toolgen/internal/toolspec"
)

// approval names the store keys that a claim must consume and check. They are empty
// when no approval is needed, or when an Approver has just approved.
type approval struct {
	decisionKey string
	tokenKey    string
	// overrides is the owner of the unresolved attempt that the person was warned of.
	overrides string
}

// resumption carries a person's approval from Resume to the write.
type resumption struct {
	name      string
	digest    string
	overrides string
	// err is set if the confirmation cannot be used.
	err error
}

// admitWithApproval is one round of admitWrite for a call that needs a person's
// approval: w.needsApproval is set, or it repeats an unresolved write. It returns
// neither a claim nor an outcome when w.unresolved has become another attempt.
func (w *write) admitWithApproval(ctx context.Context) (*claim, outcome) {
	r, owner := w.turn.registry, w.unresolved.owner
	if (owner != "" || !r.isAlwaysConfirmed(w.tool)) && (hasTooManyValues(w.call.Args, r.maxPromptBytes) || !r.promptFits(w.tool, w.arguments.normalized)) {
		if owner != "" {
			return nil, rejectCall(errEarlierOutcomeUnknown)
		}
		return nil, w.rejectLongPromptUnlessReplayed(ctx)
	}
	approved, err := w.findApproval(ctx)
	if err != nil {
		return nil, r.rejectForStoreError(ctx, err)
	}
	if approved.decisionKey != "" {
		if acquired, out := w.acquireClaim(ctx, approved); acquired != nil || out.isDecided() || w.unresolved.owner != owner {
			return acquired, out
		}
	}
	if out := w.checkOpenTransaction(ctx); out.isDecided() {
		return nil, out
	}
	if r.approver != nil {
		return w.admitWithApprover(ctx)
	}
	return nil, w.requestApproval(ctx)
}

// findApproval returns what Approve may have granted the call, for a claim to
// check, or the zero approval.
func (w *write) findApproval(ctx context.Context) (approved approval, _ error) {
	if w.tool.Effect == Destructive {
		name, ok := parseNamePrefix(w.token)
		if !ok {
			return approval{}, nil
		}
		approved = approval{decisionKey: decisionPrefix + name, tokenKey: tokenKey(w.token, w.digest)}
	}
	if w.unresolved.owner == "" && w.tool.Effect == Destructive {
		return approved, nil
	}
	found, err := w.turn.registry.swapRecords(ctx, w.partition, Change{Key: grantKey(w.unresolved.owner, w.digest)})
	if err != nil {
		return approval{}, err
	}
	grant, _ := parseRecord(found[0])
	decisionKey := decisionPrefix + grant.owner
	if grant.state != stateApproved || w.tool.Effect == Destructive && approved.decisionKey != decisionKey {
		return approval{}, nil
	}
	approved.decisionKey, approved.overrides = decisionKey, w.unresolved.owner
	return approved, nil
}

func (w *write) admitResumed(ctx context.Context) (*claim, outcome) {
	r := w.turn.registry
	// A newer release may decode the stored call differently from what the prompt showed.
	w.resumed.err = ErrNoConfirmation
	if w.resumed.digest == w.digest {
		approved := approval{decisionKey: decisionPrefix + w.resumed.name, overrides: w.resumed.overrides}
		if acquired, out := w.acquireClaim(ctx, approved); acquired != nil || out.isDecided() || !w.unresolved.permitsClaim(approved) {
			w.resumed.err = nil
			return acquired, out
		}
		w.resumed.err = ErrConfirmationSpent
		if found, err := r.swapRecords(ctx, w.partition, Change{Key: approved.decisionKey}); err == nil && found[0] != "" {
			w.resumed.err = getDecisionError(found[0])
		}
	}
	return nil, r.rejectConfirmation(ctx, w.resumed.err)
}

// admitWithApprover calls the Approver, unless the stored records decide the call.
func (w *write) admitWithApprover(ctx context.Context) (*claim, outcome) {
	owner := w.unresolved.owner
	if out := w.checkReplay(ctx); out.isDecided() || w.unresolved.owner != owner {
		return nil, out
	}
	confirmation, out := w.buildConfirmation(ctx)
	if out.isDecided() {
		return nil, out
	}
	switch approved, err := w.callApprover(ctx, confirmation); {
	case err != nil:
		w.turn.registry.getLogger().ErrorContext(ctx, "tool approver failed; the call did not run", "tool", w.tool.Name, "error", err)
		return nil, rejectCall(errApproverFailed).withCause(err)
	case !approved && owner != "":
		return nil, rejectCall(newUnresolvedError(w.unresolved, "declined")).withCause(ErrConfirmationDenied)
	case !approved:
		return nil, rejectCall(errDeclined).withCause(ErrConfirmationDenied)
	}
	return w.acquireClaim(ctx, approval{overrides: owner})
}

func (w *write) callApprover(ctx context.Context, confirmation Confirmation) (approved bool, err error) {
	defer recoverTo(&err)
	return w.turn.registry.approver(ctx, w.turn.caller, confirmation)
}

// requestApproval stores the call as a pending confirmation, unless the stored
// records decide it.
func (w *write) requestApproval(ctx context.Context) outcome {
	r, owner := w.turn.registry, w.unresolved.owner
	if w.tool.Preview != nil {
		// The preview of a call that has already run would fail, in place of its replay.
		if out := w.checkReplay(ctx); out.isDecided() || w.unresolved.owner != owner {
			return out
		}
	}
	confirmation, out := w.buildConfirmation(ctx)
	if out.isDecided() {
		return out
	}
	confirmation.ExpiresAt = time.UnixMilli(time.Now().Add(r.confirmationTTL).UnixMilli()) // as precise as the index
	confirmation.ID, out = w.storeConfirmation(ctx)
	if confirmation.ID == "" {
		return out
	}
	if err := r.indexConfirmation(ctx, w.partition, confirmation); errors.Is(err, errIndexFull) {
		return rejectCall(errTooManyWaiting)
	} else if err != nil {
		return r.rejectForStoreError(ctx, err)
	}
	failure := errConfirmationRequired
	if w.unresolved.owner != "" {
		failure = newUnresolvedError(w.unresolved, "required")
	} else if !toolspec.TakesToken(w.tool.Effect) {
		failure.Hint = confirmationHint
	}
	if w.token != "" {
		failure = failure.withEvidence(toolspec.TokenParameter, "not valid for this call: it is unknown, expired, used, or for other arguments")
	}
	out = rejectCall(failure)
	out.confirmation = &confirmation
	return out
}

// storeConfirmation returns the id of the call's confirmation, the outcome of a call
// that needs none, or neither when w.unresolved has become another attempt. A
// call that is sent again while it waits renews its confirmation: were there two,
// approving both could run it twice. For the same reason the reruns of one
// unresolved attempt share a confirmation, which holds the latest of them.
func (w *write) storeConfirmation(ctx context.Context) (id string, _ outcome) {
	r, owner := w.turn.registry, w.unresolved.owner
	name := hashParts(cmp.Or(owner, w.getCallKey()), w.digest)[:nameLength]
	newRecord := record{state: stateWaiting, digest: w.digest, owner: rand.Text(), body: formatCall(w.call)}
	if owner != "" {
		newRecord.digest += overridesSeparator + owner
	}
	waiting, seen := newRecord, ""
	// Four rounds suffice unless decisions arrive between consecutive swaps.
	for range maxSwapRounds {
		id, waiting.lease = name+waiting.owner, time.Now().UnixMilli()
		changes := append(w.buildChecks(),
			Change{Key: waitingPrefix + name, Old: seen, New: waiting.String(), TTL: r.confirmationTTL},
			Change{Key: decisionPrefix + confirmationName(id)})
		found, err := w.swapRecords(ctx, changes)
		if err != nil {
			return "", r.rejectForStoreError(ctx, err)
		}
		if matchesOldValues(changes, found) {
			return id, outcome{}
		}
		if out := w.inspectRecords(ctx, found); out.isDecided() || w.unresolved.owner != owner {
			return "", out
		}
		stored, err := parseRecord(found[2])
		seen = found[2]
		switch {
		case seen != "" && err != nil:
			return "", r.reportInternalError(ctx, w.tool, err)
		case seen != "" && stored.owner != waiting.owner:
			waiting = stored
			if owner != "" {
				waiting.body = newRecord.body
			}
		case seen == "" || found[3] != "": // It has expired or has been decided.
			waiting = newRecord
		case seen != changes[2].Old:
			return id, outcome{} // A duplicate has just renewed it.
		}
	}
	return "", r.rejectForStoreError(ctx, errRecordContention)
}
