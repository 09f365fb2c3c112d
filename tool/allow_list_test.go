package tool_test

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/tool"
)

func TestUnknownNameInAnAllowListIsLoggedOnce(t *testing.T) {
	names := []string{"get_invoice", "get_invoce"}
	static := newHarness(t, tool.WithAllowList(map[string][]string{"acme": names}))
	dynamic := newHarness(t, tool.WithAllowFunc(func(context.Context, tool.Caller) ([]string, error) { return names, nil }))
	for _, r := range []*harness{static, dynamic} {
		expectResults(t, "ok ok", r.sendCall(newLookupCall("a")), r.sendCall(newLookupCall("a")))
		if log := r.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, "name=get_invoce tenant=acme") {
			t.Errorf("expected one warning for get_invoce, got: %s", log)
		}
	}
}

func TestSuggestionsAreLimitedInABatch(t *testing.T) {
	calls := make([]tool.Call, 1000)
	for index := range calls {
		calls[index] = newRawCall("get_invoice"+strconv.Itoa(index%500), "{}")
	}
	for index, result := range newHarness(t).Turn(defaultCaller).Run(t.Context(), calls) {
		e := parseEnvelope(t, result)
		if suggested := strings.Contains(e.Hint, "get_invoice"); e.Code != tool.NotFound || suggested != (index%500 < 8) {
			t.Fatalf("call %d got %s", index, result.JSON)
		}
	}
}
