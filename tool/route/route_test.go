package route_test

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
	"github.com/toolgen/toolgen/tool/sdkadapter"
)

var one = route.WithLimit(1)

func TestGrow(t *testing.T) {
	c := newChat(t, tool.OpenAI, shopTools(), one)
	c.assertOffered(c.sendMessage("Hello"))
	c.assertOffered(c.sendMessage("Refund a payment, the old way"), "refund_payment")
	c.assertOffered(c.sendMessage("Yes, do that"), "refund_payment")
	c.assertOffered(c.sendMessage("What is the forecast?"), "refund_payment", "get_weather")
	c.assertOffered(c.searchTools("espresso"), "refund_payment", "get_weather", "brew_coffee")
	c.assertOffered(c.callTool("reverse_payment"), "refund_payment", "get_weather", "brew_coffee", "reverse_payment")
	c.callTool("no_such_tool")
	c.run("search_tools", `{"query":7}`)
	c.assertOffered(c.sendMessage(""), "refund_payment", "get_weather", "brew_coffee", "reverse_payment")
	if c.selection.Offer().Hold {
		t.Error("the offer holds tools back")
	}
}

func TestGrowKeepsTheCacheWhenItHasTheBestMatch(t *testing.T) {
	c := newChat(t, tool.OpenAI, shopTools(), route.WithLimit(2))
	c.assertOffered(c.sendMessage("forecast"), "get_weather")
	c.assertOffered(c.sendMessage("The weather forecast for my city, before my flight"), "get_weather")

	c = newChat(t, tool.OpenAI, shopTools(), route.WithLimit(2), route.WithStrategy(route.Hold))
	c.sendMessage("forecast")
	c.assertOffered(c.sendMessage("The weather forecast for my city, before my flight"), "get_weather", "book_flight")
}

func TestAnthropicPrefixIsFixedAtFirstRequest(t *testing.T) {
	c := newChat(t, tool.Anthropic, shopTools(), one)
	c.assertOffered(c.sendMessage("forecast"), "get_weather")
	c.assertOffered(c.sendMessage("pizza"), "get_weather")
	c.callTool("order_pizza")
	c.assertOffered(c.sendMessage("espresso"), "get_weather")
	c.assertOffered(c.searchTools("espresso"), "get_weather")
	c.assertOffered(c.sendMessage("Yes, do that"), "get_weather")
	if !c.selection.Offer().Hold {
		t.Error("the other tools are not sent, so a search cannot load them")
	}
	moved := *c
	moved.dialect = tool.Gemini
	moved.assertOffered(moved.sendMessage(""), "get_weather", "order_pizza", "brew_coffee")

	c.state.HistoryCut()
	c.assertOffered(c.sendMessage("Yes, do that"), "get_weather", "order_pizza", "brew_coffee")
}

func TestBedrockWidensToTheWholeCatalog(t *testing.T) {
	c := newChat(t, tool.Bedrock, shopTools(), one)
	c.assertOffered(c.sendMessage("forecast"), "get_weather")
	c.assertOffered(c.callTool("get_weather"), "get_weather")
	c.assertOffered(c.sendMessage("pizza"), "get_weather", "order_pizza")
	whole := slices.Delete(namesOf(shopTools()), 2, 3) // the deprecated tool
	for _, message := range []string{"espresso", "Yes, do that", "kibble"} {
		if got := c.sendMessage(message); !slices.Equal(got, whole) {
			t.Errorf("after %q, offered %q, expected %q", message, got, whole)
		}
	}
	c.allowed = whole[1:]
	if got := c.sendMessage(""); !slices.Equal(got, c.allowed) {
		t.Errorf("offered %q, expected %q", got, c.allowed)
	}

	bulky := shopTools()
	bulky[0].Description = strings.Repeat("word ", 40_000)
	for _, tools := range [][]tool.Tool{bulky, append(shopTools(), manyTools(110)...)} {
		c = newChat(t, tool.Bedrock, tools, one)
		c.sendMessage("forecast")
		for _, next := range tools[5:min(len(tools), 40)] {
			if offered := c.sendMessage(next.Name); offered[0] != "search_tools" || offered[len(offered)-1] != next.Name {
				t.Fatalf("asked for %s of %d tools, and was offered %q", next.Name, len(tools), offered)
			}
		}
	}
}

func TestFreshKeepsOnlyWhatWasUsedOrFound(t *testing.T) {
	c := newChat(t, tool.OpenAI, shopTools(), one, route.WithStrategy(route.Fresh))
	c.sendMessage("forecast")
	c.assertOffered(c.sendMessage("pizza"), "order_pizza")
	c.assertOffered(c.sendMessage("Yes, do that"), "order_pizza")
	c.callTool("order_pizza")
	c.searchTools("espresso")
	c.assertOffered(c.sendMessage("kibble"), "order_pizza", "brew_coffee", "feed_cat")
}

func TestSmallCatalogIsSentWhole(t *testing.T) {
	c := newChat(t, tool.Anthropic, shopTools())
	c.allowed = []string{"whoami", "reverse_payment", "list_payments", "roll_dice"}
	expected := []string{"list_payments", "whoami", "roll_dice"}
	if got := c.sendMessage("dice"); !slices.Equal(got, expected) {
		t.Errorf("offered %q, expected %q", got, expected)
	}
	if got := c.callTool("reverse_payment"); !slices.Equal(got, append(expected, "reverse_payment")) {
		t.Errorf("offered %q after a call to the deprecated tool", got)
	}
}

func TestAllowListGovernsEverything(t *testing.T) {
	c := newChat(t, tool.OpenAI, shopTools(), one, route.WithSmallCatalog(0))
	c.assertOffered(c.sendMessage("pizza"), "order_pizza")
	c.allowed = []string{"whoami", "list_payments", "roll_dice"}
	c.assertOffered(c.sendMessage("refund_payment"), "list_payments")
	c.assertOffered(c.callTool("feed_cat"), "list_payments")
	if result := c.turn.Call(t.Context(), tool.Call{Name: "search_tools", Args: []byte(`{"query":"feed_cat"}`)}); string(result.JSON) != `{"ok":true,"data":{"tools":[]}}` {
		t.Errorf("a search for a forbidden tool gave %s", result.JSON)
	}
	c.allowed = []string{}
	if got := c.sendMessage("pizza"); got == nil || len(got) > 0 {
		t.Errorf("a caller with no tools is offered %#v", got)
	}
}

func TestSearchResult(t *testing.T) {
	tools := shopTools()
	tools[3].Description += "\n\nA long story."
	c := newChat(t, tool.OpenAI, tools)
	c.sendMessage("")
	result := c.turn.Call(t.Context(), tool.Call{Name: "search_tools", Args: []byte(`{"query":"forecast"}`)})
	if expected := `{"ok":true,"data":{"tools":[{"name":"get_weather","description":"Gives the forecast for a city."}]}}`; string(result.JSON) != expected {
		t.Errorf("got %s, expected %s", result.JSON, expected)
	}
}

func TestLongConversationStaysWithinARequest(t *testing.T) {
	tools := manyTools(400)
	for _, strategy := range []route.Strategy{route.Grow, route.Hold, route.Widen, route.Fresh} {
		c := newChat(t, tool.OpenAI, tools, route.WithStrategy(strategy))
		c.sendMessage("")
		c.callTool(tools[0].Name)
		for _, next := range tools[1:] {
			offered := c.sendMessage(next.Name)
			if len(offered) > 128 || !slices.Contains(offered, next.Name) || !slices.Contains(offered, tools[0].Name) {
				t.Fatalf("strategy %d: asked for %s, and was offered %d tools: %q", strategy, next.Name, len(offered), offered)
			}
		}
	}
}

func TestStateFromAProviderWithNoLimitIsCutToFit(t *testing.T) {
	tools := manyTools(200)
	c := newChat(t, tool.Anthropic, tools)
	c.sendMessage("")
	for _, next := range tools {
		c.callTool(next.Name)
	}
	c.dialect = tool.OpenAI
	if got, expected := c.sendMessage("")[1:], namesOf(tools[200-32:]); !slices.Equal(got, expected) {
		t.Errorf("offered %q, expected %q", got, expected)
	}
}

// The definitions of each request are a prefix of those of the next, except when Widen
// switches to the full catalog on Bedrock.
func TestDefinitionsOnlyGrowAtTheEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tools := shopTools()
	for _, name := range slices.Repeat(toolspec.Dialects, 5) {
		c := newChat(t, name, tools, route.WithLimit(3))
		c.sendMessage("")
		var before []string
		for range 30 {
			target := tools[random.IntN(len(tools))]
			switch random.IntN(3) {
			case 0:
				c.sendMessage(target.Description)
			case 1:
				c.searchTools(target.Description)
			default:
				c.callTool(target.Name)
			}
			sent, err := sdkadapter.SelectTools(t.Context(), c.turn, c.dialect, c.selection.Offer())
			c.must(err)
			var now []string
			for _, d := range sent.Definitions[:sent.LoadedCount()] {
				now = append(now, d.JSON)
			}
			if name == toolspec.Bedrock && len(before) > 0 && strings.Contains(before[0], "search_tools") && !strings.Contains(now[0], "search_tools") {
				before = nil
			}
			if len(now) < len(before) || !slices.Equal(now[:len(before)], before) {
				t.Fatalf("%s: %q follows %q", name, now, before)
			}
			before = now
		}
	}
}

func TestStoredState(t *testing.T) {
	c := newChat(t, tool.OpenAI, shopTools())
	const format1 = `{"format":1,"tools":["search_tools","whoami","since_removed","feed_cat"],"prefix":4,"kept":["feed_cat"]}`
	c.must(json.Unmarshal([]byte(format1), &c.state))
	c.assertOffered(c.sendMessage("Again"), "feed_cat")

	for stored, expected := range map[string]string{
		`{"format":2}`: "has format 2",
		`{"format":1,"prefix":0,"kept":[` + strings.Repeat(`"a",`, 32) + `"a"]}`: "damaged",
		`[]`:                                        "damaged",
		`{"tools":[],"prefix":0}`:                   "damaged",
		`{"format":1,"tools":["a"],"prefix":2}`:     "damaged",
		`{"format":1,"tools":["a"],"prefix":-1}`:    "damaged",
		`{"format":1,"tools":["a","a"],"prefix":0}`: "damaged",
	} {
		if err := json.Unmarshal([]byte(stored), &c.state); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", stored, err, expected)
		}
	}
	c.assertOffered(c.sendMessage(""), "feed_cat")
}

func TestCopiesOfAStateAreIndependent(t *testing.T) {
	c := newChat(t, tool.OpenAI, shopTools(), one)
	c.sendMessage("pizza")
	var group sync.WaitGroup
	for _, next := range shopTools()[5:12] {
		group.Go(func() {
			state := c.state
			selection, err := c.router.Select(t.Context(), c.turn, &state, tool.OpenAI, next.Name)
			if err != nil {
				t.Error(err)
				return
			}
			selection.Observe([]tool.Result{{Name: next.Name}})
			c.assertOffered(selection.Offer().Tools, "order_pizza", next.Name)
		})
	}
	group.Wait()
	c.assertOffered(c.sendMessage(""), "order_pizza")
}

func TestMisuse(t *testing.T) {
	build := func(tools []tool.Tool, options ...route.Option) error {
		_, err := route.New(tools, options...)
		return err
	}
	router, err := route.New(shopTools())
	if err != nil {
		t.Fatal(err)
	}
	choose := func(tools []tool.Tool, state *route.State, d tool.Dialect, options ...tool.Option) error {
		registry, err := tool.NewRegistry(tools, options...)
		if err == nil {
			_, err = router.Select(t.Context(), registry.Turn(tool.Caller{}), state, d, "pizza")
		}
		return err
	}
	down := tool.WithAllowFunc(func(context.Context, tool.Caller) ([]string, error) { return nil, errors.New("down") })
	state := new(route.State)
	for expected, err := range map[string]error{
		`"search_tools" is taken`:  build(router.Tools()),
		`"list_payments" is taken`: build(append(shopTools(), shopTools()...)),
		`the schema of "a"`:        build([]tool.Tool{{Name: "a", Schemas: &tool.Schemas{Canonical: "{"}}}),
		"from 1 to 64":             build(nil, route.WithLimit(0)),
		"Strategy constants":       build(nil, route.WithStrategy(99)),
		"was given nil":            build(nil, route.WithEmbedder(nil)),
		"has no search_tools":      choose(shopTools(), state, tool.OpenAI),
		"not given to route.New":   choose(append(router.Tools(), newTool("extra", "")), state, tool.OpenAI),
		"State":                    choose(router.Tools(), nil, tool.OpenAI),
		"unknown dialect":          choose(router.Tools(), state, "claude"),
		"down":                     choose(router.Tools(), state, tool.OpenAI, down),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error with %q", err, expected)
		}
	}
}
