package sqltest

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/toolgen/toolgen/internal/testing/testpostgres"
	"github.com/toolgen/toolgen/tool"
)

func TestExactlyOnceOnPostgreSQL(t *testing.T) {
	server := testpostgres.Start(t)
	direct := backend{driver: "pgx"}.createDatabase(t, server)
	var faults faultCounts
	onSQL := direct.connectThrough(server, startProxy(t, server, faults.selectRandomFault))
	onPool := onSQL
	onPool.driver = "pgxpool"
	f := newFleet(t, direct, 10_000, onSQL, onPool, onPool)
	f.runUntil(f.keyCount / 2)
	requireNoError(t, server.Crash()) // with calls in flight
	requireNoError(t, server.Restart())
	f.runUntil(f.keyCount)
	f.verifyLedger()
	t.Logf("%d commit requests and %d commit replies dropped, 1 server crash", faults[dropRequest].Load(), faults[dropReply].Load())
	if faults[dropRequest].Load() == 0 || faults[dropReply].Load() == 0 {
		t.Error("the proxy did not inject both commit faults")
	}
}

func TestExactlyOnceOnSQLite(t *testing.T) {
	b := backend{driver: "sqlite", dsn: "_pragma=journal_mode(wal)"}.createDatabase(t, nil)
	f := newFleet(t, b, 1000, b, b, b)
	f.runUntil(f.keyCount)
	f.verifyLedger()
}

const (
	// maxOpenKeys is how many keys are in progress at once.
	maxOpenKeys = 12
	// expectedKillCount is the mean number of kills in a run.
	expectedKillCount = 30
)

// fleet sends each key to every worker at once, and retries each of those calls
// until it succeeds. Faults follow its progress, not the clock.
type fleet struct {
	t        *testing.T
	database backend
	keyCount int
	replicas []*replica
	events   chan event

	startedCount, finishedCount int
	// remainingCalls counts, for each open key, the calls that have not succeeded.
	remainingCalls map[string]int
	receipts       map[string]string
	counts         map[string]int
}

type replica struct {
	backend
	*worker
	inFlight map[string]bool
}

// event is a reply of a replica, its exit, or the end of a retry's delay.
type event struct {
	replica       *replica
	reply         reply
	exited, retry bool
}

func newFleet(t *testing.T, database backend, keyCount int, backends ...backend) *fleet {
	database.openMigratedStore(t)
	f := &fleet{
		t: t, database: database, keyCount: keyCount, events: make(chan event, 1024),
		remainingCalls: map[string]int{}, receipts: map[string]string{}, counts: map[string]int{},
	}
	for _, b := range backends {
		f.replicas = append(f.replicas, &replica{backend: b, inFlight: map[string]bool{}})
		f.startReplica(f.replicas[len(f.replicas)-1])
	}
	return f
}

// startReplica starts a process, and resends the calls that the last one lost.
func (f *fleet) startReplica(r *replica) {
	w := startWorker(f.t, r.backend)
	r.worker = w
	go func() {
		for reply := range w.replies {
			f.events <- event{replica: r, reply: reply}
		}
		f.events <- event{replica: r, exited: true}
	}()
	for id := range r.inFlight {
		f.counts["interrupted"]++
		f.sendCall(r, id)
	}
}

func (f *fleet) sendCall(r *replica, id string) {
	f.counts["calls"]++
	r.inFlight[id] = true
	r.sendLine(id)
}

func (f *fleet) runUntil(finishedCount int) {
	for lastProgress := time.Now(); f.finishedCount < finishedCount; {
		for len(f.remainingCalls) < maxOpenKeys && f.startedCount < f.keyCount {
			id := strconv.Itoa(f.startedCount)
			f.startedCount++
			f.remainingCalls[id], lastProgress = len(f.replicas), time.Now()
			for _, r := range f.replicas {
				f.sendCall(r, id)
			}
			if rand.N(f.keyCount) < expectedKillCount {
				process := f.replicas[rand.N(len(f.replicas))].process
				time.AfterFunc(rand.N(5*time.Millisecond), func() { _ = process.Kill() }) // it may be dead already
			}
		}
		select {
		case e := <-f.events:
			f.handleEvent(e)
		case <-time.After(time.Second):
		}
		if time.Since(lastProgress) > 2*testTimeout {
			f.t.Fatalf("no progress on the keys %v; counts: %v", f.remainingCalls, f.counts)
		}
	}
}

func (f *fleet) handleEvent(e event) {
	id, receipt := e.reply.ID, e.reply.Envelope.Data
	delete(e.replica.inFlight, id)
	switch {
	case e.exited:
		f.counts["kills"]++
		f.startReplica(e.replica)
	case e.retry:
		f.sendCall(e.replica, id)
	case e.reply.Code != tool.OK:
		outcome := e.reply.Envelope.Evidence.Outcome
		f.counts[string(e.reply.Code)+"/"+outcome]++
		if outcome == "unknown" {
			f.t.Fatalf("key %s has an unknown outcome: %+v", id, e.reply)
		}
		e.retry = true
		time.AfterFunc(10*time.Millisecond, func() { f.events <- e })
	default:
		if e.reply.Replayed {
			f.counts["replayed"]++
		}
		if earlier, ok := f.receipts[id]; ok && earlier != receipt {
			f.t.Errorf("key %s has the results %q and %q", id, earlier, receipt)
		}
		f.receipts[id] = receipt
		f.remainingCalls[id]--
		if f.remainingCalls[id] == 0 {
			delete(f.remainingCalls, id)
			f.finishedCount++
		}
	}
}

// verifyLedger checks that each key has one row, with the receipt that its callers received.
func (f *fleet) verifyLedger() {
	db := f.database.openDB(f.t)
	defer db.Close()
	rows, err := db.QueryContext(f.t.Context(), "SELECT id, receipt FROM ledger")
	requireNoError(f.t, err)
	defer rows.Close()
	for rows.Next() {
		var id, receipt string
		requireNoError(f.t, rows.Scan(&id, &receipt))
		if f.receipts[id] != receipt {
			f.t.Errorf("key %s has a row with the receipt %q, which no caller received", id, receipt)
		}
		delete(f.receipts, id)
	}
	requireNoError(f.t, rows.Err())
	if len(f.receipts) > 0 || f.counts["kills"] == 0 {
		f.t.Errorf("%d keys have no row after %d kills; expected none, after at least one kill", len(f.receipts), f.counts["kills"])
	}
	f.t.Logf("%d keys: %v", f.keyCount, f.counts)
}
