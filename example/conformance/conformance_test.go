package conformance

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/tool"
)

func newRegistry(t *testing.T) *tool.Registry {
	registry, err := tool.NewRegistry(Tools())
	if err != nil {
		t.Fatal(err)
	}
	return registry
}

var (
	toolScenario = regexp.MustCompile(`(?m)^\s*- (tools-\S+) \[(.*)\]`)
	allPassed    = regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed`)
)

// TestConformance runs every tools-* scenario of @modelcontextprotocol/conformance.
func TestConformance(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/suite")); err != nil {
		t.Fatal(err)
	}
	runCommand := func(name string, args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := runCommand("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=0"); err != nil {
		skipOrFail := t.Skipf
		if os.Getenv("TOOLGEN_REQUIRE_NODE") == "1" {
			skipOrFail = t.Fatalf
		}
		skipOrFail("this test needs Node.js 26 and npm to install the conformance suite: %v\n%s", err, out)
	}

	server := mcp.NewServer(&mcp.Implementation{Name: "conformance", Version: "1.0.0"}, nil)
	if err := AddMCPTools(server, newRegistry(t), func(context.Context, mcp.Request) (tool.Caller, error) { return tool.Caller{}, nil }); err != nil {
		t.Fatal(err)
	}
	endpoint := httptest.NewServer(MCPHandler(server))
	defer endpoint.Close()

	for _, suite := range []struct {
		release, revision string
		scenarioCount     int
	}{{"stable", "2025-11-25", 11}, {"newest", "2026-07-28", 8}} {
		script := "node_modules/conformance-" + suite.release + "/dist/index.js"
		listing, err := runCommand("node", script, "list", "--server")
		runCount := 0
		for _, scenario := range toolScenario.FindAllStringSubmatch(listing, -1) {
			if !strings.Contains(scenario[2], suite.revision) {
				continue
			}
			runCount++
			t.Run(suite.revision+"/"+scenario[1], func(t *testing.T) {
				out, err := runCommand("node", script, "server", "--url", endpoint.URL, "--scenario", scenario[1], "--spec-version", suite.revision)
				if err != nil || !allPassed.MatchString(out) {
					t.Errorf("%v\n%s", err, out)
				}
			})
		}
		if err != nil || runCount != suite.scenarioCount {
			t.Errorf("ran %d scenarios of the %s release, expected %d: %v\n%s", runCount, suite.release, suite.scenarioCount, err, listing)
		}
	}
}

func TestRequestIsNilOutsideMCP(t *testing.T) {
	result := newRegistry(t).Turn(tool.Caller{}).Call(t.Context(), tool.Call{Name: "test_sampling", Args: []byte(`{"prompt":"hi"}`)})
	if !errors.Is(result.Err, ErrNoClient) {
		t.Errorf("got %s and %v", result.JSON, result.Err)
	}
}
