package agent

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// collidingSource declares the names that the glue uses for its imports and helpers.
const collidingSource = `package rejected

var (
	aws, anthropic, bedrockruntime, cmp, context, document, errors, genai, glue, http, iter, json int
	maps, mcp, openai, option, os, param, responses, sdkadapter, slices, testing, tool, tooltest, types       int

	findAnthropicTool, bedrockJSON, connectMCP, readGeminiCandidate, mcpCallHandler, mcp2, roundTripOpenAI int
	AnthropicTools, MCPHandler                                                                int
)

type Ledger struct{}

type EntryArgs struct {
	ID int64 ` + "`json:\"id\"`" + `
}

// Entry has an example that Gemini's SDK would round.
//
//tool:mutating
//tool:example {"id":9100000000000000001}
func (Ledger) Entry(EntryArgs) (int64, error) { panic("a handler ran") }
`

// This test is in the example module because only it requires the SDKs.
func TestGeneratedGlueAvoidsNameCollisions(t *testing.T) {
	root, err := filepath.Abs("../..")
	requireNoError(t, err)
	dir := t.TempDir()
	for _, name := range []string{"example/go.mod", "example/go.sum", "cmd/toolgen/testdata/rejected/rejected.go"} {
		content, err := os.ReadFile(filepath.Join(root, name))
		requireNoError(t, err)
		requireNoError(t, os.WriteFile(filepath.Join(dir, filepath.Base(name)), content, 0o666))
	}
	requireNoError(t, os.WriteFile(filepath.Join(dir, "colliding.go"), []byte(collidingSource), 0o666))
	runGo := func(args ...string) (string, error) {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir = dir
		out, err := command.CombinedOutput()
		return string(out), err
	}
	requireGoSuccess := func(args ...string) {
		t.Helper()
		if out, err := runGo(args...); err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
		}
	}

	requireGoSuccess("mod", "edit", "-replace", "github.com/toolgen/toolgen="+root,
		"-replace", "github.com/toolgen/toolgen/tool/redisstore="+filepath.Join(root, "tool/redisstore"))
	generate := []string{"tool", "toolgen", "-sdk", "openai,anthropic,gemini,bedrock,mcp"}
	if out, err := runGo(generate...); err == nil || !strings.Contains(out, "AnthropicTools is also a name") || !strings.Contains(out, "-prefix") {
		t.Fatalf("a collision with an exported name returned %v\n%s", err, out)
	}
	requireGoSuccess(append(generate, "-prefix", "My")...)
	// Vetting would analyse all five SDKs, and the glue committed here is vetted anyway.
	requireGoSuccess("test", "-vet=off", "-gcflags=-N -l", "-skip", "RoundTrip/.*/live")
}
