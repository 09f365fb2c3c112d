// Package docs tests the manual.
package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func listPages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "../*.md", "../*/README.md"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			texts[path] = readFile(t, path)
		}
	}
	return texts
}

func readFile(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return string(content)
}

func splitLines(text string) (all []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			all = append(all, strings.Join(words, " "))
		}
	}
	return all
}

var goBlock = regexp.MustCompile("(?s)(?:<!-- from: (\\S+) -->\n)?```go\n(.*?)```")

// Each block of Go quotes lines of a compiled file, in their order.
func TestCodeIsQuotedFromTheSource(t *testing.T) {
	for page, text := range listPages(t) {
		for _, block := range goBlock.FindAllStringSubmatch(text, -1) {
			if !strings.HasSuffix(block[1], ".go") {
				t.Errorf("%s: this block needs a line <!-- from: FILE.go --> above it:\n%s", page, block[2])
				continue
			}
			source := splitLines(readFile(t, filepath.Join("..", block[1])))
			for _, line := range splitLines(block[2]) {
				if i := slices.Index(source, line); i >= 0 {
					source = source[i+1:]
				} else if line != "// ..." {
					t.Errorf("%s: %s does not go on with: %s", page, block[1], line)
				}
			}
		}
	}
}
