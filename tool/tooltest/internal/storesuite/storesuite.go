// Package storesuite implements tooltest.TestStore, the conformance suite for [tool.Store].
package storesuite

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/toolgen/toolgen/tool"
)

// Run checks each rule in a new partition of store, and returns every violation.
// elapse advances the store's clock.
func Run(ctx context.Context, store tool.Store, elapse func(time.Duration)) error {
	var failures []error
	for _, rule := range storeRules {
		p := &storeProbe{ctx: ctx, store: store, elapse: elapse, partition: newPartition()}
		rule.check(p)
		if p.err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", rule.name, p.err))
		}
	}
	return errors.Join(failures...)
}

var storeRules = []struct {
	name  string
	check func(*storeProbe)
}{
	{"a swap adds, replaces and deletes", (*storeProbe).checkSingleKeySwap},
	{"a swap applies all of its changes or none", (*storeProbe).checkAllOrNone},
	{"keys and values are kept exactly", (*storeProbe).checkExactText},
	{"partitions are isolated", (*storeProbe).checkPartitionIsolation},
	{"keys expire as their last change says", (*storeProbe).checkExpiry},
	{"a swap is atomic", (*storeProbe).checkAtomicity},
}

// storeProbe runs swaps in one partition and records the first error.
type storeProbe struct {
	ctx       context.Context
	store     tool.Store
	elapse    func(time.Duration)
	partition tool.Partition
	err       error
}

func newPartition() tool.Partition {
	return tool.Partition{ID: fmt.Sprintf("%x", sha256.Sum256([]byte(rand.Text()))), Tenant: "tooltest"}
}

func storeChange(key, from, to string) tool.Change {
	return tool.Change{Key: key, Old: from, New: to, TTL: time.Hour}
}

func (p *storeProbe) applySwap(changes ...tool.Change) (found []string) {
	if p.err == nil {
		found, p.err = p.store.Swap(p.ctx, p.partition, changes)
	}
	if p.err == nil && len(found) != len(changes) {
		p.err = fmt.Errorf("a swap of %d keys returned %d values", len(changes), len(found))
	}
	if p.err != nil {
		return make([]string, len(changes))
	}
	return found
}

func (p *storeProbe) expectValues(what string, found []string, expected ...string) {
	if p.err == nil && !slices.Equal(found, expected) {
		p.err = fmt.Errorf("%s: found %.40q, expected %.40q", what, found, expected)
	}
}

func (p *storeProbe) readKeys(keys ...string) []string {
	changes := make([]tool.Change, len(keys))
	for i, key := range keys {
		changes[i].Key = key
	}
	return p.applySwap(changes...)
}

func (p *storeProbe) checkSingleKeySwap() {
	p.expectValues("adding a key", p.applySwap(storeChange("a", "", "1")), "")
	p.expectValues("adding it again", p.applySwap(storeChange("a", "", "2")), "1")
	p.expectValues("replacing another value", p.applySwap(storeChange("a", "0", "2")), "1")
	p.expectValues("deleting another value", p.applySwap(storeChange("a", "0", "")), "1")
	p.expectValues("replacing its value", p.applySwap(storeChange("a", "1", "2")), "1")
	p.expectValues("deleting its value", p.applySwap(storeChange("a", "2", "")), "2")
	p.expectValues("replacing a deleted key", p.applySwap(storeChange("a", "2", "3")), "")
	p.expectValues("afterwards", p.readKeys("a"), "")
}

func (p *storeProbe) checkAllOrNone() {
	p.applySwap(storeChange("b", "", "1"), storeChange("c", "", "2"), storeChange("d", "", "3"))
	changes := []tool.Change{storeChange("a", "", "x"), storeChange("b", "1", "y"), storeChange("c", "2", ""), storeChange("d", "3", "3"), {Key: "e"}}
	for i := range changes {
		spoiled := slices.Clone(changes)
		spoiled[i].Old = "other"
		p.expectValues("a swap with one wrong value", p.applySwap(spoiled...), "", "1", "2", "3", "")
	}
	p.expectValues("a swap after others that did not apply", p.applySwap(changes...), "", "1", "2", "3", "")
	p.expectValues("after a swap that applied", p.readKeys("a", "b", "c", "d", "e"), "x", "y", "", "3", "")
}

func (p *storeProbe) checkExactText() {
	keys := []string{"k", "K", "k ", "{k}", "k:*", `k'"\%_`, strings.Repeat("k", 79) + "1", strings.Repeat("k", 79) + "2"}
	values := []string{"0", "0.0", "a", "A", "a ", "a\r\n\x00\xff", "日本 🙂", strings.Repeat("long", 1<<19)}
	for i, key := range keys {
		p.expectValues("adding "+strconv.Quote(key), p.applySwap(storeChange(key, "", values[i])), "")
	}
	for i, key := range keys {
		p.applySwap(storeChange(key, values[i^1], "changed"))
	}
	p.expectValues("after swaps that expected similar values", p.readKeys(keys...), values...)
	for i, key := range keys {
		p.applySwap(storeChange(key, values[i], ""))
		p.expectValues("after deleting "+strconv.Quote(key), p.readKeys(key), "")
	}
}

func (p *storeProbe) checkPartitionIsolation() {
	first := p.partition
	p.applySwap(storeChange("a", "", "first"))
	p.partition = newPartition()
	p.expectValues("the same key in another partition", p.applySwap(storeChange("a", "", "second")), "")
	p.partition = first
	p.expectValues("back in the first", p.readKeys("a"), "first")
}

func (p *storeProbe) checkExpiry() {
	const shortTTL = 400 * time.Millisecond
	withShortTTL := func(change tool.Change) tool.Change {
		change.TTL = shortTTL
		return change
	}
	p.applySwap(storeChange("lasting", "", "1"), storeChange("shortened", "", "1"))
	start := time.Now()
	p.applySwap(withShortTTL(storeChange("brief", "", "1")), withShortTTL(storeChange("checked", "", "1")),
		withShortTTL(storeChange("extended", "", "1")), withShortTTL(storeChange("shortened", "1", "2")))
	found := p.applySwap(storeChange("checked", "1", "1"), storeChange("extended", "1", "2"))
	// On a machine that stalls, the short-lived keys may already have expired.
	extended := ""
	if time.Since(start) < shortTTL || slices.Equal(found, []string{"1", "1"}) {
		p.expectValues("before expiry", found, "1", "1")
		extended = "2"
	}
	p.elapse(shortTTL + 50*time.Millisecond)
	p.expectValues("the keys lasting, extended, brief, checked and shortened",
		p.readKeys("lasting", "extended", "brief", "checked", "shortened"), "1", extended, "", "", "")
	p.applySwap(storeChange("brief", "", "again"))
	p.expectValues("an expired key, added again", p.readKeys("brief"), "again")
}

// checkAtomicity has goroutines increment two counters concurrently. A store
// that is not atomic applies two swaps from one value, or returns unequal counters.
func (p *storeProbe) checkAtomicity() {
	const workerCount, incrementsPerWorker = 8, 25
	p.applySwap(storeChange("left", "", "0"), storeChange("right", "", "0"))
	probes := slices.Repeat([]storeProbe{*p}, workerCount)
	var race sync.WaitGroup
	for i := range probes {
		race.Go(func() { probes[i].incrementCounters(incrementsPerWorker, workerCount*incrementsPerWorker) })
	}
	race.Wait()
	for _, worker := range probes {
		if worker.err != nil {
			p.err = worker.err
		}
	}
	total := strconv.Itoa(workerCount * incrementsPerWorker)
	p.expectValues("the counters after "+total+" swaps applied", p.readKeys("left", "right"), total, total)
}

// incrementCounters applies the given number of increments. A failed swap means that another
// goroutine's succeeded, so the attempts never exceed total.
func (p *storeProbe) incrementCounters(increments, total int) {
	seen := 0
	for try := 0; try < total && increments > 0 && p.err == nil; try++ {
		from, to := strconv.Itoa(seen), strconv.Itoa(seen+1)
		found := p.applySwap(storeChange("left", from, to), storeChange("right", from, to))
		p.expectValues("two counters that only change together", found, found[0], found[0])
		seen, _ = strconv.Atoi(found[0])
		if found[0] == from {
			seen++
			increments--
		}
	}
}
