package route_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
)

func newTool(name, description string) tool.Tool {
	t := testtool.New(name, tool.ReadOnly, func(context.Context, testtool.Args) (any, error) { return nil, nil })
	t.Description, t.Schemas.Canonical = description, `{"type":"object"}`
	return t
}

// shopTools returns 24 tools, of which whoami is pinned and reverse_payment deprecated.
func shopTools() []tool.Tool {
	const lines = `list_payments Lists a customer's payments.
refund_payment Refunds a payment.
reverse_payment Refunds a payment, the old way.
get_weather Gives the forecast for a city.
whoami Names the signed-in person.
track_parcel Follows a shipment.
book_flight Reserves a seat on a plane.
send_email Delivers a letter.
play_song Starts music.
translate_text Renders prose in another language.
resize_image Scales a picture.
convert_currency Turns dollars into euros.
set_alarm Wakes someone.
lock_door Secures an entrance.
water_plants Runs the sprinklers.
order_pizza Buys dinner.
count_steps Reads the pedometer.
dim_lights Darkens a room.
print_label Makes a sticker.
scan_barcode Identifies goods.
roll_dice Yields random pips.
feed_cat Dispenses kibble.
charge_battery Tops up power.
brew_coffee Prepares espresso.`
	var tools []tool.Tool
	for line := range strings.SplitSeq(lines, "\n") {
		name, description, _ := strings.Cut(line, " ")
		tools = append(tools, newTool(name, description))
	}
	tools[2].Deprecation = &tool.Deprecation{Use: "refund_payment"}
	tools[4].Pinned = true
	return tools
}

// manyTools returns n tools that have next to nothing in common.
func manyTools(n int) []tool.Tool {
	tools := make([]tool.Tool, n)
	for i := range tools {
		tools[i] = newTool(fmt.Sprintf("t_%c%c%cx", 'b'+i%20, 'b'+i/20%20, 'b'+i/400), "")
	}
	return tools
}

func namesOf(tools []tool.Tool) []string {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	return names
}

// A chat is one conversation. Its state goes through JSON before every turn.
type chat struct {
	t       *testing.T
	dialect tool.Dialect
	allowed []string // nil for every tool
	state   route.State

	router    *route.Router
	registry  *tool.Registry
	turn      *tool.Turn
	selection *route.Selection
}

func newChat(t *testing.T, d tool.Dialect, tools []tool.Tool, options ...route.Option) *chat {
	t.Helper()
	c := &chat{t: t, dialect: d}
	var err error
	c.router, err = route.New(tools, options...)
	c.must(err)
	c.registry, err = tool.NewRegistry(c.router.Tools(), tool.WithLogger(slog.New(slog.DiscardHandler)), tool.WithAllowFunc(func(context.Context, tool.Caller) ([]string, error) {
		if c.allowed == nil {
			return namesOf(tools), nil
		}
		return c.allowed, nil
	}))
	c.must(err)
	return c
}

func (c *chat) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// sendMessage starts a turn. Like callTool and searchTools, it returns the offered tools.
func (c *chat) sendMessage(message string) []string {
	c.t.Helper()
	stored, err := json.Marshal(c.state)
	c.must(err)
	c.state = route.State{}
	c.must(json.Unmarshal(stored, &c.state))
	c.turn = c.registry.Turn(tool.Caller{})
	c.selection, err = c.router.Select(c.t.Context(), c.turn, &c.state, c.dialect, message)
	c.must(err)
	return c.selection.Offer().Tools
}

func (c *chat) run(name, args string) []string {
	c.selection.Observe(c.turn.Run(c.t.Context(), []tool.Call{{Name: name, Args: []byte(args)}}))
	return c.selection.Offer().Tools
}

func (c *chat) callTool(name string) []string { return c.run(name, `{"id":"1"}`) }

func (c *chat) searchTools(query string) []string {
	return c.run("search_tools", fmt.Sprintf(`{"query":%q}`, query))
}

// assertOffered checks that the offer is the pinned tools followed by the named ones.
func (c *chat) assertOffered(got []string, names ...string) {
	c.t.Helper()
	if expected := append([]string{"search_tools", "whoami"}, names...); !slices.Equal(got, expected) {
		c.t.Errorf("offered %q, expected %q", got, expected)
	}
}
