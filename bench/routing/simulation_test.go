package routing

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/internal/text/tokens"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
	"github.com/toolgen/toolgen/tool/sdkadapter"
)

// The sizes, in tokens, of what the simulation does not produce itself.
const (
	systemTokens  = 1000
	messageTokens = 30
	callTokens    = 60
	resultTokens  = 500
	replyTokens   = 150
)

// A pricing is how a provider bills input, with an uncached token as 1.
type pricing struct {
	dialect     tool.Dialect
	read, write float64
	// byPrefix says that the definitions before a change stay cached. Elsewhere
	// any change to them invalidates the whole cache.
	byPrefix bool
}

var pricings = []pricing{
	{dialect: tool.Anthropic, read: 0.1, write: 1.25},
	{dialect: tool.OpenAI, read: 0.1, write: 1, byPrefix: true},
	{dialect: tool.OpenAIResponses, read: 0.1, write: 1, byPrefix: true},
	{dialect: tool.Gemini, read: 0.1, write: 1, byPrefix: true},
	{dialect: tool.Bedrock, read: 0.1, write: 1.25},
	{dialect: tool.BedrockNova, read: 0.25, write: 1},
}

// A conversation plays a scripted model against the real router and glue. The
// script calls the labelled tools, after a search for any that it cannot see.
type conversation struct {
	pricing
	t       testing.TB
	service service
	// pause, if not zero, lets the cache expire before every so many turns.
	pause int

	state   route.State
	loaded  []string // the deferred tools that searches put in the history
	history int      // tokens after the definitions
	last    prompt
	bill
}

type prompt struct {
	definitions []string
	history     int
}

type bill struct {
	cost     float64
	searches int
}

func (c *conversation) runTurns(turns []evalset.Case) bill {
	c.history = systemTokens
	for i, labelled := range turns {
		if c.pause > 0 && i%c.pause == 0 {
			c.last = prompt{}
		}
		turn, selection := c.service.beginTurn(c.t, &c.state, c.dialect, labelled.Query)
		c.history += messageTokens
		for _, name := range labelled.Tools {
			// The script's first guess is the words of the name; then it has the name.
			queries := []string{strings.NewReplacer("_", " ", "-", " ").Replace(name), name}
			for !slices.Contains(c.billRequest(turn, selection), name) {
				if len(queries) == 0 {
					c.t.Fatalf("two searches did not bring %s", name)
				}
				c.callSearch(turn, selection, queries[0])
				queries = queries[1:]
			}
			selection.Observe(turn.Run(c.t.Context(), []tool.Call{{Name: name, Args: []byte(`{"id":""}`)}}))
			c.history += callTokens + resultTokens
		}
		c.billRequest(turn, selection)
		c.history += replyTokens
	}
	return c.bill
}

// selectTools returns the definitions in the prompt, and those that only a search loads.
func (c *conversation) selectTools(turn *tool.Turn, selection *route.Selection) (sent sdkadapter.Selection, deferred []tool.Definition) {
	sent, err := sdkadapter.SelectTools(c.t.Context(), turn, c.dialect, selection.Offer())
	if err != nil {
		c.t.Fatal(err)
	}
	switch c.dialect {
	case tool.Anthropic:
		sent.Definitions, deferred = sent.Definitions[:sent.LoadedCount()], sent.Definitions[sent.LoadedCount():]
	case tool.OpenAIResponses:
		var search *tool.Definition
		sent.Definitions, deferred, search = sdkadapter.SplitDeferred("gpt-5.5", selection.Offer(), sent.Definitions)
		if search != nil {
			sent.Definitions = append([]tool.Definition{*search}, sent.Definitions...)
		}
	}
	return sent, deferred
}

// billRequest bills one request, and returns the tools that the model may call.
func (c *conversation) billRequest(turn *tool.Turn, selection *route.Selection) []string {
	sent, _ := c.selectTools(turn, selection)
	now := prompt{history: c.history}
	var names []string
	for _, d := range sent.Definitions {
		now.definitions, names = append(now.definitions, d.JSON), append(names, d.Name)
	}
	cached := c.countCachedTokens(now)
	c.cost += c.read*float64(cached) + c.write*float64(countTokens(now.definitions)+now.history-cached)
	c.last = now
	if sent.Allowed != nil {
		names = sent.Allowed
	}
	return slices.Concat(names, c.loaded)
}

// countCachedTokens returns how many tokens of a prompt are read from the cache.
func (c *conversation) countCachedTokens(now prompt) int {
	if slices.Equal(now.definitions, c.last.definitions) {
		return countTokens(now.definitions) + c.last.history
	}
	same := 0
	for c.byPrefix && same < min(len(now.definitions), len(c.last.definitions)) && now.definitions[same] == c.last.definitions[same] {
		same++
	}
	return countTokens(now.definitions[:same])
}

func (c *conversation) callSearch(turn *tool.Turn, selection *route.Selection, query string) {
	c.searches++
	result := turn.Call(c.t.Context(), tool.Call{Name: "search_tools", Args: fmt.Appendf(nil, `{"query":%q}`, query)})
	selection.Observe([]tool.Result{result})
	c.history += callTokens + tokens.Estimate(result.JSON)
	_, deferred := c.selectTools(turn, selection)
	for _, d := range deferred {
		if slices.Contains(sdkadapter.ParseSearchResult(result), d.Name) {
			c.loaded = append(c.loaded, d.Name)
			c.history += tokens.Estimate(d.JSON)
		}
	}
}

// estimates caches each definition's tokens, which every request needs again.
var estimates = map[string]int{}

func countTokens(definitions []string) int {
	total := 0
	for _, d := range definitions {
		if estimates[d] == 0 {
			estimates[d] = tokens.Estimate(d)
		}
		total += estimates[d]
	}
	return total
}
