package e2e_test

import (
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var fence = regexp.MustCompile("(?s)(?:<!-- from: (\\S+) -->\n)?```(\\w+)\n(.*?)```\n")

// TestTutorial follows the tutorial in one shell: it saves each go block, runs
// each sh block, and looks for the lines of each text block in the output.
func TestTutorial(t *testing.T) {
	var script strings.Builder
	var expectedTexts []string
	for _, block := range fence.FindAllStringSubmatch(string(must(os.ReadFile("../../../docs/tutorial.md"))), -1) {
		switch from, language, text := block[1], block[2], block[3]; language {
		case "sh":
			script.WriteString(text)
		case "go":
			script.WriteString("cat > " + path.Base(from) + " <<'END'\n" + text + "END\n")
		case "text":
			expectedTexts = append(expectedTexts, strings.Split(strings.TrimSpace(text), "\n")...)
		}
	}
	if len(expectedTexts) == 0 {
		t.Fatal("the tutorial shows no output")
	}
	p := newIsolatedProject(t)
	p.setEnv("TOOLGEN=" + getSnapshotRepository(t))
	expectText(t, p.runCommand("sh", "-e", "-c", script.String()), expectedTexts...)
}
