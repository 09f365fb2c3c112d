package tool

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Store keeps idempotency records, confirmations and tokens. It is a
// compare-and-swap over several keys that expire; the rules built on that live
// in this package, so every store behaves alike. tooltest.TestStore checks an
// implementation.
type Store interface {
	// Swap returns what each change's key holds, in order, with "" for a key
	// that is absent or has expired. If every key holds its change's Old value,
	// Swap also applies all the changes; otherwise it applies none. Reading,
	// comparing and applying are one atomic step.
	//
	// A store never drops a key before it expires. When full it returns
	// ErrStoreFull for a swap that would add a key, and still serves the others.
	// After any other error the swap may or may not have been applied.
	Swap(ctx context.Context, partition Partition, changes []Change) (found []string, err error)
}

// Partition groups the keys of one caller. No swap spans two partitions, so a
// store may shard by it.
type Partition struct {
	// ID is a hash of the caller, in hexadecimal. Equal keys in partitions with
	// different IDs are different keys.
	ID string
	// Tenant and User are the caller's, for a store that limits their space.
	Tenant string
	User   string
}

// Change is one key's part in a swap. A change whose New equals its Old only
// checks the key: its value and expiry are unchanged.
type Change struct {
	// Key is at most 80 printable ASCII characters, and occurs once in a swap.
	Key string
	// Old is what the key must hold; "" requires it to be absent.
	Old string
	// New is what it will hold; "" deletes it.
	New string
	// TTL is how long New is kept, from now.
	TTL time.Duration
}

// ErrStoreFull is what a Store returns, wrapped or not, when it has no capacity for
// another key.
var ErrStoreFull = errors.New("tool: the store is full")

// matchesOldValues reports whether a swap that found these values applies its changes.
func matchesOldValues(changes []Change, found []string) bool {
	for i, change := range changes {
		if found[i] != change.Old {
			return false
		}
	}
	return true
}

// swapRecords calls Store.Swap with a timeout, and converts a panic or a reply of
// the wrong length to an error.
func (r *Registry) swapRecords(ctx context.Context, partition Partition, changes ...Change) (found []string, err error) {
	if _, inProcess := r.store.(*MemoryStore); !inProcess {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.storeTimeout)
		defer cancel()
	}
	defer recoverTo(&err)
	found, err = r.store.Swap(ctx, partition, changes)
	if errors.Is(err, ErrStoreFull) && r.evictResult(ctx, partition, changes) {
		return r.swapRecords(ctx, partition, changes...)
	}
	if err == nil && len(found) != len(changes) {
		err = fmt.Errorf("tool: the store returned %d values for %d keys", len(found), len(changes))
	}
	return found, err
}

// rejectForStoreError returns the outcome of a write that did not start because the
// store failed.
func (r *Registry) rejectForStoreError(ctx context.Context, err error) outcome {
	if ctx.Err() != nil {
		return rejectCall(errContextCanceled).withCause(err)
	}
	r.getLogger().ErrorContext(ctx, "tool store failed; the write did not run", "error", err)
	if errors.Is(err, ErrStoreFull) {
		return rejectCall(errStoreCapacity).withCause(err)
	}
	return rejectCall(errStoreUnavailable).withCause(err)
}
