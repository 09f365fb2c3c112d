package route_test

import (
	"testing"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
)

func TestCompatibleDialectNeverHoldsTools(t *testing.T) {
	for d, isCompatible := range map[tool.Dialect]bool{tool.OpenAI: false, tool.OpenAICompatible: true} {
		c := newChat(t, d, shopTools(), route.WithLimit(3), route.WithStrategy(route.Hold))
		c.sendMessage("")
		if offer := c.selection.Offer(); offer.Compatible != isCompatible || offer.Hold == isCompatible {
			t.Errorf("%s: got %+v", d, offer)
		}
	}
}
