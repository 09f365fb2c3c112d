package tool_test

import (
	"context"
	"flag"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

// TestStateMachine drives two replicas on one store through calls, retries under
// the same key and new ones, approvals, timeouts, store faults and the passing of time. A model, which has
// no store, predicts the result of each transition and whether a
// handler may run. Pass -rapid.seed and -rapid.checks to search further.
func TestStateMachine(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.steps": "60", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			expectError(t, f.Value.Set(value), nil)
		}
	}
	seen := map[string]int{}
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			m := newMachine(t, rt, seen)
			defer m.finishHeld(rt)
			rt.Repeat(map[string]func(*rapid.T){
				"": m.waitForQuiescence, "refund": m.sendRefund, "cancel": m.sendCancel, "useToken": m.useToken, "retry": m.retryCall, "retryWithNewKey": m.retryWithNewKey,
				"approve": m.approveConfirmation, "resume": m.resumeConfirmation, "deny": m.denyConfirmation, "wait": m.advanceTime, "finishHeld": m.finishHeld, "newTurn": m.newTurn, "list": m.listConfirmations,
			})
		})
	})
	for _, path := range []string{"ran", "replayed", "other arguments", "unknown", "unresolved", "unresolved in another turn", "unresolved on another replica", "unresolved expired", "rerun resumed", "rerun approved", "late result", "stale key", "asked", "asked again", "token used", "resumed", "store failed", "key expired", "policy decided refund_invoice", "policy decided cancel_invoice", "listed",
		"committed", "commit reply lost", "commit lost", "rolled back", "approval restored", "approval consumed by a rollback"} {
		if seen[path] == 0 {
			t.Errorf("no step took the path %q", path)
		}
	}
	t.Log(seen)
}

// scope is what an idempotency key is kept under.
type scope struct {
	caller    tool.Caller
	tool, key string
}

// action is a write as the model sends it.
type action struct {
	scope
	invoice string
}

type modelRecord struct {
	invoice string
	data    string      // "" while the outcome is unknown
	held    chan string // takes the ending of a handler that has outlasted its timeout
	run     int
	ended   time.Time
	expires time.Time
	// overridden is the unresolved attempt that this run replaced.
	overridden *modelUnresolved
}

// modelUnresolved is an attempt that blocks its action under other keys.
type modelUnresolved struct {
	run     int
	turn    *modelTurn
	held    bool
	expires time.Time
}

type modelConfirmation struct {
	action
	id, decision string
	expires      time.Time
	overrides    int // the run that the prompt warned of, or 0
}

// omitKey returns what identifies the action under any key.
func (a action) omitKey() action {
	a.key = ""
	return a
}

// grantScope is an action under any key, and the run that it overrides, or 0.
type grantScope struct {
	action
	overrides int
}

// needsConfirmation is the confirmation policy. It inverts the default for the invoice "c".
func needsConfirmation(toolName, invoice string) bool {
	return (toolName != "refund_invoice") != (invoice == "c")
}

type modelToken struct {
	text    string
	of      *modelConfirmation
	expires time.Time
}

type modelTurn struct {
	*tool.Turn // nil for Resume
	replica    *harness
}

type machine struct {
	t        *testing.T
	seen     map[string]int
	replicas []*harness
	turns    map[tool.Caller]*modelTurn
	sent     []action
	// transactional has the names of the tools that are transactional in this run.
	transactional map[string]bool

	records       map[scope]*modelRecord
	unresolved    map[action]*modelUnresolved
	grants        map[grantScope]modelToken
	confirmations []*modelConfirmation
	tokens        []modelToken
	deadlines     []time.Time

	// What the next handler does, and how many have started.
	ending           string
	held             chan string
	faultsAfterStart []testtool.Fault
	runs             int
}

var (
	machineCallers = []tool.Caller{defaultCaller, {Tenant: "acme", User: "u2"}}
	endings        = []string{"succeeds", "succeeds", "declines", "fails", "panics"}
	storeFailures  = []testtool.Fault{testtool.Rejected, testtool.ReplyLost, testtool.Hangs, testtool.Panics}
)

func drawChoice[T any](t *rapid.T, what string, choices ...T) T {
	if len(choices) == 0 {
		t.Skip("there is no", what)
	}
	return rapid.SampledFrom(choices).Draw(t, what)
}

func newMachine(t *testing.T, rt *rapid.T, seen map[string]int) *machine {
	m := &machine{t: t, seen: seen, records: map[scope]*modelRecord{}, unresolved: map[action]*modelUnresolved{}, grants: map[grantScope]modelToken{}}
	store := tool.NewMemoryStore()
	m.transactional = map[string]bool{}
	for _, name := range []string{"refund_invoice", "cancel_invoice"} {
		m.transactional[name] = drawChoice(rt, "transactional", false, false, true)
	}
	for range 2 {
		r := &harness{t: t, store: &testtool.FaultyStore{Store: store}}
		tools := testtool.All(func(context.Context, testtool.Args) (any, error) { return m.handleCall(r) })
		for i := range tools {
			tools[i].Transactional = m.transactional[tools[i].Name]
		}
		var err error
		r.Registry, err = tool.NewRegistry(tools, tool.WithStore(transactionalStore{r.store}), tool.WithTimeout(time.Second), tool.WithMaxRetries(1000), tool.WithMaxBatches(1000), tool.WithLogger(silent),
			tool.WithConfirmationPolicy(func(_ context.Context, call tool.Invocation) (bool, error) {
				return needsConfirmation(call.Tool.Name, call.Args.(testtool.Args).ID), nil
			}))
		expectError(t, err, nil)
		m.replicas = append(m.replicas, r)
	}
	m.newTurn(rt)
	return m
}

func (m *machine) handleCall(r *harness) (any, error) {
	r.mu.Lock()
	m.runs++
	run, ending, held := m.runs, m.ending, m.held
	r.store.QueueFaults(m.faultsAfterStart...)
	r.mu.Unlock()
	if ending == "hangs" {
		ending = <-held
	}
	switch ending {
	case "declines":
		return nil, &tool.Error{Code: tool.NotFound}
	case "fails":
		return nil, errHandler
	case "panics":
		panic(errHandler)
	}
	return run, nil
}

func (m *machine) newTurn(t *rapid.T) {
	m.turns = map[tool.Caller]*modelTurn{}
	for _, caller := range machineCallers {
		r := m.drawReplica(t)
		m.turns[caller] = &modelTurn{r.Turn(caller), r}
	}
}

func (m *machine) drawReplica(t *rapid.T) *harness { return m.replicas[drawChoice(t, "replica", 0, 1)] }

func (m *machine) addDeadline(d time.Duration) time.Time {
	m.deadlines = append(m.deadlines, time.Now().Add(d))
	return time.Now().Add(d)
}

// waitForQuiescence clears the store's faults and waits for the retry queues to empty. It
// then advances past any near expiry, whose exact moment other tests check.
func (m *machine) waitForQuiescence(t *rapid.T) {
	const margin = 20 * time.Second
	for _, r := range m.replicas {
		r.store.QueueFaults()
		r.store.SetDefaultFault(testtool.None)
	}
	time.Sleep(2 * time.Second)
	for slices.ContainsFunc(m.deadlines, func(d time.Time) bool { return time.Until(d).Abs() < margin }) {
		time.Sleep(margin)
	}
	synctest.Wait()
	maps.DeleteFunc(m.records, func(_ scope, r *modelRecord) bool {
		expired := r.held == nil && time.Now().After(r.expires)
		if expired {
			m.seen["key expired"]++
		}
		return expired
	})
	maps.DeleteFunc(m.unresolved, func(_ action, u *modelUnresolved) bool {
		expired := !u.held && time.Now().After(u.expires)
		if expired {
			m.seen["unresolved expired"]++
		}
		return expired
	})
}

func (m *machine) advanceTime(t *rapid.T) {
	d := drawChoice(t, "time", time.Minute, time.Minute, 4*time.Minute, 40*time.Minute, 13*time.Hour)
	if d > time.Hour {
		m.finishHeld(t)
	}
	time.Sleep(d)
}

func (m *machine) finishHeld(t *rapid.T) {
	for _, a := range m.sent {
		if r := m.records[a.scope]; r != nil && r.held != nil {
			// Drawing here would fail once rapid has ended the run.
			ending := endings[(m.runs+len(m.sent))%len(endings)]
			r.held <- ending
			synctest.Wait()
			m.recordEnding(action{a.scope, r.invoice}, r, ending)
		}
	}
	m.waitForQuiescence(t)
}

// recordStart gives the key and the action to the run that has just started.
func (m *machine) recordStart(turn *modelTurn, a action) *modelRecord {
	r := &modelRecord{invoice: a.invoice, data: strconv.Itoa(m.runs), run: m.runs}
	if earlier := m.unresolved[a.omitKey()]; earlier != nil {
		// Once it is replaced, nothing renews or resolves it.
		r.overridden = new(*earlier)
		if earlier.held {
			r.overridden.held, r.overridden.expires = false, m.addDeadline(time.Hour)
		}
	}
	m.records[a.scope], m.unresolved[a.omitKey()] = r, &modelUnresolved{run: m.runs, turn: turn, held: true}
	return r
}

func (m *machine) recordEnding(a action, r *modelRecord, ending string) {
	if ending == "hangs" {
		r.held = m.held
		return
	}
	late := r.held != nil
	r.held, r.ended, r.expires = nil, time.Now(), m.addDeadline(24*time.Hour)
	m.addDeadline(10 * time.Minute)
	if ending == "declines" {
		delete(m.records, a.scope)
	} else if ending != "succeeds" {
		r.data = ""
	}
	switch u := m.unresolved[a.omitKey()]; {
	case u == nil || u.run != r.run:
	case ending == "declines" && r.overridden != nil:
		m.unresolved[a.omitKey()] = r.overridden
	case ending == "declines", ending == "succeeds" && !late:
		delete(m.unresolved, a.omitKey())
	default:
		u.held, u.expires = false, m.addDeadline(time.Hour)
	}
}

// getBlockingRun returns the run that blocks a under a free key, or 0.
func (m *machine) getBlockingRun(a action) int {
	if u := m.unresolved[a.omitKey()]; u != nil {
		return u.run
	}
	return 0
}

func (m *machine) drawAction(t *rapid.T, name string) action {
	return action{scope{drawChoice(t, "caller", machineCallers...), name, drawChoice(t, "key", "k1", "k2", "k3", "k4")}, drawChoice(t, "invoice", "a", "b", "c")}
}

func (m *machine) sendRefund(t *rapid.T) {
	m.sendAction(t, m.drawAction(t, "refund_invoice"), modelToken{})
}
func (m *machine) retryCall(t *rapid.T) {
	m.sendAction(t, drawChoice(t, "call", m.sent...), modelToken{})
}

func (m *machine) retryWithNewKey(t *rapid.T) {
	a := drawChoice(t, "call", m.sent...)
	a.key = "new" + strconv.Itoa(len(m.sent))
	m.sendAction(t, a, modelToken{})
}

func (m *machine) sendCancel(t *rapid.T) {
	m.sendAction(t, m.drawAction(t, "cancel_invoice"), modelToken{text: drawChoice(t, "token", "", "", "yes", "0123456789abcdefMADEUP")})
}

func (m *machine) useToken(t *rapid.T) {
	token := drawChoice(t, "token", m.tokens...)
	a := token.of.action
	m.sendAction(t, drawChoice(t, "call", a, a, m.drawAction(t, "cancel_invoice"), action{scope{a.caller, "delete_invoice", a.key}, a.invoice}), token)
}

func (m *machine) sendAction(t *rapid.T, a action, token modelToken) {
	call, turn := newRefundCall(a.invoice, a.key), m.turns[a.caller]
	if a.tool != call.Name {
		call = newCancelCall(a.invoice, a.key, token.text)
		call.Name = a.tool
	}
	blocking := m.getBlockingRun(a)
	if a.tool == "refund_invoice" {
		token = m.grants[grantScope{a.omitKey(), blocking}] // it has no capability_token
	}
	var approved *modelConfirmation
	if c := token.of; c != nil && time.Now().Before(token.expires) && c.omitKey() == a.omitKey() {
		approved = c
	}
	if blocking == 0 && !needsConfirmation(a.tool, a.invoice) {
		approved = nil // the call consumes no approval
	}
	m.sent = append(m.sent, a)
	ran := m.checkAttempt(t, turn, a, approved, func() tool.Result { return turn.Call(context.Background(), call) })
	if ran && blocking != 0 {
		m.seen["rerun approved"]++
	} else if ran && a.invoice == "c" {
		m.seen["policy decided "+a.tool]++
	} else if ran && approved != nil {
		m.seen["token used"]++
	}
}

// checkAttempt makes a call under a fault, and checks it against the model.
func (m *machine) checkAttempt(t *rapid.T, turn *modelTurn, a action, approved *modelConfirmation, call func() tool.Result) (ran bool) {
	m.ending, m.held, m.faultsAfterStart = drawChoice(t, "ending", append(endings, "hangs")...), make(chan string), nil
	fault := drawChoice(t, "fault", "none", "none", "none", "repeats", "before", "after")
	switch fault {
	case "repeats":
		turn.replica.store.SetDefaultFault(testtool.Repeated)
	case "before":
		turn.replica.store.QueueFaults(drawChoice(t, "failure", storeFailures...))
	case "after":
		m.faultsAfterStart = []testtool.Fault{drawChoice(t, "failure", storeFailures...), drawChoice(t, "failure", storeFailures...)}
	}
	commitFault := testtool.None
	if m.transactional[a.tool] && fault == "after" {
		m.faultsAfterStart = nil
		if m.ending == "succeeds" {
			commitFault = drawChoice(t, "commit failure", testtool.ReplyLost, testtool.Rejected)
			m.faultsAfterStart = []testtool.Fault{commitFault, testtool.Rejected} // the first read of the record fails too
		}
	}

	path, expected := m.predictResult(turn, a, approved)
	if path == "ran" && commitFault == testtool.Rejected {
		expected = "upstream_failed+retry"
	} else if path == "ran" && m.transactional[a.tool] && m.ending == "hangs" {
		expected = "timeout+retry"
	}
	if fault == "before" && m.transactional[a.tool] && path != "ran" {
		turn.replica.store.QueueFaults() // checkOpenTransaction would retry the fault
	} else if fault == "before" {
		path, expected = "store failed", "upstream_failed+retry"
	}
	m.seen[path]++
	before, stored := m.runs, m.records[a.scope]
	result := call()
	synctest.Wait()
	ran = m.runs > before
	if summarizeResults(m.t, result) != expected || ran != (path == "ran") || m.runs > before+1 {
		t.Fatalf("%+v: %d runs and %s, expected %s (%s)", a, m.runs-before, result.JSON, expected, path)
	}
	if data := string(parseEnvelope(m.t, result).Data); path == "replayed" && data != stored.data {
		t.Fatalf("%+v replayed %s, expected %s", a, data, stored.data)
	}

	// Resuming a consumed confirmation creates no new one.
	asks := path == "unresolved" || path == "asked" && turn.Turn != nil
	if confirmation := result.Confirmation; asks != (confirmation != nil) || asks && strings.HasPrefix(confirmation.Prompt, "Warning") != (path == "unresolved") {
		t.Fatalf("%+v: the confirmation is %+v on the path %q", a, confirmation, path)
	}
	if asks {
		m.recordConfirmation(t, a, result.Confirmation.ID)
	}

	switch u := m.unresolved[a.omitKey()]; {
	case ran && m.transactional[a.tool]:
		m.recordTransaction(turn, a, approved, commitFault)
	case ran:
		m.recordEnding(a, m.recordStart(turn, a), m.ending)
		if approved != nil {
			approved.decision = "spent"
		}
	case (path == "replayed" || path == "stale key") && u != nil && u.run == stored.run:
		m.seen["late result"]++
		delete(m.unresolved, a.omitKey())
	case path == "unresolved" && u.turn.replica != turn.replica:
		m.seen["unresolved on another replica"]++
	case path == "unresolved" && u.turn != turn:
		m.seen["unresolved in another turn"]++
	}
	return ran
}

// predictResult is the model: the rules for a write, in their order.
func (m *machine) predictResult(turn *modelTurn, a action, approved *modelConfirmation) (path, summary string) {
	stored, blocking := m.records[a.scope], m.getBlockingRun(a)
	resumed, unconsumed := turn.Turn == nil, approved != nil && approved.decision == ""
	switch {
	case stored != nil && stored.invoice != a.invoice:
		return "other arguments", "conflict+retry"
	case stored != nil && (stored.data == "" || stored.held != nil):
		return "unknown", "conflict"
	case stored != nil && a.caller.Conversation == "" && !resumed && time.Since(stored.ended) > 10*time.Minute:
		return "stale key", "conflict+retry"
	case stored != nil:
		return "replayed", "replayed"
	case blocking != 0 && (approved == nil || approved.overrides != blocking || !unconsumed && !resumed):
		return "unresolved", "conflict"
	case (resumed || needsConfirmation(a.tool, a.invoice)) && !unconsumed:
		return "asked", "auth_failed"
	}
	return "ran", map[string]string{"succeeds": "ok", "declines": "not_found", "fails": "internal", "panics": "internal", "hangs": "timeout"}[m.ending]
}

func (c *modelConfirmation) isPending() bool { return time.Now().Before(c.expires) }

func (m *machine) recordConfirmation(t *rapid.T, a action, id string) {
	blocking := m.getBlockingRun(a)
	for _, c := range m.confirmations {
		// The reruns of one attempt share a confirmation under any key.
		same := c.overrides == blocking && (blocking != 0 || c.action == a)
		pending := same && c.isPending() && c.decision == ""
		if pending != (c.id == id) {
			t.Fatalf("%+v got the confirmation %s beside %+v", a, id, c)
		}
		if pending {
			m.seen["asked again"]++
			c.action, c.expires = a, m.addDeadline(time.Hour)
			return
		}
		if same {
			c.expires = time.Time{}
		}
	}
	m.confirmations = append(m.confirmations, &modelConfirmation{action: a, id: id, expires: m.addDeadline(time.Hour), overrides: blocking})
}

// drawConfirmation draws a confirmation and the caller who decides it, usually its own.
func (m *machine) drawConfirmation(t *rapid.T) (c *modelConfirmation, caller tool.Caller, found bool) {
	c = drawChoice(t, "confirmation", m.confirmations[max(0, len(m.confirmations)-3):]...)
	caller = drawChoice(t, "caller", c.caller, c.caller, machineCallers[0], machineCallers[1])
	return c, caller, caller == c.caller && c.isPending()
}

func (m *machine) listConfirmations(t *rapid.T) {
	caller := drawChoice(t, "caller", machineCallers...)
	var got, expected []string
	for _, c := range m.confirmations {
		if c.caller == caller && c.isPending() && c.decision == "" {
			expected = append(expected, c.id)
			m.seen["listed"]++
		}
	}
	listed, err := m.drawReplica(t).ListConfirmations(context.Background(), caller)
	for _, c := range listed {
		got = append(got, c.ID)
	}
	if err != nil || !slices.Equal(got, expected) {
		t.Fatalf("listed %v (%v), expected %v", got, err, expected)
	}
}

func (m *machine) approveConfirmation(t *rapid.T) {
	c, caller, found := m.drawConfirmation(t)
	token, err := m.drawReplica(t).Approve(context.Background(), caller, c.id)
	if (err == nil) != (found && c.decision == "") {
		t.Fatalf("approving %+v as %s: %v", c, caller.User, err)
	}
	if err == nil {
		m.tokens = append(m.tokens, modelToken{token, c, m.addDeadline(5 * time.Minute)})
		m.grants[grantScope{c.omitKey(), c.overrides}] = m.tokens[len(m.tokens)-1]
	}
}

func (m *machine) denyConfirmation(t *rapid.T) {
	c, caller, found := m.drawConfirmation(t)
	err := m.drawReplica(t).Deny(context.Background(), caller, c.id)
	// Denying again may succeed, or find that the confirmation has gone.
	if c.decision != "denied" && (err == nil) != (found && c.decision == "") {
		t.Fatalf("denying %+v as %s: %v", c, caller.User, err)
	}
	if err == nil {
		c.decision = "denied"
	}
}

func (m *machine) resumeConfirmation(t *rapid.T) {
	c, caller, found := m.drawConfirmation(t)
	r := m.drawReplica(t)
	resume := func() tool.Result {
		result, _ := r.Resume(context.Background(), caller, c.id)
		return result
	}
	if found && c.decision != "denied" {
		if ran := m.checkAttempt(t, &modelTurn{replica: r}, c.action, c, resume); ran && c.overrides != 0 {
			m.seen["rerun resumed"]++
		} else if ran {
			m.seen["resumed"]++
		}
		return
	}
	before := m.runs
	if result := resume(); result.Code != tool.AuthFailed || m.runs != before {
		t.Fatalf("resuming %+v as %s: %s", c, caller.User, result.JSON)
	}
}
