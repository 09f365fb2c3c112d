package effects

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/catalog"
)

const githubModule = "github.com/google/go-github/v94"

// TestGitHubClient wraps each method of go-github's services as a read-only tool.
// The expected HTTP methods come from that project's //meta:operation comments.
func TestGitHubClient(t *testing.T) {
	if testing.Short() {
		t.Skip("it downloads go-github")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"mod", "init", "example.com/wrappers"}, {"get", githubModule + "/github@v94.0.0"}} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args, err, out)
		}
	}
	tools, httpMethods := writeWrappers(t, dir)
	mismatches, unchecked, err := Check(dir, "", tools)
	if err != nil || unchecked != nil {
		t.Fatal(err, unchecked)
	}
	total, reported := map[string]int{}, map[string]int{}
	for name, method := range httpMethods {
		index := slices.IndexFunc(mismatches, func(m Mismatch) bool { return m.Tool == name })
		total[method]++
		if index >= 0 {
			reported[method]++
		}
		if isWrite := method != "GET" && method != "POST"; isWrite != (index >= 0) {
			t.Logf("%s is a %s, and reported is %t", name, method, index >= 0)
		}
	}
	t.Logf("reported %v of %v", reported, total)
	found, writes := reported["PUT"]+reported["PATCH"]+reported["DELETE"], total["PUT"]+total["PATCH"]+total["DELETE"]
	if writes < 200 || total["GET"] < 200 || found*100 < writes*95 || reported["GET"] > 0 {
		t.Errorf("found %d of %d writes, and reported %d of %d GET methods", found, writes, reported["GET"], total["GET"])
	}
}

// writeWrappers writes a function for each method whose operations share one HTTP method.
func writeWrappers(t *testing.T, dir string) (tools []catalog.Tool, httpMethods map[string]string) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: dir}, githubModule+"/github")
	if err != nil {
		t.Fatal(err)
	}
	path, httpMethods := filepath.Join(dir, "wrappers.go"), map[string]string{}
	imports := map[string]bool{}
	qualify := func(pkg *types.Package) string { imports[pkg.Path()] = true; return pkg.Name() }
	var functions strings.Builder
	for _, file := range loaded[0].Syntax {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok || decl.Recv == nil || !decl.Name.IsExported() || getHTTPMethod(decl.Doc) == "" {
				continue
			}
			method := loaded[0].TypesInfo.Defs[decl.Name].(*types.Func)
			signature, name := method.Signature(), getReceiverName(method)+method.Name()
			var args []string
			for i := range signature.Params().Len() {
				if !signature.Variadic() || i < signature.Params().Len()-1 {
					args = append(args, "unknown["+types.TypeString(signature.Params().At(i).Type(), qualify)+"]()")
				}
			}
			fmt.Fprintf(&functions, "func %s(s %s) { s.%s(%s) }\n", name, types.TypeString(signature.Recv().Type(), qualify), method.Name(), strings.Join(args, ", "))
			httpMethods[name] = getHTTPMethod(decl.Doc)
			tools = append(tools, catalog.Tool{Name: name, Meta: catalog.Meta{Effect: catalog.ReadOnly},
				Origins: map[string]catalog.Origin{"": {Pos: token.Position{Filename: path, Line: len(tools) + 2, Column: len("func ") + 1}}}})
		}
	}
	header := "package wrappers;"
	for path := range imports {
		header += fmt.Sprintf(" import %q;", path)
	}
	source := header + " func unknown[T any]() T { return <-make(chan T) }\n" + functions.String()
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	return tools, httpMethods
}

func getHTTPMethod(doc *ast.CommentGroup) string {
	if doc == nil {
		return ""
	}
	var methods []string
	for _, comment := range doc.List {
		if operation, ok := strings.CutPrefix(comment.Text, "//meta:operation "); ok {
			methods = append(methods, strings.Fields(operation)[0])
		}
	}
	if len(slices.Compact(methods)) != 1 {
		return ""
	}
	return methods[0]
}
