// Package stalecheck runs toolgen check from a test, and registers the files
// that the result depends on with the cache of go test.
package stalecheck

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/toolgen/toolgen/internal/output"
)

const commandPath = "github.com/toolgen/toolgen/cmd/toolgen"

// Run checks the package in dir, which was generated with the given build tags,
// using the toolgen version that its module requires. The go command downloads
// toolgen's dependencies if they are missing, as on a new CI machine, but does not
// edit go.mod or go.sum. An error means that toolgen could not be run.
func Run(ctx context.Context, dir, tags string) (report output.CheckReport, err error) {
	defer func() {
		if err != nil {
			disableTestCache(dir) // the cause, such as a missing download, is not a tracked input
		}
	}()
	command, err := newGoCommand(ctx, dir)
	if err != nil {
		return report, err
	}
	inputs, err := command.listInputs(ctx, tags)
	if err != nil {
		return report, err
	}
	trackInputs(dir, inputs)

	// Unlike go tool, go run needs no tool directive. Both cache the executable.
	// toolgen takes its flags from the go:generate line, or else from its output.
	stdout, err := command.readOutput(ctx, "run", commandPath, "check", "-json", ".")
	if decodeErr := json.Unmarshal(stdout, &report); decodeErr == nil {
		return report, nil // stale output also gives a non-zero exit code
	} else if err == nil {
		err = fmt.Errorf("decoding the output of toolgen check -json: %w", decodeErr)
	}
	return report, err
}

// A goCommand runs the go command in one directory.
type goCommand struct {
	dir      string
	environ  []string
	settings struct{ GOFLAGS, GOMODCACHE, GOWORK string }
}

func newGoCommand(ctx context.Context, dir string) (*goCommand, error) {
	c := &goCommand{dir: dir}
	stdout, err := c.readOutput(ctx, "env", "-json", "GOFLAGS", "GOMODCACHE", "GOWORK")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(stdout, &c.settings); err != nil {
		return nil, fmt.Errorf("decoding the output of go env: %w", err)
	}
	c.environ = append(c.environ, "GOFLAGS="+strings.ReplaceAll(c.settings.GOFLAGS, "-mod=mod", "-mod=readonly"))
	return c, nil
}

// readOutput runs the go command and returns its standard output, even if it fails.
func (c *goCommand) readOutput(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = c.dir, &stderr
	cmd.Env = append(cmd.Environ(), c.environ...)
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout, err
}

// listInputs returns the editable paths that generated output depends on: the
// directories of the package, of toolgen and of their imports, and the go.mod
// and go.work files, which select the versions in the read-only module cache.
func (c *goCommand) listInputs(ctx context.Context, tags string) ([]string, error) {
	args := []string{"list", "-e", "-deps", "-f", "{{if not .Standard}}{{.Dir}}\n{{with .Module}}{{.GoMod}}{{end}}{{end}}"}
	if tags != "" {
		args = append(args, "-tags="+tags)
	}
	stdout, err := c.readOutput(ctx, append(args, ".", commandPath)...)
	if err != nil {
		return nil, err
	}
	var inputs []string
	for path := range strings.Lines(string(stdout) + "\n" + c.settings.GOWORK) {
		path = strings.TrimSuffix(path, "\n")
		if filepath.IsAbs(path) && !strings.HasPrefix(path, c.settings.GOMODCACHE+string(os.PathSeparator)) {
			inputs = append(inputs, path)
		}
	}
	return inputs, nil
}
