package importer

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/schema/normalize"
)

// declareOnce returns the type that was declared for some alternatives, or declares one.
func (t *typeMapper) declareOnce(alternatives []*normalize.Alternative, declare func(*goType)) goType {
	key := fmt.Sprintf("%p", alternatives[0])
	for _, f := range alternatives[1:] {
		key += fmt.Sprintf(" %p", f)
	}
	if t.named[key] == nil {
		t.named[key] = &goType{}
		outer := t.inProgress
		t.inProgress = map[*normalize.Alternative]bool{} // a named type may be recursive
		declare(t.named[key])
		t.inProgress = outer
	}
	return *t.named[key]
}

// declareShared is declareOnce for a struct or an enum. Each tool's schema repeats the
// definitions that it uses, and all copies map to one Go type.
func (t *typeMapper) declareShared(alternatives []*normalize.Alternative, declare func(*goType)) goType {
	key := t.computeFingerprint(alternatives)
	t.fingerprintBudget -= len(key)
	for _, types := range []map[string]goType{t.shared, t.defined} {
		if known, ok := types[key]; ok {
			return known
		}
	}
	declared := t.declareOnce(alternatives, declare)
	if key != "" && !declared.partial {
		t.defined[key] = declared
	}
	return declared
}

// A fingerprint contains every schema that its definition references. To keep the cost
// linear, sharing stops when the fingerprints exceed this multiple of the schema's
// size.
const fingerprintBudgetFactor = 64

// computeFingerprint returns text that is the same for each copy of a definition, or "" for other alternatives.
func (t *typeMapper) computeFingerprint(alternatives []*normalize.Alternative) string {
	f := alternatives[0]
	switch {
	case len(alternatives) > 1 || getDefinitionName(f) == "" || t.fingerprintBudget < 0:
		return ""
	case f.Enum != nil: // a union may have added values to those of the definition
		return fmt.Sprintf("%q %s %q %s", getDefinitionName(f), f.Type(), f.Enum, f.Node.Text())
	case len(f.Node.NotNull()) == 1 && slices.Contains(f.Node.Alternatives(), f):
		return fmt.Sprintf("%q %t %s", getDefinitionName(f), t.isInput, f.Node.Text())
	}
	return ""
}

// getDefinitionName returns the name that f has under $defs, or "".
func getDefinitionName(f *normalize.Alternative) string {
	if f.Node == nil {
		return ""
	}
	return f.Node.Name
}
