package dialect

import (
	"fmt"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// A Cost is the usage of Claude's per-request limits on strict tools.
type Cost struct {
	tools, optionals, unions int
}

// CostOf returns the cost of one strict tool with the given schema.
func CostOf(root *jsontree.Value) Cost {
	cost := Cost{tools: 1}
	for _, schema := range walkSchemas(root) {
		required := requiredSet(schema)
		for _, name := range propertyNames(schema) {
			if !required[name] {
				cost.optionals++
			}
		}
		if schema.Get("anyOf") != nil || schema.Get("type").Is(jsontree.Array) {
			cost.unions++
		}
	}
	return cost
}

func (c Cost) addCost(d Cost) Cost {
	return Cost{c.tools + d.tools, c.optionals + d.optionals, c.unions + d.unions}
}

// describeExceededLimit describes the first limit that c exceeds, or returns "".
func (c Cost) describeExceededLimit() string {
	const format = "%d %s, where a request may have %d"
	switch {
	case c.tools > maxStrictTools:
		return fmt.Sprintf(format, c.tools, "strict tools", maxStrictTools)
	case c.optionals > maxStrictOptionals:
		return fmt.Sprintf(format, c.optionals, "optional parameters in strict tools", maxStrictOptionals)
	case c.unions > maxStrictUnions:
		return fmt.Sprintf(format, c.unions, "union parameters in strict tools", maxStrictUnions)
	}
	return ""
}

// HasStrictBudget reports whether the strict tools of d are limited by a [Budget].
func HasStrictBudget(d toolspec.Dialect) bool { return providers[d].hasStrictBudget }

// A Budget admits the strict tools of one request in order, so that adding a tool never
// changes earlier ones. The zero value has full capacity.
type Budget struct {
	used Cost
}

// Admit adds cost to the budget and returns true, unless that would exceed a limit.
func (b *Budget) Admit(cost Cost) bool {
	total := b.used.addCost(cost)
	if total.describeExceededLimit() != "" {
		return false
	}
	b.used = total
	return true
}
