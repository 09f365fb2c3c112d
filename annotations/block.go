package annotations

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// declarationStart matches a line that starts a Go declaration.
var declarationStart = regexp.MustCompile(`^\s*(?:func (?:\(.*\) )?\w+[(\[]|(?:type|var|const) \w+(?:\[.*\])? (?:=.*|[^ ]+(?: ?\{.*| =.*)?)$)`)

// CheckBlockComment calls report for each directive in a /* */ comment of
// several lines, with the index of its line. Only // comments hold directives.
// One that is commented out together with its declaration is not reported.
func CheckBlockComment(comment string, report func(lineIndex int, err error)) {
	lines := strings.Split(strings.TrimSuffix(strings.TrimPrefix(comment, "/*"), "*/"), "\n")
	for i, line := range lines {
		text := strings.TrimLeft(line, " \t*")
		if !strings.HasPrefix(text, "//") {
			text = "//" + text
		}
		name := matchMalformedDirective(text)
		if rest, exact := strings.CutPrefix(text, prefix); name == "" && exact && strings.HasPrefix(strings.TrimLeft(line, " \t*"), "//") {
			name, _ = cutWord(rest)
		}
		if name != "" && !startsWithDeclaration(lines[i:]) {
			report(i, fmt.Errorf("a directive in a /* */ comment has no effect; write %s%s on its own line outside the comment, or reword it", prefix, name))
		}
	}
}

// startsWithDeclaration reports whether lines start with // comments that a declaration follows.
func startsWithDeclaration(lines []string) bool {
	i := slices.IndexFunc(lines, func(line string) bool { return !strings.HasPrefix(strings.TrimSpace(line), "//") })
	return i > 0 && declarationStart.MatchString(lines[i])
}
