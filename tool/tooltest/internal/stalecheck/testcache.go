package stalecheck

import (
	"os"
	"path/filepath"
	"slices"
)

// trackInputs makes go test discard its cached result when one of the paths, or
// an entry of one that is a directory, changes. go test records only what the
// test process itself accesses, and not what a child process does.
func trackInputs(packageDir string, paths []string) {
	for _, name := range []string{"GOFLAGS", "GOWORK"} {
		_ = os.Getenv(name)
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		path = buildTrackedPath(packageDir, path)
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			continue
		}
		// The cache key has the size and modification time of each entry,
		// but not those of a symbolic link's target.
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink != 0 {
				_, _ = os.Stat(path + string(os.PathSeparator) + entry.Name())
			}
		}
	}
}

// disableTestCache makes go test run the test again next time. It tracks the
// test binary, which go test deletes after the run.
func disableTestCache(packageDir string) {
	if executable, err := os.Executable(); err == nil {
		trackInputs(packageDir, []string{executable})
	}
}

// buildTrackedPath returns path in the form packageDir/../other, uncleaned.
// go test ignores a path that does not start with the module root, which would
// exclude other workspace modules and the targets of replace directives.
func buildTrackedPath(packageDir, path string) string {
	resolvedDir, err := filepath.EvalSymlinks(packageDir) // ".." is relative to the link's target
	if err != nil {
		return path
	}
	relativePath, err := filepath.Rel(resolvedDir, path)
	if err != nil {
		return path
	}
	return packageDir + string(os.PathSeparator) + relativePath
}
