package testcase

import (
	"iter"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A request describes the valid value to generate.
type request struct {
	full   bool     // with optional properties and an item in each list
	unique bool     // distinct from earlier values, so examples are tried last
	refs   []string // the enclosing references, which must not be followed again
}

// generateRootValue returns a valid value, or nil if it finds none.
func (s *generator) generateRootValue(schema *jsontree.Value, r request) *jsontree.Value {
	s.attemptCount = 0
	return s.generateValue(schema, r)
}

func (s *generator) generateValue(schema *jsontree.Value, r request) *jsontree.Value {
	s.attemptCount++
	if s.attemptCount > maxAttempts {
		return nil
	}
	// Mutually recursive types have no maximal value.
	r.full = r.full && s.attemptCount < maxItems
	s.variant++
	alternatives := s.expandAlternatives(schema, r.refs)
	for i := range alternatives {
		if r.unique {
			i = (i + s.variant) % len(alternatives)
		}
		r.refs = alternatives[i].refs
		for v := range s.generateCandidates(alternatives[i].schema, r) {
			if s.isValid(alternatives[i].schema, v) && s.isValid(schema, v) {
				return v
			}
		}
	}
	return nil
}

func (s *generator) generateCandidates(schema *jsontree.Value, r request) iter.Seq[*jsontree.Value] {
	if listed := listedValues(schema); len(listed) > 0 {
		start := 0
		if r.unique {
			start = s.variant % len(listed)
		}
		return concatSequences(iterateValues(listed[start:]...), iterateValues(listed[:start]...))
	}
	var made iter.Seq[*jsontree.Value]
	switch typeOf(schema) {
	case "null":
		return iterateValues(jsontree.NewNull())
	case "boolean":
		return iterateValues(jsontree.NewBool(!r.unique || s.variant%2 == 0))
	case "array":
		return buildWithFallback(r, func(r request) *jsontree.Value { return s.generateArray(schema, getDefaultSize(schema, "Items", r), r) })
	case "object":
		return buildWithFallback(r, func(r request) *jsontree.Value {
			return s.generateObject(schema, getDefaultSize(schema, "Properties", r), r)
		})
	case "integer", "number":
		// Unless r.unique is set, the number fits any Go numeric type.
		variant := s.variant % 100
		if r.unique {
			variant = s.variant % maxAttempts
		}
		made = generateNumbers(schema, variant)
	default:
		made = s.generateStrings(schema, s.variant, listCandidateLengths(schema)...)
	}
	// An example is most likely to pass a type's custom validation.
	given := iterateValues(append(slices.Clip(schema.Get("examples").List()), schema.Get("default"))...)
	if r.unique || schema.Get("examples") == nil {
		return concatSequences(made, given)
	}
	return concatSequences(given, made)
}

// buildWithFallback yields build(r) and then, as a fallback, the minimal value.
func buildWithFallback(r request, build func(request) *jsontree.Value) iter.Seq[*jsontree.Value] {
	return func(yield func(*jsontree.Value) bool) {
		if yield(build(r)) && (r.full || r.unique) {
			yield(build(request{refs: r.refs}))
		}
	}
}

// getDefaultSize returns the minimum number of items or properties to generate.
func getDefaultSize(schema *jsontree.Value, unit string, r request) int {
	minSize := getIntKeyword(schema, "min"+unit, 0)
	if r.full || r.unique {
		return max(minSize, min(1, getIntKeyword(schema, "max"+unit, 1)))
	}
	return minSize
}
