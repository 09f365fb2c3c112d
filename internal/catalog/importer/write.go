package importer

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/output"
)

// Write converts a catalog into the package in dir, which need not exist. If any output
// file already exists, it writes nothing.
func Write(file catalog.File, dir, packageName string) (Report, error) {
	pkg, err := readPackage(dir, packageName)
	if err != nil {
		return Report{}, err
	}
	files, report, err := Convert(file, pkg)
	if err != nil {
		return Report{}, err
	}
	var changes []output.Change
	var existingPaths []string
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		if _, err := os.Lstat(path); err == nil {
			existingPaths = append(existingPaths, path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return Report{}, err
		}
		changes = append(changes, output.Change{Path: path, New: f.Content})
	}
	if len(existingPaths) > 1 {
		existingPaths[0] += fmt.Sprintf(" (and %d more)", len(existingPaths)-1)
	}
	if existingPaths != nil {
		return Report{}, fmt.Errorf("%s already exists, so nothing was written; move it, or import into another directory", existingPaths[0])
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Report{}, err
	}
	return report, output.Apply(changes)
}

// readPackage finds what the Go files in dir have declared already.
func readPackage(dir, name string) (Package, error) {
	pkg := Package{Name: name}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return pkg, err
	}
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return pkg, fmt.Errorf("%w; fix that file, or import into another directory", err)
		}
		// Package main may be a script that a build constraint leaves out.
		if other := strings.TrimSuffix(file.Name.Name, "_test"); other != name && other != "main" {
			return pkg, fmt.Errorf("%s is in package %s; use -package %[2]s, or import into another directory", path, other)
		}
		pkg.Declared = append(pkg.Declared, declaredIn(file)...)
		for _, group := range file.Comments {
			pkg.Generates = pkg.Generates || slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
				return strings.HasPrefix(c.Text, "//go:generate ") && strings.Contains(c.Text, "toolgen")
			})
		}
	}
	return pkg, nil
}

func declaredIn(file *ast.File) (names []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				names = append(names, node.Name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, node.Name.Name)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names = append(names, name.Name)
			}
		}
		return false
	})
	return names
}
