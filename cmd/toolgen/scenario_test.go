package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scenarios")

// The test binary doubles as the command.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"toolgen": main}) }

// TestScenarios runs each script in testdata within a module of its own, which
// it is given unless it brings one.
func TestScenarios(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	names := strings.Fields("GOCACHE GOMODCACHE GOPATH GOPROXY GOSUMDB GONOSUMDB GOFLAGS GOTOOLCHAIN")
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(root, "testdata"),
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": expectExitCode, "transcript": runTranscript, "replace": replaceText, "widen": convertToUTF16},
		Setup: func(env *testscript.Env) error {
			for i, value := range strings.Split(string(values), "\n")[:len(names)] {
				env.Setenv(names[i], value)
			}
			// The go command needs these to reach a module proxy from some networks.
			for name := range strings.FieldsSeq("HTTPS_PROXY https_proxy NO_PROXY no_proxy SSL_CERT_FILE SSL_CERT_DIR") {
				env.Setenv(name, os.Getenv(name))
			}
			env.Setenv("TOOLGEN", root)
			return writeModule(env.WorkDir, root)
		},
	})
}

// writeModule names the module under ours, so that it may import package scenario.
func writeModule(dir, root string) error {
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
		return nil
	}
	const module = "github.com/toolgen/toolgen"
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	return errors.Join(err,
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666),
		os.WriteFile(filepath.Join(dir, "go.mod"),
			fmt.Appendf(nil, "module %[1]s/app\n\ngo 1.27.0\n\nrequire %[1]s v0.0.0\n\nreplace %[1]s => %[2]q\n", module, root), 0o666))
}

// expectExitCode runs a program and requires an exit code: status 1 toolgen check.
func expectExitCode(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, not %s", code, args[0])
	}
}

// runTranscript generates the module, requires it to pass vet and its contract
// tests, and runs its main package on a file of calls.
func runTranscript(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("toolgen", "./..."))
	ts.Check(ts.Exec("go", "vet", "./..."))
	ts.Check(ts.Exec("go", "test", "-vet=off", "./..."))
	ts.Check(ts.Exec("go", "run", ".", args[0]))
}

// replaceText edits a file: replace FILE OLD NEW.
func replaceText(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	edited := strings.ReplaceAll(content, args[1], strings.ReplaceAll(args[2], `\n`, "\n"))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(edited), 0o666))
}

// convertToUTF16 saves an ASCII file again as UTF-16.
func convertToUTF16(ts *testscript.TestScript, _ bool, args []string) {
	wide := []byte{0xff, 0xfe}
	for _, c := range []byte(ts.ReadFile(args[0])) {
		wide = append(wide, c, 0)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), wide, 0o666))
}
