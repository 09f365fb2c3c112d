package gitcatalog_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/internal/catalog/diff"
	"github.com/toolgen/toolgen/internal/catalog/gitcatalog"
)

type checkout struct {
	*testing.T
	dir string
}

func newCheckout(t *testing.T) checkout {
	c := checkout{t, t.TempDir()}
	c.runGit("init", "-q", "-b", "main")
	c.writeFile("go.mod", "module example.com/shop\n\ngo 1.27\n")
	c.commitAll()
	return c
}

func (c checkout) requireNoError(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c checkout) runGit(args ...string) {
	c.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)
	cmd.Dir = c.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		c.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (c checkout) commitAll() {
	c.runGit("add", "-A")
	c.runGit("commit", "-q", "-m", "step")
}

func (c checkout) writeFile(name, content string) {
	c.Helper()
	path := filepath.Join(c.dir, name)
	c.requireNoError(os.MkdirAll(filepath.Dir(path), 0o777))
	c.requireNoError(os.WriteFile(path, []byte(content), 0o666))
}

func catalogOf(description string, names ...string) string {
	var tools []string
	for _, name := range names {
		tools = append(tools, fmt.Sprintf(`{"name":%q,"description":%q,"_meta":{"toolgen":{"format":1,"version":"1.2.0"}}}`, name, description))
	}
	return "[" + strings.Join(tools, ",") + "]"
}

func (c checkout) compareWithRef(from, ref string, patterns ...string) (diff.Report, error) {
	r, err := gitcatalog.Open(filepath.Join(c.dir, from), patterns)
	if err != nil {
		return diff.Report{}, err
	}
	return r.Compare(ref, time.Now())
}

// expectOutput looks for expected in the report, or in the error.
func (c checkout) expectOutput(expected, from, ref string, patterns ...string) {
	c.Helper()
	report, err := c.compareWithRef(from, ref, patterns...)
	got := report.Text()
	if err != nil {
		got = "error: " + err.Error()
	}
	if !strings.Contains(got, expected) {
		c.Errorf("from %q, %s %v: expected %q, got:\n%s", from, ref, patterns, expected, got)
	}
}

func TestPackages(t *testing.T) {
	c := newCheckout(t)
	c.expectOutput("error: no tools.json is in", "", "main")
	c.writeFile("bill ing/tools.json", catalogOf("Old.", "refund"))
	c.writeFile("support/tools.json", catalogOf("Old.", "find"))
	c.writeFile("support/testdata/tools.json", catalogOf("Old.", "fixture"))
	c.writeFile("web/tools.json", `{"bundler":"esbuild"}`)
	c.expectOutput("The gate passes: 2 changes", "", "main")
	c.commitAll()

	c.requireNoError(os.Rename(filepath.Join(c.dir, "bill ing"), filepath.Join(c.dir, "paiements-é")))
	c.expectOutput("The gate passes: no changes", "", "main")
	c.expectOutput("The gate passes: no changes", "support", "main", "../...")
	c.expectOutput("The gate passes: no changes", "", "main", "example.com/shop/...")
	c.expectOutput("refund: is removed without notice", "", "main", "./bill ing")
	c.expectOutput("error: no tools.json is in", "", "main", "./support", "./mistyped")
	c.expectOutput("is outside the repository", "", "main", "../other")

	c.writeFile("support/tools.json", catalogOf("New.", "find"))
	c.expectOutput("find: changed without a higher version", "support", "main")
	c.expectOutput("find: changed without a higher version", "", "main", "example.com/shop/support")
	c.writeFile("support/tools.json", "<<<<<<< HEAD\n")
	c.expectOutput(filepath.Join("support", "tools.json")+":1:1: cannot read the JSON", "", "main")
}

func TestShallowClone(t *testing.T) {
	origin := newCheckout(t)
	origin.writeFile("tools.json", catalogOf("Old.", "find"))
	origin.commitAll()
	origin.runGit("checkout", "-q", "-b", "topic")
	clone := checkout{t, t.TempDir()}
	clone.runGit("clone", "-q", "--depth=1", "--branch=topic", "file://"+filepath.ToSlash(origin.dir), ".")
	clone.expectOutput("run git fetch --unshallow", "", "HEAD~1")
	clone.expectOutput(`git cannot find "--output=x"`, "", "--output=x")
	clone.expectOutput("run git fetch origin main:refs/remotes/origin/main, and use -base origin/main", "", "main")
	clone.runGit("fetch", "-q", "origin", "main:refs/remotes/origin/main")
	clone.expectOutput("no changes", "", "origin/main")
}

const source = `package shop

// Find finds.
//
//tool:readonly
//tool:pinned
func Find() {}

// Other is named otherwise.
//
//tool:version 1.2.0
//tool:mutating
//tool:name refund
func (s *Service) Other() {}

//tool:readonly
//tool:version 3.0.0
func Raised() {}
`

func TestSetVersions(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		c := newCheckout(t)
		c.writeFile("tools.json", catalogOf("Old.", "find", "refund", "raised", "gone", "sourceless"))
		c.commitAll()
		c.writeFile("tools.json", catalogOf("New.", "find", "refund", "raised", "sourceless"))
		c.writeFile("shop.go", "\uFEFF"+strings.ReplaceAll(source, "\n", newline))
		c.expectOutput("shop.go:14:19: refund: changed", "", "main")
		report, err := c.compareWithRef("", "main")
		c.requireNoError(err)
		for range 2 { // the second time changes nothing
			_, remaining, err := gitcatalog.SetVersions(report.Failures)
			c.requireNoError(err)
			got, err := os.ReadFile(filepath.Join(c.dir, "shop.go"))
			c.requireNoError(err)
			expected := strings.NewReplacer("1.2.0", "1.2.1", "//tool:pinned", "//tool:version 1.2.1"+newline+"//tool:pinned", "\n", newline).Replace(source)
			if string(got) != "\uFEFF"+expected || len(remaining) != 2 {
				t.Errorf("left %v, and wrote:\n%q", remaining, got)
			}
		}
	}
}

func TestSetVersionsOnInterfaceMethod(t *testing.T) {
	const header, footer = "package shop\n\ntype Querier interface {\n\t//tool:readonly\n", "\tFind() error\n}\n"
	c := newCheckout(t)
	c.writeFile("tools.json", catalogOf("Old.", "find"))
	c.commitAll()
	c.writeFile("tools.json", catalogOf("New.", "find"))
	c.writeFile("shop.go", header+footer)
	c.expectOutput("shop.go:5:2: find: changed", "", "main")
	report, err := c.compareWithRef("", "main")
	c.requireNoError(err)
	_, _, err = gitcatalog.SetVersions(report.Failures)
	c.requireNoError(err)
	actual, err := os.ReadFile(filepath.Join(c.dir, "shop.go"))
	c.requireNoError(err)
	if expected := header + "\t//tool:version 1.2.1\n" + footer; string(actual) != expected {
		t.Errorf("wrote %q, expected %q", actual, expected)
	}
}
