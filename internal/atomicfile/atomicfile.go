// Package atomicfile replaces files so that no reader sees partial content,
// even when several processes write the same files at once.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// A File is the new content of a path.
type File struct {
	Path    string
	Content []byte
}

// Write replaces the files, and keeps the permissions of those that exist. All
// content is on disk, under unique names that the go command ignores, before
// the first rename, so a full disk changes no file.
func Write(files ...File) error {
	tempPaths := make([]string, len(files))
	defer func() {
		for _, tempPath := range tempPaths {
			if tempPath != "" {
				_ = os.Remove(tempPath) // the error being returned matters more
			}
		}
	}()
	for i, file := range files {
		tempPaths[i] = newTempPath(file.Path)
		if err := writeTempFile(tempPaths[i], file); err != nil {
			return fmt.Errorf("%w; no file was changed", err)
		}
	}
	for i, file := range files {
		err := os.Rename(tempPaths[i], file.Path)
		// A concurrent Write removed the temporary file, which each does at most once.
		for errors.Is(err, fs.ErrNotExist) {
			if err := writeTempFile(tempPaths[i], file); err != nil {
				return err
			}
			err = os.Rename(tempPaths[i], file.Path)
		}
		if err != nil {
			return err
		}
		tempPaths[i] = ""
	}
	removeTempFiles(files)
	return nil
}

// writeTempFile writes file.Content to tempPath, with the permissions of
// file.Path if it exists.
func writeTempFile(tempPath string, file File) error {
	info, err := os.Stat(file.Path)
	if err != nil {
		return os.WriteFile(tempPath, file.Content, 0o666)
	}
	if err := os.WriteFile(tempPath, file.Content, info.Mode().Perm()); err != nil {
		return err
	}
	// Restore the bits that the umask cleared. If a concurrent Write has removed
	// tempPath, the rename fails and Write retries.
	if err := os.Chmod(tempPath, info.Mode().Perm()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

var tempName = regexp.MustCompile(`^\.(.+)\.[A-Z2-7]{10}\.tmp$`)

func newTempPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:10]+".tmp")
}

// removeTempFiles removes the temporary files that killed processes left for
// these paths. It ignores errors, since the files themselves are written.
func removeTempFiles(files []File) {
	written, directories := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		written[filepath.Clean(file.Path)], directories[filepath.Dir(file.Path)] = true, true
	}
	for directory := range directories {
		entries, _ := os.ReadDir(directory)
		for _, entry := range entries {
			if match := tempName.FindStringSubmatch(entry.Name()); match != nil && written[filepath.Join(directory, match[1])] {
				_ = os.Remove(filepath.Join(directory, entry.Name()))
			}
		}
	}
}
