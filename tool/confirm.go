package tool

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/toolspec"
)

// Confirmation is a call that waits for a person: a destructive one, one that the
// confirmation policy selects, or a write that repeats one whose outcome is unknown.
type Confirmation struct {
	// ID is what Approve, Resume and Deny take. It is random, works only for the
	// caller that made the call, and is never shown to the model. A call that
	// is sent again while it waits keeps its ID. It is empty in what an Approver
	// is given.
	ID string
	// Tool is the name of the tool.
	Tool string
	// Prompt is plain text for the person: a question, the tool's preview, then a line
	// for each argument. A warning comes first if the call repeats an unresolved write.
	Prompt string
	// Args is the JSON object of the arguments that Prompt lists: defaults are filled
	// in, and a writeOnly value is "(hidden)".
	Args json.RawMessage
	// ExpiresAt is when ID stops working. It is zero in what an Approver is given.
	ExpiresAt time.Time
}

// Approver asks a person whether a Confirmation's call may run, and waits for the
// decision. An error counts as a denial.
type Approver func(ctx context.Context, caller Caller, confirmation Confirmation) (approved bool, err error)

// The errors of Approve, Resume and Deny, in addition to those of the store.
var (
	// ErrNoConfirmation is for an id that never existed, has expired or is
	// another caller's.
	ErrNoConfirmation = errors.New("tool: no such confirmation; it may have expired")
	// ErrConfirmationDenied is for a confirmation that was declined.
	ErrConfirmationDenied = errors.New("tool: the confirmation was declined")
	// ErrConfirmationSpent is for a confirmation whose call has already run.
	ErrConfirmationSpent = errors.New("tool: the confirmation has already been used")
)

// Approve returns a capability token for the confirmation id, with which the
// model can repeat its call. The token is random, short-lived and valid only
// for that caller, tool and arguments. All the tokens of one confirmation share
// a single use. A mutating tool takes no token: while the token is valid, the
// model only has to repeat its call.
func (r *Registry) Approve(ctx context.Context, caller Caller, id string) (token string, err error) {
	c, err := r.findConfirmation(ctx, caller, id)
	if err != nil {
		return "", err
	}
	if err := getDecisionError(c.decision); err != nil {
		return "", err
	}
	token = c.name + rand.Text()
	changes := []Change{{Key: decisionPrefix + c.name}, {Key: tokenKey(token, c.digest), New: validToken, TTL: r.tokenTTL}}
	if t := r.byName[c.call.Name]; c.overrides != "" || t != nil && !toolspec.TakesToken(t.Effect) {
		// Only a value that changes has its TTL renewed.
		grant := record{state: stateApproved, owner: c.name, lease: time.Now().UnixMilli()}
		changes = append(changes, Change{Key: grantKey(c.overrides, c.digest), New: grant.String(), TTL: r.tokenTTL})
	}
	for {
		found, err := r.swapRecords(ctx, c.partition, changes...)
		if err != nil {
			return "", fmt.Errorf("tool: storing a token: %w", err)
		}
		if err := getDecisionError(found[0]); err != nil {
			return "", err
		}
		// A client that repeats a command finds the token that it stored itself.
		if matchesOldValues(changes, found) || found[1] != "" {
			return token, nil
		}
		changes[2].Old = found[2] // the grant of an earlier approval
	}
}

// Resume approves the confirmation id and runs its call, in a turn of its own
// and through every guard. Resuming it again replays the result.
//
// The error is set when the confirmation cannot be used; the outcome of the call
// itself is in the Result. Either way the Result holds an envelope for the model.
// Its ID is that of the original call, which already has a result. It has
// a new Confirmation if the call repeats an unresolved write that the prompt did
// not mention.
func (r *Registry) Resume(ctx context.Context, caller Caller, id string) (Result, error) {
	c, err := r.findConfirmation(ctx, caller, id)
	if err == nil && errors.Is(getDecisionError(c.decision), ErrConfirmationDenied) {
		err = ErrConfirmationDenied
	}
	if err != nil {
		out := r.rejectConfirmation(ctx, err)
		return out.buildResult(&c.call), err
	}
	resumed := &resumption{name: c.name, digest: c.digest, overrides: c.overrides}
	batchCalls := [1]batchCall{{call: c.call, resumed: resumed}}
	r.Turn(caller).runSingleCall(ctx, &batchCalls)
	return batchCalls[0].buildResult(), resumed.err
}

// Deny declines the confirmation id, and invalidates its tokens. It fails with
// ErrConfirmationSpent if the call has already run.
func (r *Registry) Deny(ctx context.Context, caller Caller, id string) error {
	if err := r.storeDenial(ctx, caller, id); !errors.Is(err, ErrConfirmationDenied) {
		return err
	}
	return nil
}

func (r *Registry) storeDenial(ctx context.Context, caller Caller, id string) error {
	c, err := r.findConfirmation(ctx, caller, id)
	if err != nil {
		return err
	}
	found, err := r.swapRecords(ctx, c.partition,
		Change{Key: decisionPrefix + c.name, New: record{state: stateDenied}.String(), TTL: r.getDecisionTTL()})
	if err != nil {
		return fmt.Errorf("tool: storing a denial: %w", err)
	}
	return getDecisionError(found[0])
}

// getDecisionTTL returns a TTL longer than that of a confirmation plus its tokens.
func (r *Registry) getDecisionTTL() time.Duration {
	return r.confirmationTTL + r.tokenTTL + time.Minute
}

// getDecisionError returns the error of a confirmation with this stored decision,
// or nil if there is no decision.
func getDecisionError(decision string) error {
	if decision == "" {
		return nil
	}
	if stored, _ := parseRecord(decision); stored.state == stateDenied {
		return ErrConfirmationDenied
	}
	return ErrConfirmationSpent
}

func (r *Registry) rejectConfirmation(ctx context.Context, err error) outcome {
	switch {
	case errors.Is(err, ErrConfirmationDenied):
		return rejectCall(errDeclined).withCause(err)
	case errors.Is(err, ErrNoConfirmation), errors.Is(err, ErrConfirmationSpent):
		return rejectCall(errConfirmationInvalid).withCause(err)
	}
	return r.rejectForStoreError(ctx, err)
}

// storedConfirmation is a confirmation as the store has it.
type storedConfirmation struct {
	partition Partition
	name      string
	call      Call
	digest    string
	overrides string
	decision  string
}

// overridesSeparator joins the digest in a rerun's waiting record to the owner
// of the attempt that it overrides.
const overridesSeparator = ":"

func (r *Registry) findConfirmation(ctx context.Context, caller Caller, id string) (storedConfirmation, error) {
	c := storedConfirmation{partition: getPartition(caller), name: confirmationName(id)}
	callName, ok := parseNamePrefix(id)
	if r.store == nil || !ok {
		return c, ErrNoConfirmation
	}
	found, err := r.swapRecords(ctx, c.partition, Change{Key: waitingPrefix + callName}, Change{Key: decisionPrefix + c.name})
	if err != nil {
		return c, fmt.Errorf("tool: reading a confirmation: %w", err)
	}
	waiting, err := parseRecord(found[0])
	switch {
	case found[0] == "":
		return c, ErrNoConfirmation
	case err != nil:
		return c, err
	case callName+waiting.owner != id:
		// The id is invalid, or a newer confirmation for the call has replaced it.
		return c, cmp.Or(getDecisionError(found[1]), ErrNoConfirmation)
	}
	c.call, c.decision = parseCall(waiting.body), found[1]
	c.digest, c.overrides, _ = strings.Cut(waiting.digest, overridesSeparator)
	return c, nil
}

// formatCall is the body of a waiting record: a line each for the tool's name and
// the quoted id of the call, then the raw arguments.
func formatCall(call Call) string {
	return call.Name + "\n" + strconv.Quote(call.ID) + "\n" + string(call.Args)
}

func parseCall(text string) Call {
	name, rest, _ := strings.Cut(text, "\n")
	quotedID, args, _ := strings.Cut(rest, "\n")
	id, _ := strconv.Unquote(quotedID)
	return Call{ID: id, Name: name, Args: []byte(args)}
}

// nameLength is the length of the hexadecimal prefix of an id, which names its
// call, and of a token, which names its confirmation. The rest is random.
const nameLength = 16

// parseNamePrefix returns the name that an id or a token starts with.
func parseNamePrefix(text string) (string, bool) {
	if len(text) <= nameLength {
		return "", false
	}
	// The name is untrusted input that becomes part of a store key.
	_, err := hex.DecodeString(text[:nameLength])
	return text[:nameLength], err == nil
}

// confirmationName returns the name under which decisions and tokens refer to a
// confirmation. It does not reveal the id.
func confirmationName(id string) string { return hashParts(id)[:nameLength] }

// validToken is what the store holds under a token's key.
var validToken = record{state: stateApproved}.String()

// tokenKey binds a token to a tool and its arguments: any other digest gives a key
// that is not in the store. The partition binds it to the caller.
func tokenKey(token, digest string) string { return tokenPrefix + hashParts(token, digest) }
