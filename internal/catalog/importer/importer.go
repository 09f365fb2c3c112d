// Package importer turns JSON tool definitions into annotated Go: named types,
// enum constants, comments and tags, with handlers that are not yet implemented.
//
// Text from a catalog reaches the source only as a comment, a quoted string or
// the letters of an identifier, so it can become neither a directive nor code.
package importer

import (
	"cmp"
	"fmt"
	"go/format"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/output"
)

// A Package describes the destination package.
type Package struct {
	Name      string
	Declared  []string // the names that it has already
	Generates bool     // it already has a go:generate line for toolgen
}

// Convert returns a Go file for each tool, and a report of all that it had to
// guess or leave out.
func Convert(file catalog.File, pkg Package) ([]output.File, Report, error) {
	if !token.IsIdentifier(pkg.Name) || pkg.Name == "_" {
		return nil, Report{}, fmt.Errorf("%q cannot name a Go package; use lower-case letters", pkg.Name)
	}
	var files []output.File
	if !pkg.Generates {
		files = append(files, output.File{Name: "generate.go", Content: fmt.Appendf(nil, "package %s\n\n//go:generate go tool toolgen\n", pkg.Name)})
	}
	report := Report{Tools: len(file.Tools), Builtins: file.Builtins}
	scope, fileNames, shared := newNameScope(pkg.Declared...), newNameScope(), map[string]goType{}
	hasWriteOnly := slices.ContainsFunc(file.Tools, func(t catalog.Tool) bool {
		return t.Input != nil && strings.Contains(t.Input.String(), `"writeOnly":true`)
	})
	for i, named := range nameTools(file.Tools, scope) {
		b := builder{
			tool: file.Tools[i], toolNames: named, scope: scope, shared: shared, hasWriteOnly: hasWriteOnly,
			defined: map[string]goType{}, imports: map[string]bool{}, noted: map[Note]bool{},
		}
		if err := b.buildTool(); err != nil {
			return nil, Report{}, fmt.Errorf("%s: %.100q: %w", b.tool.Origins[""].Pos, b.tool.Name, err)
		}
		source, err := format.Source(b.renderSource(pkg.Name))
		if err != nil {
			return nil, Report{}, fmt.Errorf("%.100q: toolgen wrote Go that does not parse, which is a bug: %w", b.tool.Name, err)
		}
		// The suffix prevents a name such as run_test or build_linux from acting as a build constraint.
		baseName := strings.TrimLeft(strings.ToLower(strings.ReplaceAll(named.toolName, "-", "_")), "_")
		files = append(files, output.File{Name: fileNames.uniqueName(cmp.Or(baseName, "unnamed")) + "_tool.go", Content: source})
		report.Notes = append(report.Notes, b.notes...)
		// Share only types that have no notes: a tool that reused one would be missing from the report.
		if !slices.ContainsFunc(b.notes, func(n Note) bool { return n.Path != "" }) {
			maps.Copy(shared, b.defined)
		}
	}
	return files, report, nil
}

// A builder writes the file of one tool.
type builder struct {
	tool catalog.Tool
	toolNames
	scope   *nameScope        // of the package
	shared  map[string]goType // the definitions of earlier tools, by fingerprint
	defined map[string]goType // those of this one
	imports map[string]bool
	decls   []*strings.Builder
	notes   []Note
	noted   map[Note]bool

	hasWriteOnly bool // some tool of the catalog has a writeOnly argument
}

// addDeclaration reserves the next position in the file, so that a type precedes the
// types of its fields.
func (b *builder) addDeclaration() *strings.Builder {
	b.decls = append(b.decls, &strings.Builder{})
	return b.decls[len(b.decls)-1]
}

// importName imports a package, and returns the qualified name of something in it.
func (b *builder) importName(path, name string) string {
	b.imports[path] = true
	return path[strings.LastIndex(path, "/")+1:] + "." + name
}

const runtimePath = "github.com/toolgen/toolgen/tool"

func (b *builder) renderSource(pkg string) []byte {
	source := fmt.Appendf(nil, "package %s\n\nimport (\n", pkg)
	for _, path := range slices.Sorted(maps.Keys(b.imports)) {
		if path != runtimePath {
			source = fmt.Appendln(source, strconv.Quote(path))
		}
	}
	if b.imports[runtimePath] {
		source = fmt.Appendf(source, "\n%q\n", runtimePath)
	}
	source = append(source, ")\n"...)
	for _, decl := range b.decls {
		source = fmt.Appendf(source, "\n%s", decl)
	}
	return source
}
