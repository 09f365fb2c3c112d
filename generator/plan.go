package generator

import (
	"go/ast"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/emit"
	"github.com/toolgen/toolgen/generator/internal/schema"
	"github.com/toolgen/toolgen/internal/diag"
	"github.com/toolgen/toolgen/internal/output"
)

// Plan generates every package's files in memory, and returns how those on
// disk differ. It may add warnings to r; errors are returned as a [DiagnosticList].
func (r *Result) Plan() ([]Change, error) {
	var changes []output.Change
	for _, pkg := range r.Packages {
		more, err := pkg.planChanges(&r.Diagnostics)
		if err != nil {
			return nil, err
		}
		changes = append(changes, more...)
	}
	r.Diagnostics = r.Diagnostics.Sorted()
	if r.Diagnostics.Failed() {
		return nil, r.Diagnostics
	}
	return changes, nil
}

func (p *Package) planChanges(diags *diag.List) ([]output.Change, error) {
	existing, err := output.Existing(p.Dir)
	selected := p.HasOutput()
	if err != nil || !selected && existing == nil {
		return nil, err
	}
	others, err := p.program.ParseOthers(p.Dir, p.source)
	if err != nil {
		return nil, err
	}
	// Keep output that was generated for handlers under other build constraints.
	if excluded := p.warnOfExcluded(others, diags); excluded && p.Catalog == nil || p.source == nil && others != nil {
		return nil, nil
	}
	var files []output.File
	if selected {
		files, err = p.generateFiles(others, diags)
		if err != nil || diags.Failed() {
			return nil, err
		}
	}
	return output.Plan(p.Dir, files, diags)
}

func (p *Package) generateFiles(others []*ast.File, diags *diag.List) ([]output.File, error) {
	if err := p.program.Parse(p.source); err != nil {
		return nil, err
	}
	declared, err := p.program.TakenNames(slices.Concat(p.source.Files, others))
	if err != nil {
		return nil, err
	}
	var requires []*modfile.Require
	if len(p.options.SDKs) > 0 {
		requires, err = p.source.Requires()
		if err != nil {
			return nil, err
		}
	}
	return emit.Files(&emit.Package{
		Package:  p.model,
		Name:     p.source.Name,
		Catalog:  p.Catalog,
		Derived:  schema.DeriveDialects(p.Catalog, p.options.selectDialects()),
		Source:   emit.Source{Tags: p.options.Tags},
		SDKs:     p.options.SDKs,
		Requires: requires,
		Prefix:   p.options.Prefix,
		Flags:    p.options.formatRecordedFlags(),
		Declared: declared,
	}, diags)
}

// warnOfExcluded reports the handlers in files that this run does not build,
// and whether there are any outside tests.
func (p *Package) warnOfExcluded(files []*ast.File, diags *diag.List) (found bool) {
	for _, file := range files {
		for _, group := range file.Comments {
			for _, line := range group.List {
				d, _ := annotations.Parse(line.Text)
				if d.Name != annotations.ReadOnly && d.Name != annotations.Mutating && d.Name != annotations.Destructive {
					continue
				}
				if pos := p.program.Position(line.Pos()); strings.HasSuffix(pos.Filename, "_test.go") {
					diags.Warnf(pos, "a handler in a test file is not generated; move it to another file")
				} else {
					diags.Warnf(pos, "build constraints leave %s out, so this handler is not generated; pass -tags, or generate on its system", filepath.Base(pos.Filename))
					found = true
				}
			}
		}
	}
	return found
}
