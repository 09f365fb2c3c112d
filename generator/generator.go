// Package generator runs toolgen's stages: load, model, schema and emit.
// [Load] and [Result.Plan] work in memory; only [Apply] writes to disk.
package generator

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/schema"
	"github.com/toolgen/toolgen/internal/diag"
)

// Config selects the packages to load.
type Config struct {
	Dir      string // where the go command runs; "" is the current directory
	Patterns []string
	// Options take precedence over those of a package's own go:generate line.
	Options
	// Recall takes the options of a package with no such line from its
	// existing output, for commands that must see it as it was generated.
	Recall bool
}

// A Result is the packages that the patterns match.
type Result struct {
	Packages []*Package // sorted by directory
	// Diagnostics has the warnings. Errors are returned as a [DiagnosticList].
	Diagnostics DiagnosticList
}

// A Package is one directory's tools.
type Package struct {
	Dir     string
	Catalog []catalog.Tool

	options Options
	program *load.Program
	source  *load.Package // nil if no file of the directory is built
	model   *model.Package
}

// Load reads the tools of some packages. If the source is invalid, the error is
// a [DiagnosticList] of every problem.
func Load(cfg Config) (*Result, error) {
	if len(cfg.Patterns) == 0 {
		cfg.Patterns = []string{"."}
	}
	cfg.Patterns = replaceFilePatterns(cfg.Patterns)
	r := &Result{}
	others, err := r.loadPackages(cfg, cfg.Tags, cfg.Patterns)
	if err != nil {
		return nil, err
	}
	for _, tags := range slices.Sorted(maps.Keys(others)) {
		if _, err := r.loadPackages(cfg, tags, others[tags]); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(r.Packages, func(a, b *Package) int { return strings.Compare(a.Dir, b.Dir) })
	r.Diagnostics = r.Diagnostics.Sorted()
	if r.Diagnostics.Failed() {
		return nil, r.Diagnostics
	}
	return r, nil
}

// replaceFilePatterns replaces a file, as in "toolgen $GOFILE", with its directory. The
// go command would make a package of that file alone, and lose the other tools.
func replaceFilePatterns(patterns []string) []string {
	patterns = slices.Clone(patterns)
	for i, pattern := range patterns {
		if info, err := os.Stat(pattern); err == nil && !info.IsDir() && filepath.Ext(pattern) == ".go" {
			patterns[i], _ = filepath.Abs(filepath.Dir(pattern))
		}
	}
	return patterns
}

// loadPackages reads the packages that are generated under the given build tags, and
// returns the directories of the rest by the tags that they require.
func (r *Result) loadPackages(cfg Config, tags string, patterns []string) (others map[string][]string, err error) {
	program, err := load.List(load.Config{Dir: cfg.Dir, Tags: tags, Patterns: patterns}, &r.Diagnostics)
	if err != nil {
		return nil, err
	}
	var found, selected []*Package
	for _, root := range program.Roots {
		found = append(found, &Package{Dir: root.Dir, source: root})
	}
	for _, dir := range program.Orphans {
		found = append(found, &Package{Dir: dir})
	}
	others = map[string][]string{}
	var roots []*load.Package
	for _, pkg := range found {
		if err := pkg.chooseOptions(cfg); err != nil {
			return nil, err
		}
		pkg.program = program
		if pkg.options.Tags != tags {
			others[pkg.options.Tags] = append(others[pkg.options.Tags], pkg.Dir)
			continue
		}
		selected = append(selected, pkg)
		if pkg.source != nil {
			roots = append(roots, pkg.source)
		}
	}
	if err := program.Read(roots); err != nil {
		return nil, err
	}
	for _, pkg := range selected {
		pkg.buildCatalog(&r.Diagnostics)
		// With several packages, -sdk applies only to those with tools.
		if len(found) > 1 && pkg.Catalog == nil && cfg.SDKs != nil {
			if err := pkg.chooseOptions(Config{Tags: cfg.Tags, Prefix: cfg.Prefix, Recall: cfg.Recall}); err != nil {
				return nil, err
			}
		}
	}
	r.Packages = append(r.Packages, selected...)
	return others, nil
}

func (p *Package) chooseOptions(cfg Config) error {
	own, declared, err := declaredOptions(p.Dir)
	if err == nil && !declared && cfg.Recall {
		own, err = recordedOptions(p.Dir)
	}
	p.options = cfg.applyDefaults(own)
	return err
}

func (p *Package) buildCatalog(diags *diag.List) {
	if p.source == nil {
		return
	}
	p.model = model.Build(p.program, p.source, diags)
	for _, t := range p.model.Tools {
		p.Catalog = append(p.Catalog, schema.Describe(t, diags))
	}
}

// Catalog returns the tools of all the packages, as one registry would hold them.
func (r *Result) Catalog() ([]catalog.Tool, error) {
	var tools []catalog.Tool
	var diags diag.List
	first := map[string]catalog.Tool{}
	for _, pkg := range r.Packages {
		for _, t := range pkg.Catalog {
			if other, ok := first[t.Name]; ok {
				diags.Errorf(t.Origins[""].Pos, "the tool %s is also in %s; rename one with //tool:name, or name only the packages of one registry",
					t.Name, other.Origins[""].Pos.Filename)
			}
			first[t.Name], tools = t, append(tools, t)
		}
	}
	if diags != nil {
		return nil, diags
	}
	return tools, nil
}

// HasOutput reports whether anything is generated for the package.
func (p *Package) HasOutput() bool {
	return p.source != nil && (p.Catalog != nil || p.options.SDKs != nil)
}
