package billing_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/example/billing"
	"github.com/toolgen/toolgen/example/internal/handlertest"
)

func TestListUsageIsPaged(t *testing.T) {
	type envelope struct {
		Data     []billing.Usage
		ResultID string `json:"result_id"`
	}
	parseEnvelope := func(text []byte) (e envelope) {
		if err := json.Unmarshal(text, &e); err != nil {
			t.Fatal(err)
		}
		return e
	}
	c := handlertest.New(t)
	result := c.Call("list_usage", `{"customer_id":"cus_1"}`)
	first := parseEnvelope(result.JSON)
	rest := parseEnvelope(c.Call("read_result", fmt.Sprintf(`{"result_id":%q,"path":"/data","offset":%d}`, first.ResultID, len(first.Data))).JSON)
	if all := parseEnvelope(result.FullJSON).Data; len(all) != 1096 || len(rest.Data) == 0 || !slices.Equal(slices.Concat(first.Data, rest.Data), all) {
		t.Errorf("pages of %d and %d rows, expected them to join to the 1096 of %d", len(first.Data), len(rest.Data), len(all))
	}
}

func TestListUsageFitsWithProjection(t *testing.T) {
	data := handlertest.New(t).Data("list_usage", `{"customer_id":"cus_1","fields":["day","storage_megabytes"]}`)
	if !strings.HasPrefix(data, `[{"day":"2026-12-31","storage_megabytes":9260},`) || strings.Count(data, "{") != 1096 {
		t.Errorf("got %.100s with %d rows, expected 1096 rows of two fields", data, strings.Count(data, "{"))
	}
}
