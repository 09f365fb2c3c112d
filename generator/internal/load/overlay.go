package load

import (
	"errors"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/output"
)

// overlay hides generated files from the go command, as they may be stale or
// contain conflict markers.
type overlay map[string][]byte

var ignoredFile = []byte("//go:build ignore\n\npackage ignore\n")

func (m overlay) addDir(dir string) error {
	files, err := output.Existing(dir)
	for _, f := range files {
		if strings.HasSuffix(f.Name, ".go") {
			m[filepath.Join(dir, f.Name)] = ignoredFile
		}
	}
	return err
}

func (m overlay) listDirs() []string {
	var dirs []string
	for path := range m {
		dirs = append(dirs, filepath.Dir(path))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// findGeneratedFiles returns an overlay for the generated files under the directory patterns.
func findGeneratedFiles(cfg Config) (overlay, error) {
	found := overlay{}
	for _, pattern := range cfg.Patterns {
		dir, recursive := strings.CutSuffix(pattern, "/...")
		if build.IsLocalImport(dir) {
			dir = filepath.Join(cfg.Dir, dir)
		} else if !filepath.IsAbs(dir) {
			continue
		}
		top, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		// The trailing separator makes WalkDir follow top if it is a symbolic link.
		err = filepath.WalkDir(top+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			path = filepath.Clean(path)
			switch {
			case err != nil || !entry.IsDir():
				return nil //nolint:nilerr // the go command reports what cannot be read
			case path != top && (!recursive || isOutsidePattern(path)):
				return filepath.SkipDir
			}
			return found.addDir(path)
		})
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
	}
	return found, nil
}

// isOutsidePattern reports whether a "..." pattern excludes dir.
func isOutsidePattern(dir string) bool {
	name := filepath.Base(dir)
	if name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" || name == "node_modules" {
		return true
	}
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}
