package tool_test

import (
	"context"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

// fillStore writes for a tenant until the store rejects, and returns how many it took.
func fillStore(t *testing.T, reg *tool.Registry, tenant string) int {
	t.Helper()
	for n := 0; ; n++ {
		// A tenant gains no capacity by having more users.
		caller := tool.Caller{Tenant: tenant, User: strconv.Itoa(n)}
		if result := reg.Turn(caller).Call(t.Context(), newRefundCall("a", "k")); result.Code != tool.OK {
			expectResults(t, "quota_exceeded+retry", result)
			expectError(t, result.Err, tool.ErrStoreFull)
			return n
		}
	}
}

func TestFullStoreRejectsAndEvictsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newHarnessWithStore(t, tool.NewMemoryStoreSize(100<<10))
		expectResults(t, "ok", r.sendCall(newRefundCall("first", "k")))
		firstCount := fillStore(t, r.Registry, "acme")
		expectResults(t, "replayed ok", r.sendCall(newRefundCall("first", "k")), r.sendCall(newLookupCall("a")))
		if other := fillStore(t, r.Registry, "other"); firstCount < 50 || other < firstCount*2/5 {
			t.Errorf("after one tenant took %d writes, another had capacity for %d", firstCount, other)
		}
		time.Sleep(24 * time.Hour)
		if again := fillStore(t, r.Registry, "acme"); again < firstCount {
			t.Errorf("a day later there was capacity for %d writes, not %d", again, firstCount)
		}
	})
}

func TestResultIsKeptThoughItOverfillsTheStore(t *testing.T) {
	r := newHarnessWithStore(t, tool.NewMemoryStoreSize(10<<10))
	r.setHandler(func(context.Context, testtool.Args) (any, error) { return strings.Repeat("x", 20<<10), nil })
	expectResults(t, "ok replayed quota_exceeded+retry", r.sendCall(newRefundCall("a", "k")), r.sendCall(newRefundCall("a", "k")), r.sendCall(newRefundCall("b", "k2")))
}

func TestOneUserLeavesCapacityForTheTenant(t *testing.T) {
	for name, concurrent := range map[string]bool{"in sequence": false, "concurrently": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newHarnessWithStore(t, tool.NewMemoryStoreSize(2<<20))
				r.setHandler(func(context.Context, testtool.Args) (any, error) {
					time.Sleep(time.Second)
					return strings.Repeat("x", 16<<10), nil
				})
				for index := range 200 {
					// A user gains no capacity by having more conversations.
					turn := r.Turn(tool.Caller{Tenant: defaultCaller.Tenant, User: defaultCaller.User, Conversation: strconv.Itoa(index)})
					if concurrent {
						go turn.Call(t.Context(), newRefundCall("a", "k"))
					} else {
						turn.Call(t.Context(), newRefundCall("a", "k"))
					}
				}
				time.Sleep(2 * time.Second)
				colleague := r.Turn(tool.Caller{Tenant: defaultCaller.Tenant, User: "u2"})
				expectResults(t, "quota_exceeded+retry ok ok", r.sendCall(newRefundCall("a", "k")),
					colleague.Call(t.Context(), newRefundCall("a", "k")), colleague.Call(t.Context(), newRefundCall("b", "k2")))
			})
		})
	}
}

func TestNilPointerStoreIsRejected(t *testing.T) {
	for _, store := range []tool.Store{(*tool.MemoryStore)(nil), (*testtool.FaultyStore)(nil)} {
		if _, err := tool.NewRegistry(testtool.Echo(), tool.WithStore(store)); err == nil || !strings.Contains(err.Error(), "WithStore was given a nil *") {
			t.Errorf("a nil %T gave the error %v", store, err)
		}
	}
}

func liveBytes() int {
	runtime.GC()
	runtime.GC() // empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestStoreCountsTheMemoryThatItUses(t *testing.T) {
	const size = 8 << 20
	before := liveBytes()
	reg, err := tool.NewRegistry(testtool.Echo(), tool.WithStore(tool.NewMemoryStoreSize(size)), tool.WithLogger(silent))
	expectError(t, err, nil)
	for tenant := range 8 {
		fillStore(t, reg, strconv.Itoa(tenant))
	}
	if used := liveBytes() - before; used < size*3/4 || used > size*5/4 {
		t.Errorf("a full store of %d bytes takes %d", size, used)
	}
	runtime.KeepAlive(reg)
}
