package testcase

import (
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// generateArray returns an array of valid items, or nil. It ignores the bounds on size.
func (s *generator) generateArray(schema *jsontree.Value, size int, r request) *jsontree.Value {
	if size < 0 || size > maxItems+1 {
		return nil
	}
	unique := schema.Get("uniqueItems").IsTrue()
	array, seen := jsontree.NewArray(), map[string]bool{}
	for len(array.Items) < size {
		item := s.generateValue(itemSchema(schema, len(array.Items)), r)
		if item == nil {
			return nil
		}
		if text := item.Canonical(); unique && seen[text] {
			r.unique = true
			s.variant += s.attemptCount % 3 // breaks out of a short cycle of values
			s.attemptCount += maxAttempts / maxItems / 10
		} else {
			seen[text] = true
			array.Items = append(array.Items, item)
		}
	}
	return array
}

func itemSchema(schema *jsontree.Value, index int) *jsontree.Value {
	if leading := schema.Get("prefixItems").List(); index < len(leading) {
		return leading[index]
	}
	return schema.Get("items")
}

func (s *generator) arrayCases(schema *jsontree.Value) []Case {
	ofSize := func(size int) *jsontree.Value {
		s.attemptCount = 0
		return s.generateArray(schema, size, request{})
	}
	cases := s.sizeCases(schema, "Items", ofSize)
	minSize := getIntKeyword(schema, "minItems", 0)
	if repeated := ofSize(max(minSize, 2) - 1); repeated != nil && schema.Get("uniqueItems").IsTrue() {
		repeated.Items = append(repeated.Items, repeated.Items[0])
		cases = append(cases, s.findViolation(schema, "uniqueItems", iterateValues(repeated))...)
	}
	for index := range len(schema.Get("prefixItems").List()) + 1 {
		around := ofSize(max(minSize, index+1))
		if !s.isValid(schema, around) {
			continue
		}
		for _, c := range s.generateCases(itemSchema(schema, index)) {
			items := slices.Clone(around.Items)
			items[index] = c.Value
			c.Value, c.Path = jsontree.NewArray(items...), "/"+strconv.Itoa(index)+c.Path
			cases = append(cases, c)
		}
	}
	return cases
}

// sizeCases tries each side of the bounds on a number of "Items" or "Properties".
func (s *generator) sizeCases(schema *jsontree.Value, unit string, ofSize func(int) *jsontree.Value) []Case {
	var cases []Case
	for _, bound := range []struct {
		keyword string
		beyond  int
	}{{"min" + unit, -1}, {"max" + unit, +1}} {
		if limit := getIntKeyword(schema, bound.keyword, -1); limit >= 0 && limit <= maxItems {
			cases = append(cases, s.buildValidCases(schema, ofSize(limit))...)
			cases = append(cases, s.findViolation(schema, bound.keyword, iterateValues(ofSize(limit+bound.beyond)))...)
		}
	}
	return cases
}
