package tool_test

import (
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

func TestEveryUnacknowledgedClaimOfAnOutageIsReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const writeCount = 3000
		store := tool.NewMemoryStore()
		first, second := newHarnessWithStore(t, store), newHarnessWithStore(t, store)
		first.store.SetDefaultFault(testtool.ReplyLost)
		for index := range writeCount {
			first.sendCall(newRefundCall(strconv.Itoa(index), strconv.Itoa(index)))
		}
		time.Sleep(30 * time.Second)
		first.store.SetDefaultFault(testtool.None)
		time.Sleep(2 * time.Second)
		for index := range writeCount {
			if result := second.sendCall(newRefundCall(strconv.Itoa(index), strconv.Itoa(index))); result.Code != tool.OK {
				t.Fatalf("write %d: %s", index, result.JSON)
			}
		}
	})
}

func TestFullRetryQueueIsLoggedAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The names count toward the 256 MiB, so 63 of these releases fit.
		r, caller := newHarness(t), tool.Caller{User: strings.Repeat("u", 4<<20)}
		for _, writeCount := range []int{64, 1} {
			r.store.SetDefaultFault(testtool.Rejected)
			for range writeCount {
				r.Turn(caller).Call(t.Context(), newRefundCall("a", "k"))
			}
			r.store.SetDefaultFault(testtool.None)
			time.Sleep(2 * time.Second)
			if dropCount := strings.Count(r.log.String(), "retry queue is full"); dropCount != 1 {
				t.Errorf("logged %d dropped releases, expected 1", dropCount)
			}
		}
	})
}
