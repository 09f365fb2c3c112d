package service_test

import (
	"os/exec"
	"testing"
)

// The contract tests cover packages with tools. This test also covers those with only SDK glue.
func TestGeneratedCodeIsCurrent(t *testing.T) {
	check := exec.CommandContext(t.Context(), "go", "tool", "toolgen", "check", "./...")
	check.Dir = ".."
	if out, err := check.CombinedOutput(); err != nil {
		t.Fatalf("%v; run go generate ./...\n%s", err, out)
	}
}
