package requests

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/atomicfile"
)

// A sourceFile is a Go file that receives requests over several batches.
type sourceFile struct {
	path     string
	original []byte           // the content that the handlers' line numbers refer to
	written  []byte           // the expected content on disk
	requests map[int][]string // by the line number of the handler's name
}

func readSourceFile(filename string) (*sourceFile, error) {
	path, err := filepath.EvalSymlinks(filename)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	return &sourceFile{path: path, original: content, written: content, requests: map[int][]string{}}, err
}

// writeRequests writes the file with all the requests so far. A model is slow,
// so the developer may have edited the file meanwhile; that edit is kept.
func (f *sourceFile) writeRequests() error {
	content := insertRequests(f.original, f.requests)
	if bytes.Equal(content, f.written) {
		return nil
	}
	current, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, f.written) {
		return fmt.Errorf("%s changed while the command ran, so it was not overwritten; run toolgen suggest again", f.path)
	}
	f.written = content
	return atomicfile.Write(atomicfile.File{Path: f.path, Content: content})
}

// insertRequests adds //tool:when lines after each handler's last directive,
// with that directive's indentation and line ending.
func insertRequests(source []byte, requests map[int][]string) []byte {
	const prefix = "//tool:"
	lines := slices.Collect(strings.Lines(string(source)))
	for _, lineNumber := range slices.Sorted(maps.Keys(requests)) {
		for index, line := range slices.Backward(lines[:lineNumber-1]) {
			directive := strings.TrimLeft(line, " \t")
			if !strings.HasPrefix(directive, prefix) {
				continue
			}
			indent, ending := line[:len(line)-len(directive)], line[len(strings.TrimRight(line, "\r\n")):]
			for _, request := range requests[lineNumber] {
				lines[index] += indent + prefix + annotations.When + " " + request + ending
			}
			break
		}
	}
	return []byte(strings.Join(lines, ""))
}
