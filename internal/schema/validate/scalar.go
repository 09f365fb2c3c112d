package validate

import (
	"sync"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/format"
	"github.com/toolgen/toolgen/internal/schema/pattern"
)

var bounds = []struct {
	keyword, phrase string
	isSatisfied     func(order int) bool
}{
	{"minimum", "at least", func(order int) bool { return order >= 0 }},
	{"maximum", "at most", func(order int) bool { return order <= 0 }},
	{"exclusiveMinimum", "greater than", func(order int) bool { return order > 0 }},
	{"exclusiveMaximum", "less than", func(order int) bool { return order < 0 }},
}

func (c *checker) checkNumber(schema, v *jsontree.Value, path string) {
	n := v.Decimal()
	for _, b := range bounds {
		if bound := schema.Get(b.keyword); bound.Is(jsontree.Number) && !b.isSatisfied(n.Compare(bound.Decimal())) {
			c.addProblem(path, "must be %s %s, not %.80s", b.phrase, bound, v)
		}
	}
	if divisor := schema.Get("multipleOf"); divisor != nil && !n.IsMultipleOf(divisor.Decimal()) {
		c.addProblem(path, "must be a multiple of %s", divisor)
	}
}

func (c *checker) checkString(schema *jsontree.Value, s, path string) {
	if !c.checkSize(schema, "Length", utf8.RuneCountInString(s), "characters", path) {
		return
	}
	if name := schema.Get("format").Str(); !format.Valid(name, s) {
		c.addProblem(path, "%.80q is not a valid %s, such as %q", s, name, format.Sample(name))
	}
	if expr := schema.Get("pattern").Str(); expr != "" {
		if p := getCachedPattern(expr); p != nil && !p.MatchWithin(s, &c.budget) {
			c.addProblem(path, "%.80q does not match the pattern %s", s, expr)
		}
	}
}

// patterns caches compiled patterns. Only the program's own schemas add entries, so it stays
// small.
var patterns = struct {
	sync.Mutex
	byExpr map[string]*pattern.Pattern
}{byExpr: map[string]*pattern.Pattern{}}

// getCachedPattern returns nil for an expr that [CheckSupported] rejects.
func getCachedPattern(expr string) *pattern.Pattern {
	patterns.Lock()
	defer patterns.Unlock()
	p, known := patterns.byExpr[expr]
	if !known {
		if pattern.Check(expr) == nil {
			p = &pattern.Pattern{Expr: expr}
		}
		patterns.byExpr[expr] = p
	}
	return p
}
