package redisstore_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/redisstore/internal/testredis"
)

const (
	fleetWrites = 10_000
	duplicates  = 8 // of each write, sent at about the same time
	senders     = 16
)

// fleet is three processes that share one Redis, and what they have answered.
type fleet struct {
	t        *testing.T
	redis    *testredis.Server
	replicas []replicaProcess
	ledger   string
	sent     atomic.Int64

	mu           sync.Mutex
	acknowledged map[string]string // from an invoice to its receipt
	orphaned     map[string]bool   // the invoices that were sent to a process that died
}

type decodedEnvelope struct {
	OK, Replayed, Retryable bool
	Data                    string
	Code                    tool.Code
	Evidence                struct{ Outcome string }
}

func newFleet(t *testing.T, timeout time.Duration) *fleet {
	f := &fleet{
		t: t, redis: testredis.Start(t),
		ledger: filepath.Join(t.TempDir(), "ledger"), acknowledged: map[string]string{}, orphaned: map[string]bool{},
	}
	must(t, os.WriteFile(f.ledger, nil, 0o600))
	for range 3 {
		f.replicas = append(f.replicas, startReplica(t, f.redis.Addr, f.ledger, timeout))
	}
	return f
}

func (f *fleet) sendCall(replica int, call tool.Call) (a decodedEnvelope, err error) {
	var envelope []byte
	if err := f.replicas[replica%len(f.replicas)].Call("Replica.Call", call, &envelope); err != nil {
		return decodedEnvelope{Retryable: true}, err
	}
	return a, json.Unmarshal(envelope, &a)
}

func (f *fleet) sendRefund(replica int, invoice string) decodedEnvelope {
	a, err := f.sendCall(replica, testtool.Refund(invoice, "key of "+invoice))
	f.mu.Lock()
	defer f.mu.Unlock()
	if err != nil {
		f.orphaned[invoice] = true
	}
	if a.OK {
		if earlier, ok := f.acknowledged[invoice]; ok && earlier != a.Data {
			f.t.Errorf("invoice %s has the receipts %s and %s", invoice, earlier, a.Data)
		}
		f.acknowledged[invoice] = a.Data
	}
	return a
}

// runLoad sends the writes to each replica in turn, and calls midway once a third
// of them have gone.
func (f *fleet) runLoad(midway func()) {
	var sending sync.WaitGroup
	defer sending.Wait()
	for range senders {
		sending.Go(func() {
			for n := int(f.sent.Add(1) - 1); n < fleetWrites; n = int(f.sent.Add(1) - 1) {
				// Only a write that a live replica has taken to Redis counts.
				for replica := n; !f.t.Failed(); replica++ {
					if a := f.sendRefund(replica, strconv.Itoa(n/duplicates)); a.OK || a.Code == tool.Conflict {
						break
					}
					time.Sleep(time.Millisecond)
				}
			}
		})
	}
	waitUntil(f.t, "the load", func() bool { return f.sent.Load() > fleetWrites/3 })
	midway()
}

// readLedger reads the ledger, in which no invoice may stand twice.
func (f *fleet) readLedger() map[string]string {
	text, err := os.ReadFile(f.ledger)
	must(f.t, err)
	receipts := map[string]string{}
	for line := range strings.Lines(string(text)) {
		invoice, receipt, _ := strings.Cut(strings.TrimSpace(line), " ")
		if _, again := receipts[invoice]; again {
			f.t.Errorf("invoice %s was refunded twice", invoice)
		}
		receipts[invoice] = receipt
	}
	return receipts
}

// startBlockedCall returns once the first replica is inside the gated write's handler.
func (f *fleet) startBlockedCall() <-chan decodedEnvelope {
	answered := make(chan decodedEnvelope, 1)
	go func() { answered <- f.sendRefund(0, "gated") }()
	waitUntil(f.t, "the gated handler", func() bool { return f.readLedger()["gated"] != "" })
	return answered
}

// checkLedger sends every write once more, and checks all answers against the ledger.
func (f *fleet) checkLedger() {
	unknown := 0
	for n := range fleetWrites / duplicates {
		invoice := strconv.Itoa(n)
		waitUntil(f.t, "the result for invoice "+invoice, func() bool {
			_, acknowledged := f.acknowledged[invoice]
			a := f.sendRefund(1, invoice)
			lost := a.Evidence.Outcome == "unknown" && f.orphaned[invoice] && !acknowledged
			if lost {
				unknown++
			}
			return a.OK || lost
		})
	}
	runs := f.readLedger()
	for invoice, receipt := range f.acknowledged {
		if runs[invoice] != receipt {
			f.t.Errorf("invoice %s was acknowledged as %q, and ran as %q", invoice, receipt, runs[invoice])
		}
	}
	f.t.Logf("%d writes of %d keys: %d runs, %d results, %d unknown", fleetWrites, fleetWrites/duplicates, len(runs), len(f.acknowledged), unknown)
}

func TestFleetRunsEachKeyOnce(t *testing.T) {
	t.Parallel()
	f := newFleet(t, 0)
	f.runLoad(func() {})
	f.checkLedger()
}

func TestFleetSurvivesAKillInsideAHandler(t *testing.T) {
	t.Parallel()
	// The timeout ends a dead process's lease, so that the test need not wait it out.
	f := newFleet(t, 2*time.Second)
	f.runLoad(func() {
		f.startBlockedCall()
		must(t, f.replicas[0].process.Kill())
	})
	f.replicas[0] = startReplica(t, f.redis.Addr, f.ledger, 0)
	var last decodedEnvelope
	waitUntil(t, "the lease to end", func() bool {
		last = f.sendRefund(0, "gated")
		return !last.Retryable
	})
	if last.Code != tool.Conflict || last.Evidence.Outcome != "unknown" {
		t.Errorf("the write that was killed is answered with %+v", last)
	}
	f.checkLedger()
}

func TestFleetSurvivesARedisRestart(t *testing.T) {
	t.Parallel()
	f := newFleet(t, 0)
	f.runLoad(func() {
		gated := f.startBlockedCall()
		f.redis.Kill()
		defer f.redis.Restart()

		var checks sync.WaitGroup
		for i := range f.replicas {
			checks.Go(func() {
				if a, err := f.sendCall(i, tool.Call{Name: "get_invoice", Args: []byte(`{"id":"a"}`)}); !a.OK {
					t.Errorf("a read during the outage got %+v, %v", a, err)
				}
				if a := f.sendRefund(i, fmt.Sprint("outage", i)); a.Code != tool.UpstreamFailed || !a.Retryable {
					t.Errorf("a write during the outage got %+v", a)
				}
			})
		}
		if err := f.replicas[0].Call("Replica.Open", true, nil); err != nil || !(<-gated).OK {
			t.Errorf("a write that ended during the outage was not ok (%v)", err)
		}
		checks.Wait()
		for invoice := range f.readLedger() {
			if strings.HasPrefix(invoice, "outage") {
				t.Errorf("%s ran during the outage", invoice)
			}
		}
	})
	waitUntil(t, "the result that Redis missed", func() bool { return f.sendRefund(2, "gated").Replayed })
	waitUntil(t, "a rejected write to run", func() bool { return f.sendRefund(0, "outage0").OK })
	f.checkLedger()
}
