package tooltest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/output"
	"github.com/toolgen/toolgen/tool/tooltest/internal/stalecheck"
)

// A Source tells [Contract] how a package's source was loaded. The generator writes it.
type Source struct {
	Tags string // the value of toolgen's -tags flag
}

// packageDir is the initial working directory, saved before a TestMain can change it.
var packageDir, _ = filepath.Abs(".")

// hasSource reports whether the test runs in its package's directory. It is
// false for a test binary that was copied elsewhere.
func hasSource() bool {
	_, err := os.Stat(filepath.Join(packageDir, output.TestFile))
	return err == nil
}

// checkOutputIsCurrent fails t if toolgen would now generate different files,
// and skips it if toolgen cannot be run.
func (s Source) checkOutputIsCurrent(t *testing.T) {
	t.Helper()
	if !hasSource() {
		skipStaleCheck(t, "the package's source is not in "+packageDir)
	}
	report, err := stalecheck.Run(t.Context(), packageDir, s.Tags)
	if err != nil {
		skipStaleCheck(t, fmt.Sprintf("toolgen cannot be run; list it as a tool in go.mod and run go mod download (or go mod vendor): %v", err))
	}
	for _, diagnostic := range report.Errors {
		t.Errorf("toolgen rejects the source: %s; correct it and run go generate", diagnostic)
	}
	for _, name := range report.StaleTools {
		t.Errorf("%s: the source of this tool does not match its generated output; %s", name, regenerateHint)
	}
	if len(report.StaleFiles) > 0 {
		t.Errorf("stale files: %s (toolgen check prints the diff); %s", strings.Join(report.StaleFiles, ", "), regenerateHint)
	}
}

// skipStaleCheck also writes the reason to standard error, because a skip
// message is printed only with -v.
func skipStaleCheck(t *testing.T, reason string) {
	t.Helper()
	message := "generated output was NOT checked for staleness: " + reason
	if !testing.Verbose() {
		fmt.Fprintf(os.Stderr, "%s: %s\n", t.Name(), message)
	}
	t.Skip(message)
}
