package diff_test

import (
	"testing"
	"time"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/diff"
	"github.com/toolgen/toolgen/internal/jsontree"
)

func TestInjectedParametersNeedNoNewVersion(t *testing.T) {
	// In a read, the same name is the user's own parameter.
	for effect, expected := range map[catalog.Effect]bool{catalog.Mutating: true, catalog.ReadOnly: false} {
		newCatalog := func(keySchema string) []catalog.Tool {
			return []catalog.Tool{{Name: "a", Meta: catalog.Meta{Version: "1.0.0", Effect: effect},
				Input: jsontree.MustParse(`{"type":"object","properties":{"idempotency_key":` + keySchema + `}}`)}}
		}
		report := diff.Compare(newCatalog(`{"type":"string","description":"Long.","minLength":1}`), newCatalog(`{"type":"string","description":"Short."}`), time.Now())
		if report.Passed() != expected {
			t.Errorf("%s: %s", effect, report.Text())
		}
	}
}
