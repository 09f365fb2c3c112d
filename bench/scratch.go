package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"
)

const (
	rootModule    = "github.com/toolgen/toolgen"
	scratchModule = rootModule + "/bench/scratch"
)

// prepareScratchModule makes the scratch module, which requires all that this one does, and
// builds the commands that are timed.
func (b *bench) prepareScratchModule() {
	here := must(os.Getwd())
	for _, name := range []string{"go.mod", "go.sum"} {
		b.writeFile(name, string(must(os.ReadFile(name))))
	}
	b.runCommand("go", "mod", "edit", "-module="+scratchModule, "-replace="+rootModule+"="+filepath.Dir(here),
		"-require="+rootModule+"/bench@v0.0.0", "-replace="+rootModule+"/bench="+here)
	b.runCommand("go", "build", "-o", "bin/", rootModule+"/cmd/toolgen", "golang.org/x/tools/cmd/stringer")
}

func (b *bench) resolvePath(name string) string { return filepath.Join(b.scratch, name) }

func (b *bench) writeFile(name, content string) {
	panicOnError(os.MkdirAll(filepath.Dir(b.resolvePath(name)), 0o755))
	panicOnError(os.WriteFile(b.resolvePath(name), []byte(content), 0o644))
}

// expandTemplate executes a template in testdata and writes the result to a file.
func (b *bench) expandTemplate(name, source string, data any) {
	var text strings.Builder
	panicOnError(must(template.ParseFiles(filepath.Join("testdata", source))).Execute(&text, data))
	b.writeFile(name, text.String())
}

// runCommand runs a command in the scratch module, and returns what it printed.
func (b *bench) runCommand(name string, args ...string) string {
	return runInDirectory(b.scratch, name, args...)
}

func (b *bench) runToolgen(args ...string) string { return b.runCommand("bin/toolgen", args...) }

func runInDirectory(dir, name string, args ...string) string {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		panicOnError(fmt.Errorf("%s: %w\n%s", cmd, err, out))
	}
	return string(out)
}

// findSharedData returns the path of a file of the public data, which is kept beside the
// repository. Where it is absent, it says so and returns "".
func findSharedData(name string) string {
	path := must(filepath.Abs(filepath.Join("../../shared/data", name)))
	if _, err := os.Stat(path); err != nil {
		fmt.Printf("\nSkipped: it needs the public test data at ../shared/data/%s, which is absent.\n", name)
		return ""
	}
	return path
}

// A service is a package of synthetic tools, each with types of its own.
type service struct {
	bench *bench
	Name  string
	Tools []int
	Edits int
}

func (b *bench) newService(name string, tools int) *service {
	s := &service{bench: b, Name: name}
	for i := range tools {
		s.Tools = append(s.Tools, i)
	}
	s.editSource()
	return s
}

func (s *service) packagePattern() string { return "./" + s.Name }

// editSource changes the first tool's description and body, so that no cache has it.
func (s *service) editSource() {
	s.Edits++
	s.bench.expandTemplate(s.Name+"/service.go", "service.go.txt", s)
}
