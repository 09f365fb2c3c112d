// Package validate checks JSON against a schema where no generated decoder is available:
// examples and defaults at generation time, types with custom unmarshalers, and tests. It
// supports the keywords that toolgen emits.
package validate

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/pattern"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// A Problem is one schema violation.
type Problem struct {
	Path string // a JSON Pointer
	Text string
}

func (p Problem) String() string {
	if p.Path == "" {
		return p.Text
	}
	return p.Path + ": " + p.Text
}

// maxProblems stops validation of a large value with many violations.
const maxProblems = 100

// Check returns the violations of schema by value.
func Check(schema, value *jsontree.Value) []Problem { return CheckSubschema(schema, schema, value) }

// CheckSubschema is [Check] for a schema whose references point into root.
func CheckSubschema(root, schema, value *jsontree.Value) []Problem {
	return checkWithBudget(root, schema, value, new(pattern.Budget))
}

// CheckWithin is [Check] for one of several values that share a pattern budget.
func CheckWithin(schema, value *jsontree.Value, budget *pattern.Budget) []Problem {
	return checkWithBudget(schema, schema, value, budget)
}

func checkWithBudget(root, schema, value *jsontree.Value, budget *pattern.Budget) []Problem {
	c := checker{root: root, limit: maxProblems, budget: *budget}
	c.checkValue(schema, value, "")
	*budget = c.budget
	if budget.Exhausted() { // the other problems, or their absence under "not", are unreliable
		return []Problem{{Text: pattern.TooCostly}}
	}
	return c.problems
}

// CheckCount returns the problems of an array or object with count items, if that
// exceeds the maximum of schema. The value's JSON starts with the byte first.
func CheckCount(schema *jsontree.Value, first byte, count int) []Problem {
	var c checker
	// A declared property that is null may be coerced to absent.
	if first == '[' && !c.checkSize(schema, "Items", count, "items", "") ||
		first == '{' && schema.Get("properties") == nil && !c.checkSize(schema, "Properties", count, "entries", "") {
		return c.problems
	}
	return nil
}

type checker struct {
	root     *jsontree.Value
	depth    int
	limit    int
	shallow  bool // skips the contents of nested arrays and objects
	budget   pattern.Budget
	problems []Problem
}

func (c *checker) addProblem(path, format string, args ...any) {
	c.problems = append(c.problems, Problem{path, fmt.Sprintf(format, args...)})
}

func (c *checker) checkValue(schema, v *jsontree.Value, path string) {
	switch {
	case schema == nil || len(c.problems) >= c.limit || c.budget.Exhausted():
		return
	case schema.IsFalse():
		c.addProblem(path, "is not allowed")
		return
	case c.depth > 4*jsontree.MaxDepth:
		c.addProblem(path, "has a schema that refers to itself")
		return
	case !hasType(schema.Get("type"), v):
		c.addProblem(path, "must be of type %s, not %s", schema.Get("type"), v.Kind)
		return
	case c.shallow && path != "" && isContainer(v):
		return
	}
	c.depth++
	c.checkChoices(schema, v, path)
	switch v.Kind {
	case jsontree.Number:
		c.checkNumber(schema, v, path)
	case jsontree.String:
		c.checkString(schema, v.Text, path)
	case jsontree.Array:
		c.checkArray(schema, v.Items, path)
	case jsontree.Object:
		c.checkObject(schema, v, path)
	}
	c.depth--
}

func isContainer(v *jsontree.Value) bool { return v.Is(jsontree.Object) || v.Is(jsontree.Array) }

func hasType(types, v *jsontree.Value) bool {
	is := func(name string) bool {
		return name == v.Kind.String() || name == "integer" && v.Kind == jsontree.Number && v.Decimal().IsInteger()
	}
	return types == nil || is(types.Str()) || slices.ContainsFunc(types.Strings(), is)
}

func (c *checker) checkChoices(schema, v *jsontree.Value, path string) {
	if ref := schema.Get("$ref").Str(); ref != "" {
		if target := subschema.Resolve(c.root, ref); target != nil {
			c.checkValue(target, v, path)
		} else {
			c.addProblem(path, "has a schema that refers to the missing %s", ref)
		}
	}
	if enum := schema.Get("enum"); enum != nil && !slices.ContainsFunc(enum.Items, v.Equal) {
		c.addProblem(path, "%.80s is not one of: %s", v, enum)
	}
	if only := schema.Get("const"); only != nil && !only.Equal(v) {
		c.addProblem(path, "must be %s", only)
	}
	for _, part := range schema.Get("allOf").List() {
		c.checkValue(part, v, path)
	}
	if alternatives := schema.Get("anyOf"); alternatives != nil && c.countMatches(alternatives.Items, v) == 0 {
		c.addProblem(path, "matches none of the allowed forms")
	}
	if alternatives := schema.Get("oneOf"); alternatives != nil && c.countMatches(alternatives.Items, v) != 1 {
		c.addProblem(path, "must match exactly one of the allowed forms")
	}
	if not := schema.Get("not"); not != nil && c.countMatches([]*jsontree.Value{not}, v) == 1 {
		c.addProblem(path, "must not match %s", not)
	}
}

func (c *checker) countMatches(schemas []*jsontree.Value, v *jsontree.Value) (count int) {
	for _, schema := range schemas {
		trial := checker{root: c.root, depth: c.depth, limit: 1, shallow: c.shallow, budget: c.budget}
		trial.checkValue(schema, v, "")
		if len(trial.problems) == 0 {
			count++
		}
		c.budget = trial.budget
	}
	return count
}

func (c *checker) checkArray(schema *jsontree.Value, items []*jsontree.Value, path string) {
	if !c.checkSize(schema, "Items", len(items), "items", path) {
		return
	}
	if schema.Get("uniqueItems").IsTrue() {
		if first, second, found := findDuplicate(items); found {
			c.addProblem(path, "must not repeat an item, but items %d and %d are the same", first, second)
		}
	}
	leading := schema.Get("prefixItems").List()
	for i, item := range items {
		itemSchema := schema.Get("items")
		if i < len(leading) {
			itemSchema = leading[i]
		}
		c.checkValue(itemSchema, item, path+"/"+strconv.Itoa(i))
	}
}

// findDuplicate returns the indexes of the first two items with equal canonical JSON.
func findDuplicate(items []*jsontree.Value) (first, second int, found bool) {
	seen := make(map[string]int, len(items))
	for i, item := range items {
		text := item.Canonical()
		if j, ok := seen[text]; ok {
			return j, i, true
		}
		seen[text] = i
	}
	return 0, 0, false
}

func (c *checker) checkObject(schema, v *jsontree.Value, path string) {
	if !c.checkSize(schema, "Properties", len(v.Members), "entries", path) {
		return
	}
	for _, name := range schema.Get("required").Strings() {
		if v.Get(name) == nil {
			c.addProblem(path+jsontree.PointerToken(name), "is required")
		}
	}
	// Declaration order puts a union's discriminator first, so a non-matching member fails before
	// its children are checked.
	properties := schema.Get("properties")
	for _, p := range properties.Pairs() {
		if value := v.Get(p.Key); value != nil {
			c.checkValue(p.Value, value, path+jsontree.PointerToken(p.Key))
		}
	}
	for _, m := range v.Members {
		c.checkValue(schema.Get("propertyNames"), jsontree.NewString(m.Key), path+jsontree.PointerToken(m.Key))
		if properties.Get(m.Key) == nil {
			c.checkValue(schema.Get("additionalProperties"), m.Value, path+jsontree.PointerToken(m.Key))
		}
	}
}

// checkSize returns false if size exceeds the maximum, so that the content goes unchecked.
func (c *checker) checkSize(schema *jsontree.Value, keyword string, size int, unit, path string) bool {
	if minSize, ok := schema.Get("min" + keyword).Int(); ok && size < minSize {
		c.addProblem(path, "must have at least %d %s, not %d", minSize, unit, size)
	}
	if maxSize, ok := schema.Get("max" + keyword).Int(); ok && size > maxSize {
		c.addProblem(path, "must have at most %d %s, not %d", maxSize, unit, size)
		return false
	}
	return true
}
