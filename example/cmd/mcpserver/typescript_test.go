package main

import (
	"os"
	"os/exec"
	"testing"
)

// serverModeVariable makes the test binary run as the server, which avoids a second build.
const serverModeVariable = "BILLING_TEST_SERVER"

func TestMain(m *testing.M) {
	if os.Getenv(serverModeVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// The official TypeScript SDK is a client that shares no code with the server.
func TestTypeScriptClient(t *testing.T) {
	giveUp := t.Skipf
	if os.Getenv("TOOLGEN_REQUIRE_NODE") == "1" {
		giveUp = t.Fatalf
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/client")); err != nil {
		t.Fatal(err)
	}
	install := exec.CommandContext(t.Context(), "npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--fetch-retries=0")
	install.Dir = dir
	if out, err := install.CombinedOutput(); err != nil {
		giveUp("this test needs Node.js 26 and npm to install the TypeScript MCP SDK: %v\n%s", err, out)
	}

	server, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	client := exec.CommandContext(t.Context(), "node", "--test", "--test-timeout=120000", "client.test.js")
	client.Dir, client.Env = dir, append(os.Environ(), serverModeVariable+"="+server)
	out, err := client.CombinedOutput()
	t.Logf("%s", out)
	if err != nil {
		t.Error(err)
	}
}
