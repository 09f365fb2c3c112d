// Package testcase generates test payloads from a schema: valid ones, and one that violates
// each constraint.
//
// Package validate checks every candidate, so an unsupported schema yields fewer cases, never
// an incorrect one. The output is deterministic.
package testcase

import (
	"encoding/base64"
	"iter"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/validate"
)

// Constraints that need a value beyond these limits are not tested.
const (
	maxLength   = 1 << 16 // characters of a string
	maxItems    = 1000    // of an array or a map
	maxAttempts = 50_000  // candidates tried per generated value
)

// A Case is a payload that tests one constraint. Cases share subtrees, so they must not be
// modified.
type Case struct {
	Value *jsontree.Value
	// Keyword is the constraint that Value violates, or "" if Value is valid.
	Keyword string
	// Path is a JSON Pointer to the value under test.
	Path string
	// Optional reports whether Path is an optional property.
	Optional bool

	inUnion    bool
	belowUnion int // how many bytes of Path lie below the outermost union
}

// MatchesPath reports whether a decoder error at path corresponds to this case. Inside a union
// any path matches, because the decoder may have tried another member.
func (c Case) MatchesPath(path string) bool {
	union := c.Path[:len(c.Path)-c.belowUnion]
	return path == c.Path || c.inUnion && strings.HasPrefix(path+"/", union+"/")
}

// Cases returns the cases of schema, or nil if it finds no valid value. The first case is
// valid and has as many optional properties as possible. The others contain only required
// properties and the value under test.
func Cases(schema *jsontree.Value) []Case {
	s := &generator{root: schema, programs: map[string]*syntax.Prog{}, explored: map[string]bool{}}
	full := s.generateRootValue(schema, request{full: true})
	if full == nil {
		return nil
	}
	cases := append([]Case{{Value: full}}, s.generateCases(copyWithMember(schema, "$defs", nil))...)
	seen := map[string]bool{}
	return slices.DeleteFunc(cases, func(c Case) bool {
		text := c.Value.String()
		repeated := seen[text]
		seen[text] = true
		// Validate against the root schema: another union member may accept an invalid value, and a
		// valid item may duplicate another.
		return repeated || s.isValid(schema, c.Value) != (c.Keyword == "")
	})
}

type generator struct {
	root         *jsontree.Value
	programs     map[string]*syntax.Prog // by pattern
	explored     map[string]bool         // the referenced alternatives that already have cases
	attemptCount int
	variant      int // incremented per value, so that adjacent values differ
}

// generateCases returns the cases of a subschema. Each Value is an instance of that subschema.
func (s *generator) generateCases(schema *jsontree.Value) []Case {
	alternatives := s.expandAlternatives(schema, nil)
	all := s.buildWrongTypeCases(alternatives)
	for _, f := range alternatives {
		valid := s.generateRootValue(f.schema, request{})
		if valid == nil {
			continue
		}
		all = append(all, Case{Value: valid})
		if len(f.refs) > 0 {
			key := f.schema.Canonical()
			if s.explored[key] {
				continue
			}
			s.explored[key] = true
		}
		all = append(all, s.buildAlternativeCases(f.schema, valid)...)
	}
	if slices.ContainsFunc(alternatives, func(f alternative) bool { return f.isUnionMember }) {
		for i := range all {
			all[i].inUnion, all[i].belowUnion = true, len(all[i].Path)
		}
	}
	return all
}

// buildWrongTypeCases returns a case whose type no alternative accepts, if there is one.
func (s *generator) buildWrongTypeCases(alternatives []alternative) []Case {
	// Strings and null are excluded, because a decoder may coerce them.
	for _, v := range []*jsontree.Value{jsontree.NewInt(7), jsontree.NewBool(true), jsontree.NewArray()} {
		fits := func(f alternative) bool {
			// A decoder may also coerce a number to a string whose pattern or enum admits its digits.
			isQuotable := v.Is(jsontree.Number) && (f.schema.Get("pattern") != nil || f.schema.Get("enum") != nil) && s.isValid(f.schema, jsontree.NewString(v.Text))
			return isQuotable || s.isValid(jsontree.NewObject().Set("type", f.schema.Get("type")), v)
		}
		if !slices.ContainsFunc(alternatives, fits) {
			return []Case{{Value: v, Keyword: "type"}}
		}
	}
	return nil
}

func (s *generator) buildAlternativeCases(schema, valid *jsontree.Value) []Case {
	if listedValues(schema) != nil {
		return s.enumCases(schema, valid)
	}
	switch typeOf(schema) {
	case "boolean":
		return s.buildValidCases(schema, jsontree.NewBool(true), jsontree.NewBool(false))
	case "integer", "number":
		return s.numberCases(schema, valid)
	case "string":
		return s.textCases(schema, valid)
	case "array":
		return s.arrayCases(schema)
	case "object":
		return s.objectCases(schema, valid)
	}
	return nil
}

func (s *generator) enumCases(schema, valid *jsontree.Value) []Case {
	listed := listedValues(schema)
	others := mutateString(valid.Str())
	switch valid.Kind {
	case jsontree.Bool:
		others = iterateValues(jsontree.NewBool(!valid.IsTrue()))
	case jsontree.Number:
		others = func(yield func(*jsontree.Value) bool) {
			for n := 0; n <= len(listed) && yield(jsontree.NewInt(n)); n++ {
			}
		}
	}
	unlisted := func(yield func(*jsontree.Value) bool) {
		for v := range others {
			// A decoder coerces letter case, so such a value is not a violation.
			resembles := func(w *jsontree.Value) bool { return strings.EqualFold(v.Text, w.Text) }
			if !slices.ContainsFunc(listed, resembles) && !yield(v) {
				return
			}
		}
	}
	return slices.Concat(s.buildValidCases(schema, listed...), s.findViolation(schema, "enum", unlisted), s.findViolation(schema, "const", unlisted))
}

func listedValues(schema *jsontree.Value) []*jsontree.Value {
	if only := schema.Get("const"); only != nil {
		return []*jsontree.Value{only}
	}
	return schema.Get("enum").List()
}

// buildValidCases returns a case for each of the candidates that is valid.
func (s *generator) buildValidCases(schema *jsontree.Value, candidates ...*jsontree.Value) []Case {
	var cases []Case
	for _, v := range candidates {
		if s.isValid(schema, v) {
			cases = append(cases, Case{Value: v})
		}
	}
	return cases
}

// findViolation returns a case that violates keyword, if schema has it and a candidate
// violates it. It prefers a candidate that violates no other keyword.
func (s *generator) findViolation(schema *jsontree.Value, keyword string, candidates iter.Seq[*jsontree.Value]) []Case {
	if schema.Get(keyword) == nil {
		return nil
	}
	alone, rest := jsontree.NewObject().Set(keyword, schema.Get(keyword)), copyWithMember(schema, keyword, nil)
	var fallback []Case
	for v := range candidates {
		switch {
		case v == nil || s.isValid(alone, v):
		case s.isValid(rest, v):
			return []Case{{Value: v, Keyword: keyword}}
		case fallback == nil:
			fallback = []Case{{Value: v, Keyword: keyword}}
		}
	}
	return fallback
}

// findFirstValid returns the first candidate that is valid, or nil.
func (s *generator) findFirstValid(schema *jsontree.Value, candidates iter.Seq[*jsontree.Value]) *jsontree.Value {
	for v := range candidates {
		if s.isValid(schema, v) {
			return v
		}
	}
	return nil
}

func (s *generator) isValid(schema, v *jsontree.Value) bool {
	if v == nil {
		return false
	}
	// contentEncoding is an annotation in JSON Schema, but decoders enforce it.
	if schema.Get("contentEncoding").Str() == "base64" {
		if _, err := base64.StdEncoding.DecodeString(v.Str()); err != nil {
			return false
		}
	}
	return len(validate.CheckSubschema(s.root, schema, v)) == 0
}

func iterateValues(list ...*jsontree.Value) iter.Seq[*jsontree.Value] { return slices.Values(list) }

func concatSequences(parts ...iter.Seq[*jsontree.Value]) iter.Seq[*jsontree.Value] {
	return func(yield func(*jsontree.Value) bool) {
		for _, part := range parts {
			for v := range part {
				if !yield(v) {
					return
				}
			}
		}
	}
}
