package pattern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func buildRandomText(random *rand.Rand, count int, parts ...string) string {
	var text strings.Builder
	for range count {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

func TestAutomatonAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		expr := buildRandomText(random, 1+random.IntN(5),
			"a", "b*", "[Kk]", "é", ".", "^", "$", `\b`, `\B`, `\s?`, "[^a]", "|", "(a|ab)+", `\p{Lu}`, "[a-k]{1,3}", "(?:a*)*", `[\s\S]`, "(?:^|b)")
		reference, a := regexp.MustCompile(expr), newAutomaton(compileProgram(expr))
		for range 40 {
			text := buildRandomText(random, random.IntN(7), "a", "b", "k", "K", "\u212a", "é", "É", " ", "\n", "_", "z")
			if got := a.matchString(text, new(Budget)); got != reference.MatchString(text) {
				t.Fatalf("%s on %q: got %t", expr, text, got)
			}
		}
	}
}

func TestBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var budget Budget
	linear := &Pattern{Expr: "[a-z]{1,500}@x"}
	if text := buildRandomText(random, 1<<20, strings.Split("abcdefghijklmnopqrstuvwxyz", "")...); !linear.MatchWithin(text+"@x", &budget) {
		t.Errorf("no match after %d steps", budget.spent)
	}
	exponential := &Pattern{Expr: "a[ab]{500}c"}
	if exponential.MatchWithin(buildRandomText(random, 1<<20, "a", "b"), &budget) || !budget.Exhausted() || budget.spent > maxBudgetSteps+10_000 {
		t.Errorf("spent %d steps", budget.spent)
	}
}
