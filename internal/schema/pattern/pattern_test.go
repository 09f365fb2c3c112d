package pattern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestCharClassRunsAgreeWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	walked, matched := 0, 0
	for range 3000 {
		expr := pick("^", "^", "^", "")
		for range 1 + random.IntN(4) {
			expr += pick("a", "b", "ab", "-", `\d`, "[a-c]", "[aA]", "[^a]", "(?:ab)", "(a|1)", ".", "é") +
				pick("", "", "*", "+", "?", "{2}", "{1,2}", "{2,}", "+?")
		}
		expr += pick("$", "$", "$", "")
		p, reference := &Pattern{Expr: expr}, regexp.MustCompile(expr)
		for range 40 {
			var s strings.Builder
			for range random.IntN(6) {
				s.WriteString(pick("a", "a", "b", "c", "1", "-", "A", "é", "\n"))
			}
			got := p.Match(s.String())
			if got != reference.MatchString(s.String()) {
				t.Fatalf("%s on %q: got %v", expr, s.String(), got)
			}
			if p.runs != nil {
				walked++
				if got {
					matched++
				}
			}
		}
	}
	if walked < 10000 || matched < 300 {
		t.Errorf("only %d strings used the fast path and %d matched", walked, matched)
	}
}

func TestCheck(t *testing.T) {
	for expr, expected := range map[string]string{
		`^a{1,3}$`: "", `^(?:a|b)\\z$`: "", `[(?i)]`: "", `\p{L}+`: "", `(?<n>a)`: "", `[\]]`: "",
		`(?i)a`: "(?i", `a\z`: `\z`, `[[:alpha:]]`: "[:alpha:]", `\pL`: `\pL`, `[]a]`: "[]",
		`^(?!x)`: "unsupported Perl syntax", `(a`: "missing closing )",
	} {
		if err := Check(expr); (err == nil) != (expected == "") || err != nil && !strings.Contains(err.Error(), expected) {
			t.Errorf("Check(%s) = %v, expected %q", expr, err, expected)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add(`^[A-Z]{3}-\d+$`, "ABC-12")
	f.Add(`^a*b?a$`, "aa")
	f.Fuzz(func(t *testing.T, expr, s string) {
		if Check(expr) != nil {
			return
		}
		if got := (&Pattern{Expr: expr}).Match(s); got != regexp.MustCompile(expr).MatchString(s) {
			t.Fatalf("%s on %q: got %v", expr, s, got)
		}
	})
}
