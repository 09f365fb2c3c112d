package output

import (
	"slices"
	"testing"
)

func TestListChangedTools(t *testing.T) {
	const catalog = `[{"name":"a","description":"x"},{"name":"b"}]`
	for _, test := range []struct {
		name, path, old string
		expected        []string
	}{
		{"formatting", CatalogFile, "\uFEFF" + `[ {"name": "a", "description": "x"}, {"name": "b"} ]`, nil},
		{"changed entry", CatalogFile, `[{"name":"a","description":"y"},{"name":"b"}]`, []string{"a"}},
		{"added and removed entries", CatalogFile, `[{"name":"a","description":"x"},{"name":"c"}]`, []string{"b", "c"}},
		{"malformed catalog", CatalogFile, `<<<<<<<`, []string{"a", "b"}},
		{"Go file", MainFile, `[]`, nil},
	} {
		actual := Change{Path: test.path, Old: []byte(test.old), New: []byte(catalog)}.ListChangedTools()
		if !slices.Equal(actual, test.expected) {
			t.Errorf("%s: got %q, expected %q", test.name, actual, test.expected)
		}
	}
}
