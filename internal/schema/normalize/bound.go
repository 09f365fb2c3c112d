package normalize

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// A bound limits a number, or the size of a value of another kind.
type bound struct {
	value     *jsontree.Value
	direction int // +1 for a lower bound, -1 for an upper
	exclusive bool
}

func parseBound(r Rule, integer bool) (b bound, ok bool) {
	keyword, exclusive := strings.CutPrefix(strings.ToLower(r.Keyword), "exclusive")
	switch {
	case strings.HasPrefix(keyword, "min"):
		b = bound{r.Value, +1, exclusive}
	case strings.HasPrefix(keyword, "max"):
		b = bound{r.Value, -1, exclusive}
	default:
		return b, false
	}
	// For integers, > 0 is equivalent to >= 1.
	if n, ok := r.Value.Int(); ok && integer && exclusive && n == int(int32(n)) {
		b.value, b.exclusive = jsontree.NewInt(n+b.direction), false
	}
	return b, true
}

// Implies reports whether r and limit are bounds, and every value that satisfies r satisfies limit.
func (r Rule) Implies(limit Rule, integer bool) bool {
	a, aOK := parseBound(r, integer)
	b, bOK := parseBound(limit, integer)
	order := a.value.Decimal().Compare(b.value.Decimal()) * a.direction
	return aOK && bOK && a.direction == b.direction && (order > 0 || order == 0 && (a.exclusive || !b.exclusive))
}

// Contradicts reports whether r and other are bounds that no value satisfies together.
func (r Rule) Contradicts(other Rule) bool {
	a, aOK := parseBound(r, false)
	b, bOK := parseBound(other, false)
	order := a.value.Decimal().Compare(b.value.Decimal()) * a.direction
	return aOK && bOK && a.direction != b.direction && (order > 0 || order == 0 && (a.exclusive || b.exclusive))
}
