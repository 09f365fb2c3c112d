package tool_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/toolgen/toolgen/internal/testtool"
)

func TestEncodingFailureHasAPath(t *testing.T) {
	const expected = "at /data/1/cost: the result holds NaN"
	newFailingHarness := func() *harness {
		r := newHarness(t)
		r.setHandler(func(context.Context, testtool.Args) (any, error) {
			return []any{1, map[string]any{"cost": math.NaN()}}, nil
		})
		return r
	}
	reader, writer := newFailingHarness(), newFailingHarness()
	expectText(t, fmt.Sprint(reader.sendCall(newLookupCall("a")).Err), expected)
	expectText(t, reader.log.String(), expected)
	expectResults(t, "ok", writer.sendCall(newRefundCall("a", "k")))
	expectText(t, writer.log.String(), expected)
}
