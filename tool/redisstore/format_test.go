package redisstore_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/redisstore"
	"github.com/toolgen/toolgen/tool/redisstore/internal/testredis"
)

// fixture is a Redis as format 1 left it, with the ids and the token that the
// host held. Never write the file anew: if these tests fail, a deployment would
// lose track of the writes that came before it.
type fixture struct {
	Keys          map[string]string
	Confirmations map[string]string
	Token         string

	reg *tool.Registry
	ran []string
}

func loadFixture(t *testing.T, alter func(value string) string) *fixture {
	text, err := os.ReadFile("testdata/records-v1.json")
	must(t, err)
	f := new(fixture)
	must(t, json.Unmarshal(text, f))
	client := testredis.Start(t).Client()
	for key, value := range f.Keys {
		must(t, client.Set(t.Context(), key, alter(value), time.Hour).Err())
	}
	f.reg = newRegistry(t, redisstore.New(client), func(_ context.Context, args testtool.Args) (any, error) {
		f.ran = append(f.ran, args.ID)
		return "now", nil
	})
	return f
}

var storedRefund = tool.Call{Name: "refund_invoice", Args: []byte(`{"id":"done","cents":1.25e4,"note":"\u00e9 \"<\n","idempotency_key":"k1"}`)}

func TestRecordsOfFormat1Open(t *testing.T) {
	f := loadFixture(t, func(value string) string { return value })
	callAndExpect(t, f.reg, storedRefund, `{"ok":true,"data":{"id":"done"},"replayed":true`)
	callAndExpect(t, f.reg, testtool.Refund("other", "k1"), "other arguments")
	callAndExpect(t, f.reg, testtool.Refund("unknown", "k2"), `"outcome":"unknown"`)
	callAndExpect(t, f.reg, testtool.Refund("crashed", "k3"), `"outcome":"unknown"`)
	callAndExpect(t, f.reg, testtool.Refund("unsent", "k4"), `{"ok":true,"replayed":true`)
	callAndExpect(t, f.reg, testtool.Cancel("approved", "approved", f.Token), `"data":"now"}`)

	if result, err := f.reg.Resume(t.Context(), ada, f.Confirmations["waiting"]); result.Code != tool.OK || result.ID != "call_waiting" {
		t.Errorf("resuming gave %s for %q: %v", result.JSON, result.ID, err)
	}
	for name, expected := range map[string]error{"denied": tool.ErrConfirmationDenied, "spent": tool.ErrConfirmationSpent} {
		if _, err := f.reg.Approve(t.Context(), ada, f.Confirmations[name]); !errors.Is(err, expected) {
			t.Errorf("approving what was %s gave %v", name, err)
		}
	}
	if ran := strings.Join(f.ran, " "); ran != "approved waiting" {
		t.Errorf("ran %q", ran)
	}
}

func TestRecordsOfALaterFormatRunNothing(t *testing.T) {
	f := loadFixture(t, func(value string) string { return "3" + value[1:] })
	if err := callAndExpect(t, f.reg, storedRefund, `"code":"internal"`).Err; !strings.Contains(err.Error(), "not of format 1") {
		t.Errorf("the error does not name the cause: %v", err)
	}
	callAndExpect(t, f.reg, testtool.Cancel("approved", "approved", f.Token), `"ok":false`)
	if _, err := f.reg.Resume(t.Context(), ada, f.Confirmations["waiting"]); err == nil || len(f.ran) > 0 {
		t.Errorf("ran %q, with the error %v", f.ran, err)
	}
}
