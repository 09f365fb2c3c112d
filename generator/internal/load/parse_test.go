package load_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/internal/diag"
	"github.com/toolgen/toolgen/internal/output"
)

func TestReadToleratesOnlyDeletedGeneratedFiles(t *testing.T) {
	for name, expected := range map[string]error{output.MainFile: nil, "lib.go": fs.ErrNotExist} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, fstest.MapFS{
			"go.mod":                 {Data: []byte("module example.com/app\n\ngo 1.27.0\n")},
			"app.go":                 {Data: []byte("package app\n\nimport _ \"example.com/app/lib\"\n")},
			"lib/lib.go":             {Data: []byte("package lib\n")},
			"lib/" + output.MainFile: {Data: []byte(output.Header + "\n\npackage lib\n")},
		}); err != nil {
			t.Fatal(err)
		}
		program, err := load.List(load.Config{Dir: dir, Patterns: []string{"."}}, new(diag.List))
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Remove(filepath.Join(dir, "lib", name)); err != nil {
			t.Fatal(err)
		}
		if err := program.Read(program.Roots); !errors.Is(err, expected) {
			t.Errorf("Read after deleting %s: got %v, expected %v", name, err, expected)
		}
	}
}
