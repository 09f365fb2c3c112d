package tool_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/tool"
)

var (
	retryAdvice = regexp.MustCompile(`(?i)\b(call (it )?again|try again|call it by|call one of|send it (again|with))\b`)
	prohibition = regexp.MustCompile(`(?i)\bdo not (call|repeat)[^.;]*`)
	codeWord    = regexp.MustCompile(`\B[A-Z]`)

	failureCodes = []tool.Code{
		tool.AuthFailed, tool.QuotaExceeded, tool.ValidationFailed, tool.NotFound,
		tool.Conflict, tool.Timeout, tool.UpstreamFailed, tool.Internal,
	}
)

// checkHint fails unless hint advises another call exactly when retryable is set.
func checkHint(t testing.TB, source, hint string, retryable bool) {
	t.Helper()
	if advisesRetry := retryAdvice.MatchString(prohibition.ReplaceAllString(hint, "")); advisesRetry != retryable {
		t.Errorf("%s: retryable is %t beside the hint %q", source, retryable, hint)
	}
}

// getEnvelope returns what the model is sent for a read that returns failure.
func getEnvelope(t *testing.T, failure *tool.Error) envelope {
	r := newHarness(t)
	r.failWith(failure)
	return parseEnvelope(t, r.sendCall(newLookupCall("a")))
}

func TestDefaultHintsAgreeWithRetryable(t *testing.T) {
	for _, code := range failureCodes {
		for _, retryable := range []*bool{nil, new(true), new(false)} {
			e := getEnvelope(t, &tool.Error{Code: code, Retryable: retryable})
			checkHint(t, string(code), e.Hint, e.Retryable)
		}
	}
}

// TestDeclaredHintsAgreeWithRetryable reads every Error literal of the runtime
// from its source, so that one that no test provokes is checked too.
func TestDeclaredHintsAgreeWithRetryable(t *testing.T) {
	paths, _ := filepath.Glob("*.go")
	subpackagePaths, _ := filepath.Glob("*/*.go")
	positions, checkedCount := token.NewFileSet(), 0
	for _, path := range append(paths, subpackagePaths...) {
		if strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, "tooltest") {
			continue
		}
		file, err := parser.ParseFile(positions, path, nil, 0)
		expectError(t, err, nil)
		for node := range ast.Preorder(file) {
			if failure := parseErrorLiteral(node); failure != nil {
				checkHint(t, positions.Position(node.Pos()).String(), failure.Hint, getEnvelope(t, failure).Retryable)
				checkedCount++
			}
		}
	}
	if checkedCount < 20 {
		t.Errorf("found only %d hints in the source", checkedCount)
	}
}

// parseErrorLiteral returns the code, the flag and the literal text of the hint
// of an Error literal, or nil if node is none or has no such text.
func parseErrorLiteral(node ast.Node) *tool.Error {
	literal, ok := node.(*ast.CompositeLit)
	if !ok || literal.Type == nil || strings.TrimPrefix(types.ExprString(literal.Type), "tool.") != "Error" {
		return nil
	}
	failure := new(tool.Error)
	for _, element := range literal.Elts {
		field := element.(*ast.KeyValueExpr)
		switch value := types.ExprString(field.Value); types.ExprString(field.Key) {
		case "Code":
			failure.Code = tool.Code(strings.ToLower(codeWord.ReplaceAllString(strings.TrimPrefix(value, "tool."), "_$0")))
		case "Retryable":
			failure.Retryable = new(value == "new(true)")
		case "Hint":
			for part := range ast.Preorder(field.Value) {
				if text, ok := part.(*ast.BasicLit); ok {
					unquoted, _ := strconv.Unquote(text.Value)
					failure.Hint += unquoted
				}
			}
		}
	}
	if failure.Hint == "" {
		return nil
	}
	return failure
}

func TestComputedHintsAgreeWithRetryable(t *testing.T) {
	r := newHarness(t)
	r.failWith(&tool.Error{Code: tool.UpstreamFailed, Hint: "Call again."})
	turn := r.Turn(defaultCaller)
	for _, call := range []tool.Call{
		newRawCall("get_invoce", "{}"), newRawCall("zzz", "{}"), newLookupCall("a"), newLookupCall("a"), newLookupCall("a"),
		newRefundCall("a", "k"), newRefundCall("a", "k"), newRefundCall("a", "new"), newRefundCall("b", "k"), newCancelCall("a", "k", "made up"),
	} {
		e := parseEnvelope(t, turn.Call(t.Context(), call))
		checkHint(t, call.Name, e.Hint, e.Retryable)
	}
}
