package e2e_test

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/module"
	modzip "golang.org/x/mod/zip"
)

// publishedModules lists the directory of each module that users install, the root first.
var publishedModules = []string{"", "tool/redisstore", "tool/pgxstore", "tool/oteltool"}

// zipModule zips a directory as a module, and returns the path of the zip.
func zipModule(t *testing.T, dir string, version module.Version) string {
	t.Helper()
	var packed bytes.Buffer
	if err := modzip.CreateFromDir(&packed, version, dir); err != nil {
		t.Fatal(err)
	}
	p := &project{t: t, dir: t.TempDir()}
	p.writeFile("module.zip", packed.String())
	return filepath.Join(p.dir, "module.zip")
}

// newIsolatedProject returns a project whose module cache has no copy of
// toolgen, and whose git has empty settings and reads only local files. These
// projects share the path of their module cache, so that the same source is
// compiled once.
func newIsolatedProject(t *testing.T) *project {
	t.Helper()
	p := newProject(t)
	modules := filepath.Join(scratch, "modules")
	for _, cached := range []string{path.Dir(modulePath), "cache/download/" + modulePath, "cache/vcs"} {
		if err := os.RemoveAll(filepath.Join(modules, cached)); err != nil {
			t.Fatal(err)
		}
	}
	p.setEnv("GOMODCACHE="+modules, "GOFLAGS=-buildvcs=false -modcacherw -vet=off",
		"GIT_CONFIG_GLOBAL="+filepath.Join(t.TempDir(), "gitconfig"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=protocol.allow", "GIT_CONFIG_VALUE_0=never",
		"GIT_CONFIG_KEY_1=protocol.file.allow", "GIT_CONFIG_VALUE_1=always")
	return p
}

// getSnapshotRepository returns the path of a git repository whose only commit
// has the published modules of the working tree.
func getSnapshotRepository(t *testing.T) string {
	t.Helper()
	p := newIsolatedProject(t)
	p.dir = filepath.Join(scratch, "clone")
	if _, err := os.Stat(p.dir); err == nil {
		return p.dir
	}
	for _, dir := range publishedModules {
		snapshot := module.Version{Path: path.Join(modulePath, dir), Version: "v0.0.0"}
		if err := modzip.Unzip(filepath.Join(p.dir, dir), snapshot, zipModule(t, filepath.Join(getRepositoryRoot(), dir), snapshot)); err != nil {
			t.Fatal(err)
		}
	}
	// In a linked worktree .git is a file, which the zip includes. Git would
	// follow it and commit the snapshot to the developer's branch.
	if err := os.RemoveAll(filepath.Join(p.dir, ".git")); err != nil {
		t.Fatal(err)
	}
	p.runCommand("git", "init", "-q")
	p.runCommand("git", "add", "-A")
	p.runCommand("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-q", "-m", "Snapshot")
	return p.dir
}

// getSnapshotVersion returns the pseudo-version of the snapshot's commit.
func getSnapshotVersion(t *testing.T) string {
	t.Helper()
	p := newIsolatedProject(t)
	hash, committed, _ := strings.Cut(p.runCommand("git", "-C", getSnapshotRepository(t), "log", "-1", "--format=%H %cI"), " ")
	return module.PseudoVersion("", "", must(time.Parse(time.RFC3339, committed)), hash[:12])
}

func TestInstallFromGit(t *testing.T) {
	p := newIsolatedProject(t)
	p.setEnv("GOPRIVATE=" + modulePath)
	p.runCommand("git", "config", "--global", "url."+fileURL(getSnapshotRepository(t))+".insteadOf", "https://"+modulePath)
	installGenerator(t, p, getSnapshotVersion(t))
	installNestedModules(t, p)
}

func TestInstallFromAProxy(t *testing.T) {
	p, proxy, version := newIsolatedProject(t), newProject(t), getSnapshotVersion(t)
	info := `{"Version":"` + version + `"}`
	for _, dir := range publishedModules {
		release := module.Version{Path: path.Join(modulePath, dir), Version: version}
		source, prefix := filepath.Join(getSnapshotRepository(t), dir), release.Path+"/@v/"
		proxy.writeFile(release.Path+"/@latest", info)
		proxy.writeFile(prefix+"list", "")
		proxy.writeFile(prefix+version+".info", info)
		proxy.writeFile(prefix+version+".mod", string(must(os.ReadFile(filepath.Join(source, "go.mod")))))
		proxy.writeFile(prefix+version+".zip", string(must(os.ReadFile(zipModule(t, source, release)))))
	}
	p.setEnv("GOPROXY="+fileURL(proxy.dir)+","+p.runCommand("go", "env", "GOPROXY"), "GONOPROXY=none")
	installGenerator(t, p, version)
	installNestedModules(t, p)
}

// serviceDependency matches the modules whose versions belong to the service.
var serviceDependency = regexp.MustCompile(
	`(?m)^.*(openai|anthropic|genai|aws-sdk|modelcontextprotocol|eino|genkit|fantasy|redis|opentelemetry|protobuf|grpc|pgx|sqlite|go-playground|invopop).*$`)

// installGenerator adds toolgen to a service that pins old releases of go-redis
// and OpenTelemetry, and generates, tests and calls a tool.
func installGenerator(t *testing.T, p *project, version string) {
	pinned := []string{"github.com/redis/go-redis/v9@v9.7.0", "go.opentelemetry.io/otel@v1.35.0"}
	p.runCommand("go", "mod", "init", "example.com/hello")
	p.runCommand("go", append([]string{"get"}, pinned...)...)
	p.runCommand("go", "get", "-tool", commandPath+"@latest")
	expectText(t, p.runCommand("go", "tool", "toolgen", "version"), "toolgen "+version)
	expectText(t, p.runCommand("go", "list", "-m", "-f", "{{.Path}}@{{.Version}}", "github.com/redis/go-redis/v9", "go.opentelemetry.io/otel"), pinned...)

	p.unpackArchive("hello.txtar")
	p.runCommand("go", "generate")
	expectText(t, p.runCommand("go", "test", "-v"), "--- PASS: TestToolContract/greet")
	expectText(t, p.runCommand("go", "run", "."), `{"ok":true,"data":"Hello, world."}`)

	p.runCommand("go", "mod", "tidy") // This drops the pinned modules, which nothing imports.
	readModuleFiles := func() string { return p.readFile("go.mod") + p.readFile("go.sum") }
	withTest := readModuleFiles()
	if found := serviceDependency.FindAllString(withTest+p.runCommand("go", "mod", "graph"), -1); found != nil {
		t.Errorf("toolgen requires an SDK, driver or framework:\n%s", strings.Join(found, "\n"))
	}
	if err := os.Remove(filepath.Join(p.dir, "tools_gen_test.go")); err != nil {
		t.Fatal(err)
	}
	p.runCommand("go", "mod", "tidy")
	withoutTest := readModuleFiles()
	for line := range strings.Lines(withTest) {
		if !strings.Contains(withoutTest, line) {
			t.Errorf("the contract test adds to go.mod or go.sum: %s", line)
		}
	}
}

// installNestedModules adds the other published modules to a service that has
// toolgen, and builds a package that imports them.
func installNestedModules(t *testing.T, p *project) {
	source := "package backends\n"
	for _, dir := range publishedModules[1:] {
		p.runCommand("go", "get", path.Join(modulePath, dir)+"@latest")
		source += `import _ "` + path.Join(modulePath, dir) + "\"\n"
	}
	p.writeFile("backends/backends.go", source)
	p.runCommand("go", "mod", "tidy")
	p.runCommand("go", "build", "./backends")
	modules := p.runCommand("go", "list", "-m", "all")
	for _, dir := range publishedModules {
		expectText(t, modules, path.Join(modulePath, dir)+" v0.0.0-2")
	}
}
