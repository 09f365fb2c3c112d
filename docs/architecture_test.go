package docs

import (
	"os/exec"
	"strings"
	"testing"
)

func TestArchitectureNamesEveryPackage(t *testing.T) {
	const module = "github.com/toolgen/toolgen/"
	packages, err := exec.CommandContext(t.Context(), "go", "list", module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	page := readFile(t, "architecture.md")
	for path := range strings.FieldsSeq(string(packages)) {
		if dir := strings.TrimPrefix(path, module); dir != "docs" && !strings.Contains(page, "`"+dir+"`") {
			t.Errorf("architecture.md does not name %s", dir)
		}
	}
}
