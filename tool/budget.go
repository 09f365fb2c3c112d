package tool

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/shorten"
	"github.com/toolgen/toolgen/internal/text/naming"
	"github.com/toolgen/toolgen/internal/toolspec"
)

const (
	// maxEncodedBytes is the hard limit on a result before it is shortened.
	maxEncodedBytes = 32 << 20
	// maxRecordedBytes is the size up to which a write's record keeps its complete result.
	maxRecordedBytes = 1 << 20
	// replayNoteBytes is an upper bound on what a replay adds to an envelope.
	replayNoteBytes = 256

	truncatedStart = `,"truncated":[`
)

// getEncodingLimit returns the size above which encoding a result stops.
func (s *settings) getEncodingLimit() int { return max(s.maxResultBytes, maxEncodedBytes) }

// applyBudget shortens a success that exceeds the result budget.
func (t *Turn) applyBudget(ctx context.Context, tool *Tool, out *outcome) {
	if len(out.envelope) > t.registry.maxResultBytes {
		t.shortenOutcome(ctx, tool, out)
	}
}

func (t *Turn) shortenOutcome(ctx context.Context, tool *Tool, out *outcome) {
	r := t.registry
	if out.failure != nil || out.fullEnvelope != nil || tool == r.pagingTool || !jsonscan.HasPrefix(out.envelope, successStart) {
		return
	}
	result := parseLargeResult(tool, out.envelope)
	if bytes.HasPrefix(result.trailer, []byte(truncatedStart)) {
		return // the replay of a result that was recorded in shortened form
	}
	var resultID string
	if r.pagingTool != nil {
		resultID = r.saveResult(ctx, getPartition(t.caller), result)
	}
	envelope, hasData := r.buildShortenedEnvelope(result, resultID, r.maxResultBytes)
	if !hasData && resultID == "" && !tool.isWrite() {
		failure := r.newResultTooLargeError(tool, r.maxResultBytes)
		*out = outcome{failure: failure, cause: failure}
		return
	}
	out.envelope, out.fullEnvelope = envelope, out.envelope
}

// formatRecordedResult returns the body of a write's done record. A replay splices it
// into its envelope after "data":, so a shortened body includes the members that report that.
func (c *claim) formatRecordedResult(envelope []byte) []byte {
	r := c.registry
	if len(envelope)-len(successStart+"}") <= max(maxRecordedBytes, r.maxResultBytes) {
		return extractData(envelope)
	}
	result := parseLargeResult(c.tool, envelope)
	var resultID string
	if r.pagingTool != nil {
		resultID = result.computeID(c.partition)
	}
	envelope, hasData := r.buildShortenedEnvelope(result, resultID, r.maxResultBytes-replayNoteBytes)
	if !hasData {
		return nil
	}
	return extractData(envelope)
}

// largeResult is a success envelope that exceeds the budget.
type largeResult struct {
	tool     *Tool
	document *shorten.Document
	data     []byte
	trailer  []byte // the members after data, each with its leading comma
}

func parseLargeResult(tool *Tool, envelope []byte) largeResult {
	text := envelope[len(successStart) : len(envelope)-len("}")]
	document := shorten.NewDocument(text)
	size := document.Size()
	return largeResult{tool, document, text[:size], text[size:]}
}

// buildShortenedEnvelope returns an envelope of at most budget bytes or, if no valid
// data is small enough, one without data. resultID is empty if the result is not stored.
func (r *Registry) buildShortenedEnvelope(result largeResult, resultID string, budget int) (envelope []byte, hasData bool) {
	schemas := r.getResultSchemas(result.tool)
	ending, hint := "]", "The result was shortened."
	switch {
	case resultID != "":
		ending += `,"result_id":"` + resultID + `"`
		hint += " For the rest, call " + readResultName + " with a truncated path and offset = returned."
	case result.tool.isWrite():
		hint += " The change was made; do not repeat it."
	case schemas.narrowingAdvice != "":
		hint += " " + schemas.narrowingAdvice
	default:
		hint += " Tell the user if the rest matters."
	}
	ending += `,"hint":` + jsonscan.Quote(hint) + string(result.trailer) + "}"
	start := successStart
	short, hasData := result.document.Fit(schemas.output, schemas.output.Get("properties").Get("data"), budget-len(start+truncatedStart+ending))
	if !hasData {
		start, short = `{"ok":true`, result.document.Omit()
	}
	return slices.Concat([]byte(start), short.Data, []byte(truncatedStart), short.Truncations, []byte(ending)), hasData
}

func (r *Registry) newResultTooLargeError(tool *Tool, limit int) *Error {
	advice := r.getResultSchemas(tool).narrowingAdvice
	return &Error{
		Code: QuotaExceeded, Retryable: new(advice != ""), Evidence: map[string]any{"limit_bytes": limit},
		Hint: "The result is too large to send. " + cmp.Or(advice, "Tell the user."),
	}
}

// resultSchemas is what shortening reads from a tool's schemas.
type resultSchemas struct {
	output *jsontree.Value // nil if the tool has none
	// narrowingAdvice tells the model how to request less. It is empty if the tool has no parameters.
	narrowingAdvice string
}

// narrowingParameter matches the snake-case names of parameters that usually select part of a result.
var narrowingParameter = regexp.MustCompile(`^(` + toolspec.FieldsParameter +
	`|limit|offset|cursor|page|per_page|page_(size|token)|max_(results|items|rows|lines|length|bytes))$`)

// getResultSchemas parses a tool's schemas on its first large result.
func (r *Registry) getResultSchemas(tool *Tool) *resultSchemas {
	if cached, ok := r.resultSchemas.Load(tool); ok {
		return cached.(*resultSchemas)
	}
	// A schema that is absent or invalid constrains nothing; Definitions reports an invalid one.
	output, _ := jsontree.Parse(tool.Schemas.Output)
	input, _ := jsontree.Parse(tool.Schemas.Canonical)
	schemas, parameters := &resultSchemas{output: output}, input.Get("properties").Pairs()
	var names []string
	for _, parameter := range parameters {
		if narrowingParameter.MatchString(naming.Snake(parameter.Key)) {
			names = append(names, parameter.Key)
		}
	}
	if names != nil {
		schemas.narrowingAdvice = fmt.Sprintf("Call again and request less with: %s.", strings.Join(names, ", "))
	} else if len(parameters) > 0 {
		schemas.narrowingAdvice = "Call again with narrower arguments, if any apply."
	}
	r.resultSchemas.Store(tool, schemas)
	return schemas
}
