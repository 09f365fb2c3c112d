// Package e2e_test uses toolgen as a new user would: from modules of its own,
// outside the checkout, through the go command.
package e2e_test

import (
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const (
	modulePath  = "github.com/toolgen/toolgen"
	commandPath = modulePath + "/cmd/toolgen"
)

// scratch is a directory that the tests share, and is removed when they end.
var scratch string

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		return
	}
	var err error
	scratch, err = os.MkdirTemp("", "toolgen-e2e")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func getRepositoryRoot() string { return must(filepath.Abs("../../..")) }

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// A project is a user's directory and the environment of their shell.
type project struct {
	t   *testing.T
	dir string
	env []string
}

// newProject returns an empty directory. Commands run there get modules from
// the module cache, or else the configured proxy, and never from their origin.
func newProject(t *testing.T) *project {
	t.Helper()
	p := &project{t: t, dir: t.TempDir(), env: os.Environ()}
	proxies := strings.FieldsFunc(p.runCommand("go", "env", "GOPROXY"), func(r rune) bool { return r == ',' || r == '|' })
	proxies = slices.DeleteFunc(proxies, func(proxy string) bool { return proxy == "direct" })
	cached := fileURL(filepath.Join(p.runCommand("go", "env", "GOMODCACHE"), "cache", "download"))
	p.setEnv("GOPROXY="+strings.Join(append([]string{cached}, proxies...), ","),
		"GOSUMDB=off", "GOWORK=off", "GOFLAGS=-buildvcs=false")
	return p
}

func (p *project) setEnv(settings ...string) { p.env = append(slices.Clip(p.env), settings...) }

func (p *project) tryCommand(name string, args ...string) (string, error) {
	cmd := exec.CommandContext(p.t.Context(), name, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (p *project) runCommand(name string, args ...string) string {
	p.t.Helper()
	out, err := p.tryCommand(name, args...)
	if err != nil {
		p.t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, out)
	}
	return out
}

func (p *project) readFile(name string) string {
	return string(must(os.ReadFile(filepath.Join(p.dir, name))))
}

func (p *project) writeFile(name, text string) {
	p.t.Helper()
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		p.t.Fatal(err)
	}
}

// unpackArchive writes the files of an archive under testdata.
func (p *project) unpackArchive(archive string) {
	p.t.Helper()
	for _, file := range must(txtar.ParseFile(filepath.Join("testdata", archive))).Files {
		p.writeFile(file.Name, string(file.Data))
	}
}

func expectText(t *testing.T, got string, expectedTexts ...string) {
	t.Helper()
	for _, expected := range expectedTexts {
		if !strings.Contains(got, expected) {
			t.Errorf("%q is missing from:\n%s", expected, got)
		}
	}
}
