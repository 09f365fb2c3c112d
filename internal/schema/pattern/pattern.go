// Package pattern matches the values of JSON Schema's pattern keyword.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// A Pattern is a regular expression that is compiled when first used.
type Pattern struct {
	Expr string // must pass [Check]

	once   sync.Once
	runs   []charClassRun // if Expr is simple enough
	regexp *regexp.Regexp
	// program and automata match the strings on which regexp could be slow.
	program  *program
	automata sync.Pool
}

// Match is [Pattern.MatchWithin] with a budget for s alone.
func (p *Pattern) Match(s string) bool { return p.MatchWithin(s, new(Budget)) }

// MatchWithin reports whether s contains a match. It also returns false if it
// exhausts the budget.
func (p *Pattern) MatchWithin(s string, budget *Budget) bool {
	p.once.Do(func() {
		p.runs = compileRuns(p.Expr)
		if p.runs == nil {
			p.regexp, p.program = regexp.MustCompile(p.Expr), compileProgram(p.Expr)
		}
	})
	if p.runs != nil {
		return matchRuns(p.runs, s)
	}
	if len(s) <= maxRegexpSteps/len(p.program.Inst) {
		return p.regexp.MatchString(s)
	}
	a, ok := p.automata.Get().(*automaton)
	if !ok {
		a = newAutomaton(p.program)
	}
	defer p.automata.Put(a)
	return a.matchString(s, budget)
}

// maxRegexpSteps bounds the worst case of package regexp, which is the length of
// the string times the size of the program.
const maxRegexpSteps = 4096

// Check returns an error unless expr means the same to Go, which enforces it,
// and to the ECMA-262 engines of providers and clients, which read it.
func Check(expr string) error {
	if _, err := syntax.Parse(expr, syntax.Perl); err != nil {
		if e, ok := errors.AsType[*syntax.Error](err); ok {
			return fmt.Errorf("%s: %s", e.Code, e.Expr)
		}
		return err
	}
	inClass := false
	for i := 0; i < len(expr); i++ {
		rest := expr[i:]
		if found := findGoOnlySyntax(rest, inClass); found != "" {
			return fmt.Errorf("only Go understands %s", found)
		}
		switch rest[0] {
		case '\\':
			i++
		case '[':
			inClass = true
		case ']':
			inClass = false
		}
	}
	return nil
}

// findGoOnlySyntax returns the construct at the start of rest, if ECMA-262 lacks it.
func findGoOnlySyntax(rest string, inClass bool) string {
	prefixes := []string{`\A`, `\z`, `\Q`, `\C`, `\a`, `\x{`, `\p{^`}
	switch {
	case inClass:
		if name, _, ok := strings.Cut(rest, ":]"); ok && strings.HasPrefix(rest, "[:") {
			return name + ":]"
		}
	case strings.HasPrefix(rest, "(?") && rest[2] != ':' && rest[2] != '<':
		return rest[:3]
	default:
		prefixes = append(prefixes, `[]`, `[^]`)
	}
	if len(rest) > 2 && rest[0] == '\\' && rest[1]|0x20 == 'p' && rest[2] != '{' {
		return rest[:3]
	}
	for _, prefix := range prefixes {
		if strings.HasPrefix(rest, prefix) {
			return prefix
		}
	}
	return ""
}
