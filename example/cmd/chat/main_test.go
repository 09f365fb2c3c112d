package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/example/agent"
)

func noKeys(string) string { return "" }

func TestConversationThroughEachSDK(t *testing.T) {
	expected := []string{
		"  find_customers: ok", "  search_invoices: validation_failed", "  search_invoices: ok", "  refund_invoice: ok",
		"  list_subscriptions: ok", "  cancel_subscription: auth_failed",
	}
	for _, provider := range agent.Providers {
		for _, stream := range []bool{false, true} {
			var out strings.Builder
			if err := runChat(t.Context(), &out, settings{provider: string(provider.Dialect), stream: stream, getenv: noKeys}); err != nil {
				t.Fatalf("%v\n%s", err, &out)
			}
			text := out.String()
			if got := regexp.MustCompile(`(?m)^  .*`).FindAllString(text, -1); !slices.Equal(got, expected) {
				t.Errorf("the calls went wrong:\n%s", text)
			}
			for _, part := range []string{"(scripted", `"state":"ending"`, "model: Your subscription ends"} {
				if !strings.Contains(text, part) {
					t.Errorf("%q is missing from:\n%s", part, text)
				}
			}
		}
	}
}

func TestUnknownProvider(t *testing.T) {
	if err := runChat(t.Context(), nil, settings{provider: "claude", getenv: noKeys}); err == nil || !strings.Contains(err.Error(), "anthropic") {
		t.Errorf("got %v", err)
	}
}
