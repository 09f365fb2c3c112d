package testtool

import (
	"context"
	"errors"
	"sync"

	"github.com/toolgen/toolgen/tool"
)

// Fault is the injected failure of one swap.
type Fault int

// The faults of a store across a network.
const (
	None      Fault = iota
	Rejected        // it is not applied, and fails
	ReplyLost       // it is applied, and fails
	Repeated        // it is applied, its reply is lost, and the client sends it again
	Hangs           // it is not applied, and returns when its context ends
	Panics
)

// ErrStore is the error of a swap that was made to fail.
var ErrStore = errors.New("the store is unreachable")

// FaultyStore forwards swaps to Store, except where a fault is injected.
// Like a store across a network, it rejects a context that has ended.
type FaultyStore struct {
	Store tool.Store

	mu           sync.Mutex
	queuedFaults []Fault
	defaultFault Fault
	swapCount    int
}

// QueueFaults sets the faults of the next swaps, one each.
func (s *FaultyStore) QueueFaults(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queuedFaults = faults
}

// SetDefaultFault sets the fault of every swap that QueueFaults does not cover.
func (s *FaultyStore) SetDefaultFault(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.defaultFault = fault
}

// TakeSwapCount returns the number of swaps since it was last called.
func (s *FaultyStore) TakeSwapCount() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := s.swapCount
	s.swapCount = 0
	return n
}

func (s *FaultyStore) takeFault() Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.swapCount++
	if len(s.queuedFaults) == 0 {
		return s.defaultFault
	}
	fault := s.queuedFaults[0]
	s.queuedFaults = s.queuedFaults[1:]
	return fault
}

// Swap implements tool.Store.
func (s *FaultyStore) Swap(ctx context.Context, partition tool.Partition, changes []tool.Change) ([]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	switch fault := s.takeFault(); fault {
	case Rejected:
		return nil, ErrStore
	case Hangs:
		<-ctx.Done()
		return nil, ctx.Err()
	case Panics:
		panic("in the store")
	case ReplyLost, Repeated:
		if _, err := s.Store.Swap(ctx, partition, changes); err != nil || fault == ReplyLost {
			return nil, errors.Join(ErrStore, err)
		}
	}
	return s.Store.Swap(ctx, partition, changes)
}
