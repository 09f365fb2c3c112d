package route_test

import (
	"slices"
	"testing"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
)

func TestReadResultIsAlwaysOffered(t *testing.T) {
	for _, strategy := range []route.Strategy{route.Whole, route.Grow, route.Hold, route.Fresh, route.Widen} {
		c := newChat(t, tool.Anthropic, shopTools(), route.WithStrategy(strategy))
		var err error
		c.registry, err = tool.NewRegistry(c.router.Tools(), tool.WithStore(tool.NewMemoryStore()), tool.WithResultPaging(),
			tool.WithAllowList(map[string][]string{"": namesOf(shopTools())}))
		c.must(err)
		for _, message := range []string{"refund a payment", "what is the weather forecast?"} {
			if offered := c.sendMessage(message); !slices.Contains(offered, "read_result") {
				t.Errorf("strategy %v offered %q, expected read_result", strategy, offered)
			}
		}
	}
}
