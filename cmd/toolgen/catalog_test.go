package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A team imports its JSON, edits a handler, and is held to the gate.
func TestFromImportToTheGate(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, content string) {
		t.Helper()
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	handler := filepath.Join("shop", "find_orders_tool.go")
	edit := func(old, replacement string) {
		t.Helper()
		content, err := os.ReadFile(handler)
		if err != nil || !strings.Contains(string(content), old) {
			t.Fatalf("no %q in:\n%s\n%v", old, content, err)
		}
		write(handler, strings.Replace(string(content), old, replacement, 1))
	}
	expect := func(line string, code int, expected string) {
		t.Helper()
		var out strings.Builder
		if got := runCommand(strings.Fields(line), &out, &out); got != code || !strings.Contains(filepath.ToSlash(out.String()), expected) {
			t.Fatalf("toolgen %s: exit %d, expected %d and %q:\n%s", line, got, code, expected, &out)
		}
	}
	write("go.mod", "module example.com/shop\n\ngo 1.27\n")
	write("old.json", `[{"name":"find_orders","description":"Finds orders.","annotations":{"readOnlyHint":true},
		"inputSchema":{"properties":{"price":{"type":"integer","description":"The most.","maximum":100}}}}]`)
	expect("import -package shop -out shop old.json", 0, "Imported 1 tool")
	expect("import -package shop -out shop old.json", 2, "already exists")
	expect("import -package a-b -out other old.json", 2, "cannot name a Go package")
	expect("./shop", 0, "")
	expect("list ./shop", 0, "find_orders  readonly  1.0.0")
	expect("lint old.json", 1, "old.json:1:2: find_orders /price: does not name its unit")
	expect("lint ./shop", 1, "shop/find_orders_tool.go:11:2: find_orders /price: does not name its unit")
	edit("// The most.", "// The most.\n\t//\n\t//tool:nolint unit // always cents")
	expect("lint ./shop", 0, "")

	expect("diff -base main", 2, "outside a git repository")
	for _, line := range []string{"init -q -b main", "add -A", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -q -m start"} {
		if out, err := exec.Command("git", strings.Fields(line)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
	edit("maximum=100", "maximum=200")
	expect("./shop", 0, "")
	expect("diff -base main", 1, "shop/find_orders_tool.go:19:6: find_orders: changed without a higher version than 1.0.0")
	expect("diff -base main -fix", 0, "find_orders is now version 1.1.0")
	expect("./shop", 0, "")
	expect("diff -base main -markdown", 0, "| compatible | <code>find\\_orders</code> | <code>/price</code> | maximum goes from 100 to 200 |")

	edit("maximum=200", "maximum=50")
	expect("./shop", 0, "")
	expect("diff -base main -fix", 1, "use=find_orders_v2")
	expect("diff -json old.json shop/tools.json", 1, `"breaking": true`)
	expect("diff old.json", 2, "two catalog files")
	expect("diff old.json go.mod", 2, "go.mod:1:1: cannot read the JSON")
	t.Chdir("shop")
	expect("diff -base main -github", 1, "::error file=shop/find_orders_tool.go,line=20,col=6,")
}

func TestLintPointsToSuggestForALargeCatalog(t *testing.T) {
	for toolCount, expected := range map[int]bool{20: false, 21: true} {
		var definitions []string
		for i := range toolCount {
			definitions = append(definitions, fmt.Sprintf(`{"name":"get_item%d","description":"Gets an item.","inputSchema":{"type":"object"}}`, i))
		}
		path := filepath.Join(t.TempDir(), "tools.json")
		if err := os.WriteFile(path, []byte("["+strings.Join(definitions, ",")+"]"), 0o666); err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		runCommand([]string{"lint", path}, &out, &out)
		if strings.Contains(out.String(), "toolgen suggest") != expected {
			t.Errorf("%d tools: got %s", toolCount, &out)
		}
	}
}
