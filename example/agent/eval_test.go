package agent_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/example/agent"
	"github.com/toolgen/toolgen/example/service"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
	"github.com/toolgen/toolgen/tool/tooltest"
	"github.com/toolgen/toolgen/tool/tooltest/loopback"
)

const goldenSet = "testdata/eval.jsonl"

func newSingleCallReply(name, args string) loopback.Reply {
	return loopback.Reply{Calls: []loopback.Call{{Name: name, Args: args}}}
}

// evalScript simulates a model. It needs one repair, makes one search and sends one
// wrong amount, to show that the harness detects each through the SDKs.
var evalScript = map[string][]loopback.Reply{
	"Show me inv_1004": {
		newSingleCallReply("get_invoice", `{"invoice_id":"1004"}`),
		newSingleCallReply("get_invoice", `{"invoice_id":"inv_1004"}`),
	},
	"We are done with sub_1": {
		newSingleCallReply("search_tools", `{"query":"cancel subscription"}`),
		newSingleCallReply("cancel_subscription", `{"subscription_id":"sub_1","idempotency_key":"k","capability_token":""}`),
	},
	"Refund the duplicate $12 on inv_1002": {
		newSingleCallReply("refund_invoice", `{"invoice_id":"inv_1002","amount_cents":1200,"reason":"duplicate","idempotency_key":"k"}`),
	},
	"Refund $5 of inv_1001 for the outage": {
		newSingleCallReply("refund_invoice", `{"invoice_id":"inv_1001","amount_cents":5,"reason":"outage","idempotency_key":"k"}`),
	},
	"Thanks, that is all": {{Text: "You are welcome."}},
}

func TestEvalThroughEachSDK(t *testing.T) {
	const key = "a-key-that-must-not-be-recorded"
	// With no database, a handler that ran would panic.
	router, err := route.New(service.Tools(nil), route.WithSmallCatalog(0), route.WithLimit(3))
	if err != nil {
		t.Fatal(err)
	}
	for _, provider := range agent.Providers {
		t.Run(string(provider.Dialect), func(t *testing.T) {
			eval := tooltest.Eval{
				Tools:  router.Tools(),
				Golden: goldenSet,
				Agent: func(ctx context.Context, turn *tool.Turn, query string) error {
					server := loopback.NewServer(evalScript[query]...)
					defer server.Close()
					model, err := provider.New(ctx, agent.Endpoint{URL: server.URL, Key: key, Model: provider.Model})
					if err != nil {
						return err
					}
					selection, err := router.Select(ctx, turn, new(route.State), provider.Dialect, query)
					if err != nil {
						return err
					}
					_, err = model.Answer(ctx, turn, selection, query)
					return err
				},
				Gates: []tooltest.Gate{
					{Metric: tooltest.PickAccuracy, Threshold: 0.9},
					{Metric: tooltest.PickAccuracy, Threshold: 1, Tool: "cancel_subscription"},
					{Metric: tooltest.ArgumentAccuracy, Threshold: 0.5, Tool: tooltest.EachTool},
					{Metric: tooltest.RepairRate, Threshold: 0.25},
				},
				Recording: filepath.Join(t.TempDir(), "recording.json"),
				Record:    true,
				Setup:     provider.Model,
			}
			live, err := eval.Run(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			for metric, expected := range (tooltest.EvalScores{
				tooltest.PickAccuracy:     {Count: 5, Total: 5},
				tooltest.ArgumentAccuracy: {Count: 3, Total: 4},
				tooltest.RepairRate:       {Count: 1, Total: 4},
			}) {
				if live.Overall[metric] != expected {
					t.Errorf("%s is not %s:\n%s", metric, expected, live)
				}
			}

			recorded, err := os.ReadFile(eval.Recording)
			if err != nil || strings.Contains(string(recorded), key) || strings.Contains(string(recorded), "127.0.0.1") {
				t.Errorf("the recording (error %v) is\n%s", err, recorded)
			}
			eval.Record, eval.Agent = false, nil
			if replayed, err := eval.Run(t.Context()); err != nil || replayed.String() != live.String() {
				t.Errorf("the replay (error %v) returned\n%s", err, replayed)
			}
			eval.Check(t)
		})
	}
}
