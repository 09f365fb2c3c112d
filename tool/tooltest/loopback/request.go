package loopback

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/tool"
)

// A parsedRequest is a request that a [wireFormat] has parsed.
type parsedRequest struct {
	body        *jsontree.Value
	dialect     toolspec.Dialect
	stream      bool
	sequential  bool
	continued   bool // the provider stores the start of the history
	definitions []*jsontree.Value
	allowed     []string // nil for all
	cached      []string // the tools that a cache breakpoint follows
	history     []historyMessage
	violations  []string

	claudeModel   string
	signature     string // for a thinking block in the reply
	thinkingCount int
	hasToolSearch bool
	namespaces    map[string]string // of the calls so far, by ID

	model         string   // Gemini only
	documentNames []string // Bedrock only
}

// A historyMessage is one entry of the history. In every wire format, the calls of one
// response form one message, and their results form another.
type historyMessage struct {
	callIDs, resultIDs []string
	results            []Result
	trailingMedia      tool.Content
}

func (m *historyMessage) addResult(id string, result Result) {
	m.resultIDs, m.results = append(m.resultIDs, id), append(m.results, result)
}

func (in *parsedRequest) rejectIf(violated bool, format string, args ...any) {
	if violated {
		in.violations = append(in.violations, fmt.Sprintf(format, args...))
	}
}

// appendMessage starts a message, or returns the last one if canMerge accepts it.
func (in *parsedRequest) appendMessage(canMerge func(historyMessage) bool) *historyMessage {
	if last := len(in.history) - 1; canMerge == nil || last < 0 || !canMerge(in.history[last]) {
		in.history = append(in.history, historyMessage{})
	}
	return &in.history[len(in.history)-1]
}

func hasCalls(m historyMessage) bool   { return len(m.callIDs) > 0 }
func hasResults(m historyMessage) bool { return len(m.resultIDs) > 0 }

func (in *parsedRequest) definesTool(name string) bool {
	return slices.ContainsFunc(in.definitions, func(def *jsontree.Value) bool { return dialect.ParseDefinition(in.dialect, def).Name == name })
}

// checkNamespace records the namespace or toolset of a call, and rejects a result for
// that call that does not repeat it.
func (in *parsedRequest) checkNamespace(callID, namespace string) {
	if expected, isResult := in.namespaces[callID]; isResult {
		in.rejectIf(namespace != expected, "the result for %q has the namespace or toolset %q, expected %q", callID, namespace, expected)
		delete(in.namespaces, callID)
		return
	}
	in.namespaces[callID] = namespace
}

// checkCommonRules applies the rules that all providers share.
func (in *parsedRequest) checkCommonRules() {
	for _, problem := range dialect.Check(in.dialect, in.definitions) {
		isBudgetProblem := problem.Tool == "" && strings.Contains(problem.Message, "strict tools")
		in.rejectIf(!isBudgetProblem || !dialect.HasLargeStrictBudget(in.claudeModel), "%s", problem)
	}
	strictCount := 0
	for _, def := range in.definitions {
		if dialect.ParseDefinition(in.dialect, def).Strict.IsTrue() {
			strictCount++
		}
	}
	in.rejectIf(in.claudeModel != "" && strictCount > dialect.MaxStrictToolsAfterClaude55, "%d tools are strict", strictCount)
	for _, name := range in.allowed {
		in.rejectIf(!in.definesTool(name), "the allowed tool %q is not defined", name)
	}
	in.rejectIf(len(in.history) == 0, "there are no messages")
	var pendingIDs []string
	for i, m := range in.history {
		paired := slices.Equal(slices.Sorted(slices.Values(pendingIDs)), slices.Sorted(slices.Values(m.resultIDs)))
		in.rejectIf(!paired && (i > 0 || !in.continued), "the calls %q are followed by results for %q", pendingIDs, m.resultIDs)
		pendingIDs = m.callIDs
	}
	in.rejectIf(len(pendingIDs) > 0, "the calls %q have no results", pendingIDs)
}

func (in *parsedRequest) exportRequest() Request {
	r := Request{Dialect: string(in.dialect), Body: in.body.String(), Sequential: in.sequential, ThinkingCount: in.thinkingCount}
	for _, wire := range in.definitions {
		def := dialect.ParseDefinition(in.dialect, wire)
		r.Tools = append(r.Tools, Tool{
			Name:   dialect.DecodeNovaName(def.Name),
			Schema: def.Schema.String(),
			Strict: def.Strict.IsTrue(),
			Held:   in.allowed != nil && !slices.Contains(in.allowed, def.Name),
			Cached: slices.Contains(in.cached, def.Name),
		})
	}
	r.Results = in.history[len(in.history)-1].results
	r.TrailingMedia = in.history[len(in.history)-1].trailingMedia
	return r
}

// extractText returns content that is a string, or else its first text block.
func extractText(content *jsontree.Value) string {
	for _, block := range content.List() {
		if text := block.Get("text"); text != nil {
			return text.Str()
		}
	}
	return content.Str()
}
