package tool_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

// Turn.Run is the reference. Only the retryable flag may differ, because a serial batch
// cannot know that a later call will succeed.
func TestSerialBatchMatchesRun(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		reference, serial := newHarness(t, tool.WithMaxBatches(4)), newHarness(t, tool.WithMaxBatches(4))
		for _, h := range []*harness{reference, serial} {
			h.setHandler(func(_ context.Context, args testtool.Args) (any, error) {
				if args.ID == "fail" {
					return nil, errHandler
				}
				return args.ID, nil
			})
		}
		referenceTurn, serialTurn := reference.Turn(defaultCaller), serial.Turn(defaultCaller)
		for batchIndex := range 5 {
			var calls []tool.Call
			for callIndex := range 1 + random.IntN(7) {
				key := fmt.Sprint("key-", batchIndex, "-", callIndex)
				choices := []tool.Call{
					newLookupCall(key), newRawCall("get_invoice", `{}`), newRawCall("get_invoice", `[`), newRawCall("unknown", `{}`),
					newRefundCall(key, key), newRefundCall(key, key), newRefundCall("fail", key), newRawCall("refund_invoice", `{}`), newCancelCall(key, key, ""),
				}
				calls = append(calls, choices[random.IntN(len(choices))])
			}
			batch := serialTurn.NewSerialBatch()
			for i, expected := range referenceTurn.Run(t.Context(), calls) {
				if got := batch.Call(t.Context(), calls[i]); got.Code != expected.Code {
					t.Fatalf("batch %d, call %d of %s: got %s, expected %s", batchIndex, i, calls[i].Args, got.JSON, expected.JSON)
				}
			}
		}
	}
}

func TestSerialBatchCountsOneFailure(t *testing.T) {
	turn := newHarness(t).Turn(defaultCaller)
	invalid := newRawCall("get_invoice", `{}`)
	for _, expected := range []string{"validation_failed+retry validation_failed+retry", "validation_failed validation_failed", "quota_exceeded quota_exceeded"} {
		batch := turn.NewSerialBatch()
		expectResults(t, expected, batch.Call(t.Context(), invalid), batch.Call(t.Context(), invalid))
	}
}
