package output

import (
	"bytes"
	"errors"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolgen/toolgen/internal/atomicfile"
	"github.com/toolgen/toolgen/internal/diag"
)

// A Change is one file that differs from its expected content.
type Change struct {
	Path     string
	Old, New []byte // nil if the file is missing, or is to be removed
}

// Plan returns the changes that make dir's generated files the given ones.
// A user's file with a conflicting name is reported, never replaced.
func Plan(dir string, files []File, diags *diag.List) ([]Change, error) {
	existing, err := Existing(dir)
	if err != nil {
		return nil, err
	}
	old := map[string][]byte{}
	for _, f := range existing {
		// Git may check the files out with CRLF, which is not staleness.
		old[f.Name] = append([]byte{}, bytes.ReplaceAll(f.Content, []byte("\r\n"), []byte("\n"))...)
	}
	var changes []Change
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		content, own := old[f.Name]
		delete(old, f.Name)
		if !own && isUserFile(path) {
			diags.Errorf(token.Position{Filename: path, Line: 1, Column: 1},
				"toolgen did not write this file and will not overwrite it; rename or delete it")
		} else if !bytes.Equal(content, f.Content) {
			changes = append(changes, Change{path, content, f.Content})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(old)) {
		changes = append(changes, Change{Path: filepath.Join(dir, name), Old: old[name]})
	}
	return changes, nil
}

// isUserFile reports whether path exists and is not toolgen's. It reads the
// file, which a concurrent generator may have created since Existing returned.
func isUserFile(path string) bool {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return false
	}
	content, err := os.ReadFile(path)
	return err != nil || !IsGenerated(filepath.Base(path), content)
}

// Apply makes the changes. Neither a full disk, an interruption nor a
// concurrent Apply leaves a file half written.
func Apply(changes []Change) error {
	var files []atomicfile.File
	for _, c := range changes {
		if c.New != nil {
			files = append(files, atomicfile.File{Path: c.Path, Content: c.New})
		}
	}
	if err := atomicfile.Write(files...); err != nil {
		return err
	}
	for _, c := range changes {
		if c.New != nil {
			continue
		}
		if err := os.Remove(c.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
