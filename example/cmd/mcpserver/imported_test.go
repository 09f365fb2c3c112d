package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/diff"
	"github.com/toolgen/toolgen/internal/testing/shareddata"
)

// buildImportedServer imports a catalog into a new module, and returns the path of a server for it.
func buildImportedServer(t *testing.T, catalogPath string) string {
	t.Helper()
	directory := t.TempDir()
	repositoryRoot, err := filepath.Abs("../../..")
	requireNoError(t, err)
	for name, source := range map[string]string{"go.mod": "../../go.mod", "go.sum": "../../go.sum", "main.go": "testdata/imported/main.go.txt"} {
		content, err := os.ReadFile(source)
		requireNoError(t, err)
		requireNoError(t, os.WriteFile(filepath.Join(directory, name), content, 0o666))
	}
	for _, args := range [][]string{
		{"mod", "edit", "-module", "example.com/imported", "-replace", "github.com/toolgen/toolgen=" + repositoryRoot},
		{"tool", "toolgen", "import", "-package", "main", "-out", ".", catalogPath},
		{"tool", "toolgen", "-sdk", "mcp", "-dialects", "none"},
		{"build", "-gcflags=-N -l", "-o", "server"},
	} {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir = directory
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, output)
		}
	}
	return filepath.Join(directory, "server")
}

// The GitHub server's catalog, imported and served with bare results and optional keys,
// is compared with the original as `toolgen diff` compares them.
func TestImportedGitHubCatalog(t *testing.T) {
	catalogPath := shareddata.Path(t, "catalogs/github-mcp.json")
	original, err := catalog.Read(catalogPath)
	requireNoError(t, err)
	transport := &mcp.CommandTransport{Command: exec.Command(buildImportedServer(t, catalogPath))}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	requireNoError(t, err)
	defer session.Close()
	list, err := session.ListTools(t.Context(), nil)
	requireNoError(t, err)
	text, err := json.Marshal(list)
	requireNoError(t, err)
	served, err := catalog.Parse("tools/list", bytes.NewReader(text))
	requireNoError(t, err)

	counts := map[string]int{}
	for _, change := range diff.Compare(original.Tools, served.Tools, time.Now()).Changes {
		counts[fmt.Sprintf("breaking=%t: %s", change.Breaking, change.Message)]++
	}
	// docs/migrating.md explains each kind.
	expected := map[string]int{
		"breaking=true: now rejects keys that it does not declare": 123,
		"breaking=false: a new optional parameter":                 59,
		"breaking=false: the description changes":                  20,
		"breaking=false: idempotent becomes false":                 2,
	}
	if !maps.Equal(counts, expected) {
		t.Errorf("got the differences %v, expected %v", counts, expected)
	}
}
