package gitcatalog

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/diff"
	"github.com/toolgen/toolgen/internal/output"
	"github.com/toolgen/toolgen/internal/text/naming"
)

// A handler is a tool function as found by parsing its file. Its spans are byte offsets.
type handler struct {
	tool            string
	pos             token.Position
	effect, version span // of those directives; version is empty if it has none
}

type span struct{ start, end int }

func findHandlers(filename string, content []byte) (handlers []handler) {
	if !bytes.Contains(content, []byte("//tool:")) {
		return nil
	}
	files := token.NewFileSet()
	// With a syntax error there is still a partial file; toolgen check reports the error.
	file, _ := parser.ParseFile(files, filename, content, parser.ParseComments|parser.SkipObjectResolution)
	for node := range ast.Preorder(file) {
		name, doc := getFunctionDoc(node)
		if doc == nil {
			continue
		}
		h := handler{tool: naming.Snake(name.Name), pos: files.PositionFor(name.Pos(), false)}
		for _, line := range doc.List {
			start := files.PositionFor(line.Pos(), false).Offset
			switch d, _ := annotations.Parse(line.Text); d.Name {
			case annotations.ReadOnly, annotations.Mutating, annotations.Destructive:
				h.effect = span{start, start + len(line.Text)}
			case annotations.Version:
				h.version = span{start, start + len(line.Text)}
			case annotations.Name:
				h.tool = d.Argument
			}
		}
		if h.effect != (span{}) {
			handlers = append(handlers, h)
		}
	}
	return handlers
}

// getFunctionDoc returns the name and doc comment of a function, a method or an
// interface method, and nil for any other node.
func getFunctionDoc(node ast.Node) (*ast.Ident, *ast.CommentGroup) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		return node.Name, node.Doc
	case *ast.Field:
		if _, isFunction := node.Type.(*ast.FuncType); isFunction && len(node.Names) == 1 {
			return node.Names[0], node.Doc
		}
	}
	return nil, nil
}

// setHandlerPositions sets the position of each tool to that of its handler in dir.
func setHandlerPositions(dir string, tools []catalog.Tool) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	positions := map[string]token.Position{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.ContainsAny(name[:1], "._") {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		for _, h := range findHandlers(filepath.Join(dir, name), content) {
			positions[h.tool] = h.pos
		}
	}
	for _, t := range tools {
		t.Origins[""] = catalog.Origin{Pos: cmp.Or(positions[t.Name], t.Origins[""].Pos)}
	}
	return nil
}

// SetVersions writes the suggested version of each failure that has one into the
// handler's source. It returns the fixed and the remaining failures. failures must come
// from [Repo.Compare]. The catalogs are stale until they are regenerated.
func SetVersions(failures []diff.Failure) (fixed, remaining []diff.Failure, err error) {
	versions := map[string]map[string]string{} // by file, then tool
	for _, f := range failures {
		if f.Version == "" || filepath.Ext(f.Pos.Filename) != ".go" {
			remaining = append(remaining, f)
			continue
		}
		if versions[f.Pos.Filename] == nil {
			versions[f.Pos.Filename] = map[string]string{}
		}
		versions[f.Pos.Filename][f.Tool], fixed = f.Version, append(fixed, f)
	}
	var changes []output.Change
	for _, filename := range slices.Sorted(maps.Keys(versions)) {
		target, err := filepath.EvalSymlinks(filename)
		if err != nil {
			return nil, nil, err
		}
		content, err := os.ReadFile(target)
		if err != nil {
			return nil, nil, err
		}
		changes = append(changes, output.Change{Path: target, Old: content, New: applyVersions(content, versions[filename])})
	}
	return fixed, remaining, output.Apply(changes)
}

func applyVersions(content []byte, versions map[string]string) []byte {
	edited := slices.Clone(content)
	for _, h := range slices.Backward(findHandlers("", content)) {
		version, ok := versions[h.tool]
		if !ok {
			continue
		}
		at, line := h.version, "//tool:version "+version
		if at == (span{}) {
			newline := "\n"
			if content[h.effect.end] == '\r' {
				newline = "\r\n"
			}
			prefix := content[bytes.LastIndexByte(content[:h.effect.start], '\n')+1 : h.effect.start]
			indentation := prefix[:len(prefix)-len(bytes.TrimLeft(prefix, " \t"))]
			at, line = span{h.effect.end, h.effect.end}, newline+string(indentation)+line
		} else if isAtLeast(string(content[at.start:at.end]), version) {
			continue
		}
		edited = slices.Replace(edited, at.start, at.end, []byte(line)...)
	}
	return edited
}

// isAtLeast reports whether a //tool:version line has already been raised.
func isAtLeast(directive, version string) bool {
	d, _ := annotations.Parse(directive)
	return semver.Compare("v"+d.Argument, "v"+version) >= 0
}
