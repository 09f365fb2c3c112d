package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteRemovesOnlyItsOwnStaleTempFiles(t *testing.T) {
	directory := t.TempDir()
	path := filepath.Join(directory, "a.json")
	expectedToExist := map[string]bool{
		newTempPath(path): false,
		newTempPath(filepath.Join(directory, "b.json")): true,
		filepath.Join(directory, ".a.json.backup.tmp"):  true,
	}
	for name := range expectedToExist {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := Write(File{path, []byte("new")}); err != nil {
		t.Fatal(err)
	}
	for name, expected := range expectedToExist {
		if _, err := os.Stat(name); (err == nil) != expected {
			t.Errorf("%s: expected to exist: %t; Stat returned %v", name, expected, err)
		}
	}
}

func TestWriteKeepsPermissions(t *testing.T) {
	for _, mode := range []os.FileMode{0o600, 0o755, 0o666, 0o444} {
		path := filepath.Join(t.TempDir(), "a.go")
		if err := errors.Join(os.WriteFile(path, nil, mode), os.Chmod(path, mode)); err != nil {
			t.Fatal(err)
		}
		before, statErr := os.Stat(path)
		if err := errors.Join(statErr, Write(File{path, []byte("new")})); err != nil {
			t.Fatal(err)
		}
		after, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if after.Mode() != before.Mode() {
			t.Errorf("mode is %v, expected %v", after.Mode(), before.Mode())
		}
	}
}
