package dialect

import (
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// A Problem is a reason for a provider to reject a request.
type Problem struct {
	Tool    string // empty if it concerns the request as a whole
	Path    string // a JSON Pointer into the tool's schema
	Message string
}

func (p Problem) String() string {
	text := p.Message
	if p.Path != "" {
		text = strings.ReplaceAll(p.Path, "/properties/", "/") + " " + text
	}
	if p.Tool != "" {
		text = p.Tool + ": " + text
	}
	return text
}

// CheckNames returns the names of a tool that would fail a whole request at
// some provider. A parameter's Path is a JSON Pointer into the arguments.
func CheckNames(name string, schema *jsontree.Value) []Problem {
	var problems []Problem
	if !portableName.allowsName(name) {
		problems = append(problems, Problem{Message: fmt.Sprintf(
			"providers reject the tool name %q; set //tool:name to %s", name, &portableName)})
	}
	for _, parameter := range findRejectedParameters(&claudeParameter, schema) {
		problems = append(problems, Problem{Path: jsontree.PointerToken(parameter), Message: fmt.Sprintf(
			"Anthropic rejects the parameter name %q; give it a json name of %s", parameter, &claudeParameter)})
	}
	return problems
}

func findRejectedParameters(rule *nameRule, schema *jsontree.Value) (rejected []string) {
	for _, name := range propertyNames(schema) {
		if rule != nil && !rule.allowsName(name) {
			rejected = append(rejected, name)
		}
	}
	return rejected
}

// Check returns what a provider would reject in the tool definitions of one request.
func Check(d toolspec.Dialect, definitions []*jsontree.Value) []Problem {
	var (
		p        = providers[d]
		problems []Problem
		spent    Cost
		seen     = map[string]bool{}
	)
	for _, wire := range definitions {
		def := ParseDefinition(d, wire)
		found := checkDefinition(d, def, wire)
		if seen[def.Name] {
			found = append(found, Problem{Message: "is defined twice"})
		}
		seen[def.Name] = true
		for _, problem := range found {
			problem.Tool = def.Name
			problems = append(problems, problem)
		}
		if p.hasStrictBudget && def.Strict.IsTrue() {
			spent = spent.addCost(CostOf(def.Schema))
		}
	}
	if overrun := spent.describeExceededLimit(); overrun != "" {
		problems = append(problems, Problem{Message: overrun})
	}
	if p.maxTools > 0 && len(definitions) > p.maxTools {
		problems = append(problems, Problem{Message: fmt.Sprintf("%d tools, where a request may have %d", len(definitions), p.maxTools)})
	}
	return problems
}

func checkDefinition(d toolspec.Dialect, def Definition, wire *jsontree.Value) []Problem {
	p := providers[d]
	var r report
	if !p.toolName.allowsName(def.Name) {
		r.addProblem("", "the name is not %s", &p.toolName)
	}
	switch d {
	case toolspec.OpenAI, toolspec.OpenAIResponses:
		if def.Strict == nil {
			r.addProblem("", "strict is not stated")
		}
	case toolspec.Bedrock, toolspec.BedrockNova:
		if def.Description != nil && def.Description.Str() == "" {
			r.addProblem("", "the description is empty")
		}
	case toolspec.Gemini:
		if wire.Get("parameters") != nil {
			r.addProblem("", "parameters and parametersJsonSchema exclude each other")
		}
	case toolspec.GeminiOpenAPI:
		if def.Schema == nil {
			return r
		}
	case toolspec.MCP:
		if output := wire.Get("outputSchema"); output != nil {
			r.checkOutput(output)
		}
	}
	switch {
	case !def.Strict.IsTrue():
		return append(r, p.nonStrict.checkSchema(def.Schema)...)
	case p.strict == nil:
		r.addProblem("", "strict is not supported")
		return r
	}
	return append(r, p.strict.checkSchema(def.Schema)...)
}

// A report collects problems.
type report []Problem

func (r *report) addProblem(path, format string, args ...any) {
	*r = append(*r, Problem{Path: path, Message: fmt.Sprintf(format, args...)})
}

// checkOutput reports output schemas that make MCP clients discard a server's entire tool
// list.
func (r *report) checkOutput(output *jsontree.Value) {
	if output.Get("type").Str() != "object" {
		r.addProblem("", "the output schema is not of type object")
	}
	for path, schema := range walkSchemas(output) {
		if !schema.Is(jsontree.Object) {
			r.addProblem(path, "of the output schema is %s, where a schema must be an object", schema)
		}
	}
}
