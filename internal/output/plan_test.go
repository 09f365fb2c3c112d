package output

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/toolgen/toolgen/internal/diag"
)

func TestAFailedWriteChangesNoFile(t *testing.T) {
	dir := t.TempDir()
	first, second := filepath.Join(dir, MainFile), filepath.Join(dir, "missing", CatalogFile)
	if err := os.WriteFile(first, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := Apply([]Change{{Path: first, New: []byte("new")}, {Path: second, New: []byte("new")}}); err == nil {
		t.Fatal("a write to a missing directory succeeded")
	}
	content, _ := os.ReadFile(first)
	if entries, _ := os.ReadDir(dir); string(content) != "old" || len(entries) != 1 {
		t.Errorf("the first file holds %q, and the directory %v", content, entries)
	}
}

func TestConcurrentGeneratorsSucceed(t *testing.T) {
	dir := t.TempDir()
	for round := range 100 {
		// Each round replaces one file, creates one and removes one.
		content := fmt.Appendf(nil, "%s\npackage p%d\n", Header, round)
		files := []File{{MainFile, content}, {SDKFile(fmt.Sprint("sdk", round)), content}}
		var group errgroup.Group
		for range 4 {
			group.Go(func() error {
				var diags diag.List
				changes, err := Plan(dir, files, &diags)
				if diags.Failed() {
					return diags
				}
				return errors.Join(err, Apply(changes))
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		changes, err := Plan(dir, files, &diag.List{})
		if entries, _ := os.ReadDir(dir); err != nil || changes != nil || len(entries) != len(files) {
			t.Fatalf("round %d: error %v, pending changes %q, directory entries %v", round, err, changes, entries)
		}
	}
}
