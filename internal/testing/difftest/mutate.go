package difftest

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

var oddValues = jsontree.MustParse(`[null, true, false, 0, -0, 1, -1, 2.5, 5.0, 1e2, 100, 101, 127, 128, 255, 256, -129, 0.1, 0.30, 1e-400, 1e39, 1e400,
	4294967296, 9007199254740993, 9223372036854775807, 9223372036854775808, -9223372036854775809, 18446744073709551616,
	"", " ", "7", "-7", "07", "5.0", "1e2", " 7", "true", "null", "a", "é日本🙂", "a\nb", "\"a\"", "aGk=", "aGk", "45s", "1.5h", "99999999h", "2026-02-28T09:30:00Z", "2026-02-30T09:30:00Z",
	"2026-02-28", "a@b.co", [], {}, [1], [1, 1], [1, 1.0], ["a"], [null], [[]], {"a": 1}, {"1": 1}, {"01": 1}, {"a": null}]`).Items

func collectNodes(v *jsontree.Value) []*jsontree.Value {
	all := []*jsontree.Value{v}
	for _, item := range v.Items {
		all = append(all, collectNodes(item)...)
	}
	for _, m := range v.Members {
		all = append(all, collectNodes(m.Value)...)
	}
	return all
}

// mutateValue makes one change to v, perhaps with a part of other.
func (s *source) mutateValue(v, other *jsontree.Value) {
	n := pickRandom(s, collectNodes(v))
	switch choice := s.IntN(10); {
	case choice < 4 && len(n.Members) > 0:
		i := s.IntN(len(n.Members))
		moved := n.Members[i]
		n.Members = slices.Delete(n.Members, i, i+1)
		if choice > 0 { // to the end, under its own key or a wrong one
			n.Set(pickRandom(s, []string{moved.Key, moved.Key, moved.Key, strings.ToUpper(moved.Key)}), moved.Value)
		}
	case choice < 8 && n == v && n.Is(jsontree.Object) && len(other.Members) > 0:
		m := pickRandom(s, other.Members)
		n.Set(m.Key, m.Value.Clone())
	case choice < 4 && len(n.Items) > 0:
		n.Items = append(n.Items, pickRandom(s, n.Items).Clone())
	case choice < 4 && n.Is(jsontree.String):
		n.Text = pickRandom(s, []string{strings.ToUpper(n.Text), n.Text + "a", n.Text + n.Text, n.Text + "\n"})
	case choice == 9:
		*n = *jsontree.NewString(n.String())
	case n != v:
		*n = *pickRandom(s, oddValues).Clone()
	}
}
