package tool

import (
	"container/heap"
	"context"
	"strings"
	"sync"
	"time"
)

const (
	defaultCapacity = 256 << 20
	// entryOverhead estimates the bytes of an entry in the map and the
	// heap, excluding its text.
	entryOverhead = 320
)

// MemoryStore is a Store for a service that runs as one process. Its records
// end with the process.
//
// It is bounded, and a tenant may grow only while it holds less than remains
// free. One tenant therefore takes at most half of the capacity that the
// others leave, and cannot fill the store for them. The same rule divides a tenant's
// capacity among its users.
type MemoryStore struct {
	mu       sync.Mutex
	capacity int
	used     int
	byTenant map[string]int
	byUser   map[userKey]int
	entries  map[entryKey]*entry
	expiry   expiryHeap
}

// NewMemoryStore returns a store of 256 MiB. It starts no goroutine: expired
// records are dropped as it is used.
func NewMemoryStore() *MemoryStore {
	return NewMemoryStoreSize(defaultCapacity)
}

// NewMemoryStoreSize returns a store of about the given number of bytes. The
// results of writes that are already running are kept even beyond that.
func NewMemoryStoreSize(bytes int) *MemoryStore {
	return &MemoryStore{capacity: bytes, byTenant: map[string]int{}, byUser: map[userKey]int{}, entries: map[entryKey]*entry{}}
}

// Swap implements Store.
func (s *MemoryStore) Swap(_ context.Context, partition Partition, changes []Change) ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	for len(s.expiry) > 0 && !now.Before(s.expiry[0].expires) {
		s.removeEntry(s.expiry[0])
	}

	found := make([]string, len(changes))
	for i, change := range changes {
		if e := s.entries[entryKey{partition.ID, change.Key}]; e != nil {
			found[i] = e.value
		}
	}
	if !matchesOldValues(changes, found) {
		return found, nil
	}
	if !s.hasCapacity(partition, changes) {
		return nil, ErrStoreFull
	}
	for _, change := range changes {
		if change.New != change.Old {
			s.applyChange(partition, change, now)
		}
	}
	return found, nil
}

func (s *MemoryStore) hasCapacity(partition Partition, changes []Change) bool {
	added, user := 0, userKey{partition.Tenant, partition.User}
	for _, change := range changes {
		if change.Old == "" && change.New != "" {
			added += entrySize(user, entryKey{partition.ID, change.Key}, change.New)
		}
	}
	// A byte that the tenant adds is also one less that is free, hence the half.
	tenantFreeBytes := (s.capacity-s.used-s.byTenant[user.tenant])/2 - added
	return added == 0 || s.byUser[user]+added <= tenantFreeBytes
}

func (s *MemoryStore) applyChange(partition Partition, change Change, now time.Time) {
	key := entryKey{partition.ID, change.Key}
	if old := s.entries[key]; old != nil {
		s.removeEntry(old)
	}
	if change.New == "" {
		return
	}
	// The names may be slices of a whole request, which the entry must not keep alive.
	user := userKey{strings.Clone(partition.Tenant), strings.Clone(partition.User)}
	e := &entry{key: key, user: user, value: change.New, expires: now.Add(change.TTL)}
	s.entries[key] = e
	heap.Push(&s.expiry, e)
	s.addUsage(user, entrySize(user, key, e.value))
}

func (s *MemoryStore) removeEntry(e *entry) {
	delete(s.entries, e.key)
	heap.Remove(&s.expiry, e.index)
	s.addUsage(e.user, -entrySize(e.user, e.key, e.value))
}

// addUsage adds bytes to a user's total. Results are stored unconditionally, so
// concurrent writes can exceed the largest share of a user, a quarter of the
// capacity. The excess blocks that user alone.
func (s *MemoryStore) addUsage(user userKey, bytes int) {
	before, maxShare := s.byUser[user], s.capacity/4
	s.byUser[user] = before + bytes
	if before+bytes == 0 {
		delete(s.byUser, user)
	}
	shared := min(before+bytes, maxShare) - min(before, maxShare)
	s.used += shared
	s.byTenant[user.tenant] += shared
	if s.byTenant[user.tenant] == 0 {
		delete(s.byTenant, user.tenant)
	}
}

type userKey struct{ tenant, user string }

type entryKey struct{ partition, key string }

type entry struct {
	key     entryKey
	user    userKey
	value   string
	expires time.Time
	index   int // in the expiry heap
}

func entrySize(user userKey, key entryKey, value string) int {
	return entryOverhead + len(user.tenant) + len(user.user) + len(key.partition) + len(key.key) + len(value)
}

// expiryHeap has the entry that expires first at its top.
type expiryHeap []*entry

func (h expiryHeap) Len() int           { return len(h) }
func (h expiryHeap) Less(i, j int) bool { return h[i].expires.Before(h[j].expires) }

func (h expiryHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *expiryHeap) Push(x any) {
	e := x.(*entry)
	e.index = len(*h)
	*h = append(*h, e)
}

func (h *expiryHeap) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	return e
}
