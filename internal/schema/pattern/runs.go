package pattern

import (
	"math"
	"regexp/syntax"
	"unicode/utf8"
)

// A charClassRun is a run of ASCII characters from one set. Most patterns in schemas,
// such as ^[A-Z]{3}-\d+$, are a few of these between anchors, and matching them directly
// is some ten times faster than package regexp.
type charClassRun struct {
	set      [256]bool
	min, max int
}

func matchRuns(runs []charClassRun, s string) bool {
	at := 0
	for i := range runs {
		step, start := &runs[i], at
		for end := at + min(step.max, len(s)-at); at < end && step.set[s[at]]; {
			at++
		}
		if at-start < step.min {
			return false
		}
	}
	return at == len(s)
}

// compileRuns returns the runs of expr, or nil if expr needs a general matcher.
func compileRuns(expr string) []charClassRun {
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil || re.Op != syntax.OpConcat {
		return nil
	}
	last := len(re.Sub) - 1
	if re.Sub[0].Op != syntax.OpBeginText || re.Sub[last].Op != syntax.OpEndText {
		return nil
	}
	var runs []charClassRun
	for _, part := range re.Sub[1:last] {
		least, most := 1, 1
		switch part.Op {
		case syntax.OpStar:
			least, most, part = 0, -1, part.Sub[0]
		case syntax.OpPlus:
			most, part = -1, part.Sub[0]
		case syntax.OpQuest:
			least, part = 0, part.Sub[0]
		case syntax.OpRepeat:
			least, most, part = part.Min, part.Max, part.Sub[0]
		}
		if most < 0 {
			most = math.MaxInt
		}
		classes := classesOf(part)
		if classes == nil || len(classes) > 1 && (least != 1 || most != 1) {
			return nil
		}
		for _, ranges := range classes {
			s := charClassRun{min: least, max: most}
			if !s.addRanges(ranges) {
				return nil
			}
			runs = append(runs, s)
		}
	}
	if needsBacktracking(runs) {
		return nil
	}
	return runs
}

// classesOf returns the character ranges of each position in a literal or class.
func classesOf(re *syntax.Regexp) (classes [][]rune) {
	switch {
	case re.Op == syntax.OpCharClass:
		return [][]rune{re.Rune}
	case re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0:
		for _, r := range re.Rune {
			classes = append(classes, []rune{r, r})
		}
	}
	return classes
}

func (s *charClassRun) addRanges(ranges []rune) bool {
	for i := 0; i < len(ranges); i += 2 {
		if ranges[i+1] >= utf8.RuneSelf {
			return false
		}
		for c := ranges[i]; c <= ranges[i+1]; c++ {
			s.set[c] = true
		}
	}
	return true
}

// needsBacktracking reports whether a variable-length run could consume a
// character that a later run needs.
func needsBacktracking(runs []charClassRun) bool {
	for i := range runs {
		for j := i + 1; j < len(runs) && runs[i].min != runs[i].max; j++ {
			for c := range utf8.RuneSelf {
				if runs[i].set[c] && runs[j].set[c] {
					return true
				}
			}
			if runs[j].min > 0 {
				break
			}
		}
	}
	return false
}
