package testcase

import (
	"iter"
	"math/big"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// bounds lists the numeric keywords, each with the direction in which it is violated.
var bounds = []struct {
	keyword string
	outward int64
}{{"minimum", -1}, {"exclusiveMinimum", -1}, {"maximum", +1}, {"exclusiveMaximum", +1}}

// generateNumbers yields small candidates for schema, distinct per variant if the bounds
// allow.
func generateNumbers(schema *jsontree.Value, variant int) iter.Seq[*jsontree.Value] {
	step := stepOf(schema)
	candidates := []*big.Rat{stepsFrom(new(big.Rat), step, int64(variant)+1)}
	var limits []*big.Rat
	for _, bound := range bounds {
		if limit := parseRational(schema.Get(bound.keyword)); limit != nil {
			limits = append(limits, limit)
			candidates = append(candidates, stepsFrom(limit, step, -bound.outward*int64(variant)))
		}
	}
	if len(limits) > 1 {
		low, high := limits[0], limits[len(limits)-1]
		span := new(big.Rat).Sub(high, low)
		if steps := roundDown(new(big.Rat).Quo(span, step)); steps.IsInt64() && steps.Sign() >= 0 && steps.Int64() <= int64(variant) {
			candidates = append(candidates, stepsFrom(low, step, int64(variant)%(steps.Int64()+1)))
		}
		middle := span.Add(low, span.Quo(span, big.NewRat(2, 1)))
		candidates = append(candidates, stepsFrom(middle, step, 0), stepsFrom(middle, step, 1), middle)
	}
	for _, limit := range limits {
		candidates = append(candidates, stepsFrom(limit, step, 1), stepsFrom(limit, step, -1), limit)
	}
	return formatNumbers(candidates...)
}

func (s *generator) numberCases(schema, valid *jsontree.Value) []Case {
	step := stepOf(schema)
	cases := s.buildValidCases(schema, jsontree.NewInt(0), jsontree.NewInt(-1))
	for _, bound := range bounds {
		limit := parseRational(schema.Get(bound.keyword))
		if limit == nil {
			continue
		}
		// Near a large limit, one step may be below floating-point precision.
		gap := step
		if margin := new(big.Rat).Quo(new(big.Rat).Abs(limit), big.NewRat(1000, 1)); typeOf(schema) != "integer" && margin.Cmp(step) > 0 {
			gap = stepsFrom(margin, step, 0)
		}
		near := func(side int64) iter.Seq[*jsontree.Value] {
			return formatNumbers(limit, stepsFrom(limit, gap, side), stepsFrom(limit, step, 0))
		}
		cases = append(cases, s.buildValidCases(schema, s.findFirstValid(schema, near(-bound.outward)))...)
		cases = append(cases, s.findViolation(schema, bound.keyword, near(bound.outward))...)
	}
	if near := parseRational(valid); near != nil {
		offsets := func(by ...*big.Rat) iter.Seq[*jsontree.Value] {
			var moved []*big.Rat
			for _, offset := range by {
				moved = append(moved, new(big.Rat).Add(near, offset), new(big.Rat).Sub(near, offset))
			}
			return formatNumbers(moved...)
		}
		cases = append(cases, s.findViolation(schema, "multipleOf", offsets(big.NewRat(1, 1), new(big.Rat).Quo(step, big.NewRat(2, 1))))...)
		if typeOf(schema) == "integer" {
			cases = append(cases, s.findViolation(schema, "type", offsets(big.NewRat(1, 2)))...)
		}
	}
	return cases
}

// stepOf returns the distance between the numbers that are tried.
func stepOf(schema *jsontree.Value) *big.Rat {
	step := parseRational(schema.Get("multipleOf"))
	switch integer := typeOf(schema) == "integer"; {
	case step != nil && step.Sign() > 0 && integer:
		return new(big.Rat).SetInt(step.Num()) // The smallest integer multiple.
	case step != nil && step.Sign() > 0:
		return step
	case integer:
		return big.NewRat(1, 1)
	}
	return big.NewRat(1, 4) // Exact in binary.
}

// stepsFrom returns the multiple of step that is n steps from x, rounded down.
func stepsFrom(x, step *big.Rat, n int64) *big.Rat {
	steps := roundDown(new(big.Rat).Quo(x, step))
	return new(big.Rat).Mul(step, new(big.Rat).SetInt(steps.Add(steps, big.NewInt(n))))
}

func roundDown(x *big.Rat) *big.Int { return new(big.Int).Div(x.Num(), x.Denom()) }

func parseRational(v *jsontree.Value) *big.Rat {
	if !v.Is(jsontree.Number) {
		return nil
	}
	x, _ := new(big.Rat).SetString(v.Text)
	return x
}

func formatNumbers(numbers ...*big.Rat) iter.Seq[*jsontree.Value] {
	return func(yield func(*jsontree.Value) bool) {
		for _, x := range numbers {
			digits, _ := x.FloatPrec()
			if !yield(jsontree.NewNumber(x.FloatString(digits))) {
				return
			}
		}
	}
}
