package load

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/toolgen/toolgen/internal/output"
)

// readSources reads the package's Go files, except those that toolgen generated.
func (p *Program) readSources(pkg *Package) error {
	if pkg.sources != nil {
		return nil
	}
	pkg.sources = map[string][]byte{}
	for _, path := range pkg.meta.GoFiles {
		content, err := readSourceFile(path)
		if err != nil {
			return err
		}
		if !output.IsGenerated(filepath.Base(path), content) {
			pkg.sources[path] = content
		}
	}
	return nil
}

// readSourceFile reads a Go file. If a concurrent generator has deleted an
// obsolete generated file since it was listed, the content is empty, which
// [output.IsGenerated] accepts.
func readSourceFile(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && output.IsGenerated(filepath.Base(path), nil) {
		return nil, nil
	}
	return content, err
}

func (pkg *Package) containsText(text string) bool {
	for _, content := range pkg.sources {
		if bytes.Contains(content, []byte(text)) {
			return true
		}
	}
	return false
}

// mayContainDirectives reports whether the package might contain a directive, even a
// malformed one. Most packages under "./..." do not, and are never parsed.
// A NUL byte indicates UTF-16, in which the search would fail and which the parser reports.
func (pkg *Package) mayContainDirectives() bool {
	return slices.ContainsFunc([]string{"tool", "Tool", "TOOL", "\x00"}, pkg.containsText)
}

// Parse fills in the package's files, comments and index, once.
func (p *Program) Parse(pkg *Package) error {
	if pkg.index != nil {
		return nil
	}
	if err := p.readSources(pkg); err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(pkg.sources))
	pkg.Files = make([]*ast.File, len(paths))
	errs := make([]error, len(paths))
	var wg sync.WaitGroup
	for i, path := range paths {
		wg.Go(func() {
			pkg.Files[i], errs[i] = parser.ParseFile(p.Fset, path, pkg.sources[path], parser.ParseComments|parser.SkipObjectResolution)
		})
	}
	wg.Wait()
	for _, err := range errs {
		// The parser skips invalid syntax, which could be a tool or a constant.
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			p.diags.Errorf(list[0].Pos, "%s; fix the syntax error", list[0].Msg)
		}
	}
	pkg.generated = map[*token.File]bool{}
	for _, file := range pkg.Files {
		pkg.generated[p.Fset.File(file.FileStart)] = ast.IsGenerated(file)
	}
	p.readComments(pkg)
	pkg.index = newIndex(pkg.Files)
	return nil
}

// ParseOthers parses the Go files in dir that are not among its package's
// Files: tests, and those that build constraints exclude. Generated names
// must not conflict with theirs either. If no file is built, pkg is nil.
func (p *Program) ParseOthers(dir string, pkg *Package) ([]*ast.File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		if filepath.Ext(name) != ".go" || name[0] == '.' || name[0] == '_' || entry.IsDir() || pkg != nil && pkg.sources[path] != nil {
			continue
		}
		content, err := readSourceFile(path)
		if err != nil {
			return nil, err
		}
		if output.IsGenerated(name, content) {
			continue
		}
		// Syntax errors in these files do not affect generation.
		file, _ := parser.ParseFile(p.Fset, path, content, parser.ParseComments|parser.SkipObjectResolution)
		if pkg == nil || file.Name.Name == pkg.Name {
			files = append(files, file)
		}
	}
	return files, nil
}
