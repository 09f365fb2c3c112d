// Package gitcatalog reads the catalogs of a git repository, in the working tree and at
// a ref. It reads tools.json files and loads no Go packages.
package gitcatalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/diff"
	"github.com/toolgen/toolgen/internal/output"
)

// A Repo is a set of directories in a repository. The positions that it returns have
// absolute file names.
type Repo struct {
	Root     string
	patterns []pattern
}

// A pattern is a directory, with slashes and relative to the root.
type pattern struct {
	dir       string
	recursive bool
}

// Open finds the repository that contains dir. The patterns name packages as the
// go command does, by directory or by import path, and default to "./...".
func Open(dir string, patterns []string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	top, err := runCommand(dir, "git", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("%w; outside a git repository, compare two files: toolgen diff OLD.json NEW.json", err)
	}
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil { // git's output has symlinks resolved
		return nil, err
	}
	r := &Repo{Root: filepath.Clean(strings.TrimSuffix(string(top), "\n"))}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	for _, text := range patterns {
		name, recursive := strings.CutSuffix(filepath.ToSlash(text), "/...")
		relativePath, err := filepath.Rel(r.Root, resolvePackageDirectory(name, dir))
		if err != nil || !filepath.IsLocal(relativePath) {
			return nil, fmt.Errorf("%s is outside the repository at %s", text, r.Root)
		}
		r.patterns = append(r.patterns, pattern{filepath.ToSlash(relativePath), recursive})
	}
	return r, nil
}

// resolvePackageDirectory returns the directory of the package name. Unlike go list, it
// also resolves a package that has been deleted.
func resolvePackageDirectory(name, dir string) string {
	if filepath.IsAbs(name) {
		return name
	}
	found, longest := filepath.Join(dir, name), 0
	if strings.HasPrefix(name, ".") {
		return found
	}
	modules, _ := runCommand(dir, "go", "list", "-m", "-f", "{{.Path}} {{.Dir}}") // with no module, it is a directory
	for line := range strings.Lines(string(modules)) {
		module, root, _ := strings.Cut(strings.TrimSpace(line), " ")
		if rest, ok := strings.CutPrefix(name+"/", module+"/"); ok && len(module) > longest {
			found, longest = filepath.Join(root, rest), len(module)
		}
	}
	return found
}

func (p pattern) matchesDirectory(dir string) bool {
	below, inside := dir, true
	if p.dir != "." {
		below, inside = strings.CutPrefix(dir, p.dir+"/")
	}
	return dir == p.dir || p.recursive && inside && !slices.ContainsFunc(strings.Split(below, "/"), func(segment string) bool {
		return segment == "testdata" || segment == "vendor" || strings.HasPrefix(segment, ".") || strings.HasPrefix(segment, "_")
	})
}

// filterCatalogs returns the catalog files in a NUL-separated listing that match r.patterns.
func (r *Repo) filterCatalogs(listing []byte) (names []string) {
	for name := range strings.SplitSeq(string(listing), "\x00") {
		if path.Base(name) == output.CatalogFile && slices.ContainsFunc(r.patterns, func(p pattern) bool { return p.matchesDirectory(path.Dir(name)) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Compare applies the version gate to the changes between ref and the working tree.
func (r *Repo) Compare(ref string, today time.Time) (diff.Report, error) {
	before, beforeErr := r.readRef(ref)
	after, afterErr := r.readWorkingTree()
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return diff.Report{}, err
	}
	// A mistyped pattern must be an error, not a report of no changes.
	all := slices.Concat(before, after)
	for _, p := range r.patterns {
		if all == nil || !r.directoryExists(p) && !slices.ContainsFunc(all, func(t catalog.Tool) bool { return p.matchesDirectory(r.getToolDirectory(t)) }) {
			return diff.Report{}, fmt.Errorf("no %s is in %s, now or at %s; run go generate, and do not let git ignore the file", output.CatalogFile, filepath.Join(r.Root, p.dir), ref)
		}
	}
	return diff.Compare(before, after, today), nil
}

func (r *Repo) getToolDirectory(t catalog.Tool) string {
	dir, _ := filepath.Rel(r.Root, filepath.Dir(t.Origins[""].Pos.Filename))
	return filepath.ToSlash(dir)
}

func (r *Repo) directoryExists(p pattern) bool {
	_, err := os.Stat(filepath.Join(r.Root, p.dir))
	return err == nil
}

// readWorkingTree returns the tools of the working tree, at their handlers' positions.
func (r *Repo) readWorkingTree() ([]catalog.Tool, error) {
	listing, err := runCommand(r.Root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*"+output.CatalogFile)
	if err != nil {
		return nil, err
	}
	var all []catalog.Tool
	for _, name := range r.filterCatalogs(listing) {
		filename := filepath.Join(r.Root, name)
		content, err := os.ReadFile(filename)
		if errors.Is(err, fs.ErrNotExist) { // deleted, but still in the index
			continue
		}
		if err != nil {
			return nil, err
		}
		tools, err := parseCatalog(filename, content)
		if err != nil {
			return nil, err
		}
		if err := setHandlerPositions(filepath.Dir(filename), tools); err != nil {
			return nil, err
		}
		all = append(all, tools...)
	}
	return all, nil
}

// readRef returns the tools at a ref, which are none if it has no catalog yet.
func (r *Repo) readRef(ref string) ([]catalog.Tool, error) {
	id, err := runCommand(r.Root, "git", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, r.newMissingRefError(ref)
	}
	commit := strings.TrimSpace(string(id))
	listing, err := runCommand(r.Root, "git", "ls-tree", "-r", "-z", "--name-only", commit)
	if err != nil {
		return nil, err
	}
	var all []catalog.Tool
	for _, name := range r.filterCatalogs(listing) {
		content, err := runCommand(r.Root, "git", "cat-file", "blob", commit+":"+name)
		if err != nil {
			return nil, err
		}
		tools, err := parseCatalog(filepath.Join(r.Root, name), content)
		if err != nil {
			return nil, fmt.Errorf("at %s: %w", ref, err)
		}
		all = append(all, tools...)
	}
	return all, nil
}

// newMissingRefError returns an error with the git command that fetches ref.
func (r *Repo) newMissingRefError(ref string) error {
	name := strings.TrimPrefix(strings.TrimPrefix(ref, "refs/remotes/"), "origin/")
	fetch := fmt.Sprintf("git fetch origin %s:refs/remotes/origin/%[1]s, and use -base origin/%[1]s", name)
	switch {
	case strings.ContainsAny(ref, "~^"):
		fetch = "git fetch --unshallow"
	case len(ref) == 40 && strings.Trim(ref, "0123456789abcdef") == "":
		fetch = "git fetch origin " + ref
	}
	return fmt.Errorf("git cannot find %q; correct it or, if this is a shallow clone, run %s (in GitHub Actions, give actions/checkout fetch-depth: 0)", ref, fetch)
}

// parseCatalog parses a tools.json file. It returns no tools for valid JSON that is not
// a catalog, which belongs to another program.
func parseCatalog(filename string, content []byte) ([]catalog.Tool, error) {
	file, err := catalog.Parse(filename, bytes.NewReader(content))
	if err != nil && !output.IsGenerated(output.CatalogFile, content) && json.Valid(content) {
		return nil, nil
	}
	return file.Tools, err
}

func runCommand(dir, program string, args ...string) ([]byte, error) {
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %s", program, args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return stdout, nil
}
