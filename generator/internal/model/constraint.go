package model

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/version"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// generatedGoVersion is the language version that generated code requires.
const generatedGoVersion = "go1.27"

// computeBuildConstraint returns the conjunction of the build constraints of all referenced files.
func (b *builder) computeBuildConstraint() (all constraint.Expr) {
	terms := map[string]constraint.Expr{}
	for _, file := range b.source.Files {
		if path := b.Position(file.Package).Filename; b.referencedFiles[path] {
			for _, term := range getFileConstraints(file, filepath.Base(path)) {
				terms[term.String()] = term
			}
		}
	}
	for _, text := range slices.Sorted(maps.Keys(terms)) {
		all = joinConstraints(all, terms[text])
	}
	// A Go version in a build constraint sets the file's language version.
	if all != nil && constraint.GoVersion(all) != "" && version.Compare(constraint.GoVersion(all), generatedGoVersion) < 0 {
		all = joinConstraints(all, &constraint.TagExpr{Tag: generatedGoVersion})
	}
	return all
}

func joinConstraints(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}

func getFileConstraints(file *ast.File, name string) (terms []constraint.Expr) {
	for _, group := range file.Comments {
		for _, line := range group.List {
			if expr, err := constraint.Parse(line.Text); err == nil && line.Pos() < file.Package && constraint.IsGoBuild(line.Text) {
				terms = append(terms, expr)
			}
		}
	}
	tags := getFilenameTags(name)
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
		tags = append(tags, "cgo")
	}
	for _, tag := range tags {
		terms = append(terms, &constraint.TagExpr{Tag: tag})
	}
	return terms
}

// getFilenameTags returns the GOOS and GOARCH in a file name such as
// "x_linux_arm64.go". Package build does not export the known values, so they
// are detected with MatchFile.
func getFilenameTags(name string) []string {
	context := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	baseName, _, _ := strings.Cut(name, ".")
	words := strings.Split(baseName, "_")
	for n := range min(3, len(words)) {
		context.BuildTags = words[len(words)-n:]
		if match, _ := context.MatchFile("", name); match {
			break
		}
	}
	return context.BuildTags
}
