package testcase

import (
	"iter"
	"math/rand/v2"
	"regexp/syntax"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// formats has, for each format, a pattern that only valid texts match.
var formats = map[string]string{
	"date":      `^20[0-9]{2}-0[1-9]-1[0-9]$`,
	"time":      `^1[0-9]:[0-5][0-9]:[0-5][0-9](\.[0-9]{1,9})?(Z|\+0[1-9]:00)$`,
	"date-time": `^20[0-9]{2}-0[1-9]-1[0-9]T1[0-9]:[0-5][0-9]:[0-5][0-9](\.[0-9]{1,9})?(Z|\+0[1-9]:00)$`,
	"duration":  `^P[1-9][0-9]{0,3}D$`,
	"email":     `^[a-z]{1,64}@([a-z]{1,60}\.){0,3}example\.com$`,
	"hostname":  `^([a-z]{1,60}\.){1,4}test$`,
	"ipv4":      `^192\.0\.2\.[1-9][0-9]$`,
	"ipv6":      `^2001:db8::[1-9a-f][0-9a-f]{2}$`,
	"uri":       `^https://example\.com/[a-z]+$`,
	"uuid":      `^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}$`,
	"base64":    `^([A-Za-z0-9]{4})*$`,
}

// formatOf also counts an encoding as a format.
func formatOf(schema *jsontree.Value) string {
	if encoding := schema.Get("contentEncoding").Str(); encoding != "" {
		return encoding
	}
	return schema.Get("format").Str()
}

// generateStrings yields strings of the given lengths that match a schema's format or its
// pattern. Whether one satisfies both is for the caller to check.
func (s *generator) generateStrings(schema *jsontree.Value, variant int, lengths ...int) iter.Seq[*jsontree.Value] {
	var programs []*syntax.Prog
	for _, pattern := range []string{formats[formatOf(schema)], schema.Get("pattern").Str()} {
		if pattern != "" {
			programs = append(programs, s.compilePattern(pattern))
		}
	}
	if programs == nil {
		programs = append(programs, s.compilePattern(""))
	}
	return func(yield func(*jsontree.Value) bool) {
		for round := range 4 {
			for _, length := range lengths {
				for _, program := range programs {
					text, ok := generateMatch(program, length, uint64(variant), uint64(round))
					if ok && !yield(jsontree.NewString(text)) {
						return
					}
				}
			}
		}
	}
}

// listCandidateLengths lists the lengths that schema allows, preferred first. Two characters
// distinguish fields and, as digits, fit any integer type.
func listCandidateLengths(schema *jsontree.Value) []int {
	minSize, maxSize := getIntKeyword(schema, "minLength", 0), getIntKeyword(schema, "maxLength", maxLength)
	start := min(max(minSize, 2), maxSize)
	if start > maxLength {
		return nil
	}
	var lengths []int
	for n := start; n <= min(maxSize, start+300); n++ {
		lengths = append(lengths, n)
	}
	for n := start - 1; n >= minSize; n-- {
		lengths = append(lengths, n)
	}
	return lengths
}

func (s *generator) textCases(schema, valid *jsontree.Value) []Case {
	// Escapes, surrounding spaces and JSON-like text must be decoded unchanged.
	cases := s.buildValidCases(schema, jsontree.NewString(" \"é\\\n😀 "), jsontree.NewString("[1]"))
	for _, bound := range []struct {
		keyword string
		beyond  int
	}{{"minLength", -1}, {"maxLength", +1}} {
		limit := getIntKeyword(schema, bound.keyword, -1)
		if limit < 0 || limit > maxLength {
			continue
		}
		// Lengths count characters, not bytes, so the first candidate uses two-byte characters.
		ofLength := func(lengths ...int) iter.Seq[*jsontree.Value] {
			return concatSequences(iterateValues(jsontree.NewString(strings.Repeat("é", lengths[0]))), s.generateStrings(schema, 0, lengths...))
		}
		cases = append(cases, s.buildValidCases(schema, s.findFirstValid(schema, ofLength(limit)))...)
		if beyond := limit + bound.beyond; beyond >= 0 {
			lengths := []int{beyond, beyond + bound.beyond, beyond + 2*bound.beyond, beyond + 3*bound.beyond}
			cases = append(cases, s.findViolation(schema, bound.keyword, ofLength(lengths...))...)
		}
	}
	for _, keyword := range []string{"pattern", "format", "contentEncoding"} {
		cases = append(cases, s.findViolation(schema, keyword, mutateString(valid.Str()))...)
	}
	return cases
}

// mutateString yields small mutations of text.
func mutateString(text string) iter.Seq[*jsontree.Value] {
	runes := []rune(text)
	return func(yield func(*jsontree.Value) bool) {
		for _, mark := range []string{"%", "x", "0", "X", " ", "\n"} {
			candidates := []string{text + mark, mark + text, strings.Repeat(mark, max(len(runes), 1))}
			if len(runes) > 0 {
				candidates = append(candidates, mark+string(runes[1:]), string(runes[:len(runes)-1])+mark)
			}
			for _, candidate := range candidates {
				if !yield(jsontree.NewString(candidate)) {
					return
				}
			}
		}
		yield(jsontree.NewString(""))
	}
}

// compilePattern returns a program that matches whole strings containing pattern, or nil if
// pattern is invalid.
func (s *generator) compilePattern(pattern string) *syntax.Prog {
	program, ok := s.programs[pattern]
	if !ok {
		if parsed, err := syntax.Parse(`[a-z]*(?:`+pattern+`)[a-z]*`, syntax.Perl); err == nil {
			program, _ = syntax.Compile(parsed.Simplify())
		}
		s.programs[pattern] = program
	}
	return program
}

// generateMatch searches a program for a text of exactly the given length.
func generateMatch(program *syntax.Prog, length int, seed1, seed2 uint64) (string, bool) {
	if program == nil || length < 0 || length > maxLength+4 {
		return "", false
	}
	m := matcher{program: program, length: length, random: rand.New(rand.NewPCG(seed1, seed2)), tried: map[[2]int]bool{}}
	found := m.searchFrom(uint32(program.Start))
	return string(m.text), found
}

type matcher struct {
	program *syntax.Prog
	length  int
	random  *rand.Rand
	text    []rune
	tried   map[[2]int]bool // instruction and position
}

func (m *matcher) searchFrom(pc uint32) bool {
	at := len(m.text)
	state := [2]int{int(pc), at}
	if m.tried[state] {
		return false
	}
	m.tried[state] = true
	switch inst := &m.program.Inst[pc]; inst.Op {
	case syntax.InstMatch:
		return at == m.length
	case syntax.InstFail:
		return false
	case syntax.InstAlt, syntax.InstAltMatch:
		if m.random.IntN(2) == 0 {
			return m.searchFrom(inst.Out) || m.searchFrom(inst.Arg)
		}
		return m.searchFrom(inst.Arg) || m.searchFrom(inst.Out)
	case syntax.InstCapture, syntax.InstNop:
		return m.searchFrom(inst.Out)
	case syntax.InstEmptyWidth:
		// Word boundaries are ignored here; the caller validates the result.
		op := syntax.EmptyOp(inst.Arg)
		atStart, atEnd := op&(syntax.EmptyBeginText|syntax.EmptyBeginLine) != 0, op&(syntax.EmptyEndText|syntax.EmptyEndLine) != 0
		return (!atStart || at == 0) && (!atEnd || at == m.length) && m.searchFrom(inst.Out)
	default:
		r, ok := m.pickRune(inst)
		if at == m.length || !ok {
			return false
		}
		m.text = append(m.text, r)
		if m.searchFrom(inst.Out) {
			return true
		}
		m.text = m.text[:at]
		return false
	}
}

// pickRune chooses a character that an instruction accepts: a readable one if it can.
func (m *matcher) pickRune(inst *syntax.Inst) (rune, bool) {
	for _, pool := range []string{"abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "123456789", "0_-.:/@+ "} {
		start := m.random.IntN(len(pool))
		for i := range len(pool) {
			if r := rune(pool[(start+i)%len(pool)]); inst.MatchRune(r) {
				return r, true
			}
		}
	}
	for _, r := range inst.Rune {
		if !unicode.Is(unicode.Cs, r) {
			return r, true
		}
	}
	return 0, false
}
