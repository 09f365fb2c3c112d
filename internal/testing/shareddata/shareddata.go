// Package shareddata locates the public test data, which is kept beside the
// repository and never in it.
package shareddata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of a file or directory under ../shared/data, such as
// "catalogs/github-mcp.json". It skips the test where the data is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	_, self, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(self), "../../../../shared/data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs the public test data at ../shared/data/%s, which is absent", name)
	}
	return path
}

// Read returns the contents of the file that [Path] finds.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
