package tooltest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// readCatalog returns the entries of tools.json by name, or nil after an error.
func readCatalog(t *testing.T, tools int) map[string]*jsontree.Value {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(packageDir, "tools.json"))
	if err != nil {
		t.Errorf("%v; %s", err, regenerateHint)
		return nil
	}
	list, err := jsontree.Parse(strings.TrimPrefix(string(text), "\uFEFF"))
	if err != nil {
		t.Errorf("tools.json is not JSON: %v; %s", err, regenerateHint)
		return nil
	}
	if len(list.Items) != tools {
		t.Errorf("tools.json lists %d tools, and the code has %d; %s", len(list.Items), tools, regenerateHint)
	}
	listed := map[string]*jsontree.Value{}
	for _, entry := range list.Items {
		listed[entry.Get("name").Str()] = entry
	}
	return listed
}

// checkSchemas compares tools.json and each dialect's schema with the canonical schema.
func (s *toolUnderTest) checkSchemas(r *report, listed map[string]*jsontree.Value) {
	if s.schema == nil || s.output == nil {
		r.addFailure("its canonical or output schema is not JSON; %s", regenerateHint)
		return
	}
	if listed != nil {
		entry := listed[s.tool.Name]
		code := jsontree.NewObject().
			Set("description", jsontree.NewString(s.tool.Description)).
			Set("inputSchema", s.schema).
			Set("outputSchema", s.output)
		for _, m := range code.Members {
			if at, differs := findDifference(m.Value, entry.Get(m.Key)); differs {
				r.addFailure("the code and tools.json disagree at /%s%s; %s", m.Key, at, regenerateHint)
			}
		}
	}
	for _, d := range toolspec.Dialects {
		s.checkDialect(r, d)
	}
}

func (s *toolUnderTest) checkDialect(r *report, d toolspec.Dialect) {
	if err := dialect.CheckSendable(d, s.tool.Name, s.schema); err != nil {
		r.addNote("%v", err) // Not a failure: the service may use another dialect.
		return
	}
	definitions, err := s.harness.newTurn().Definitions(s.harness.ctx, d, s.tool.Name)
	if err != nil {
		r.addFailure("its %s definition cannot be made: %v", d, err)
		return
	}
	definition, _ := jsontree.Parse(definitions[0].JSON)
	for _, problem := range dialect.Check(d, []*jsontree.Value{definition}) {
		problem.Tool = ""
		r.addFailure("%s would reject its definition: %s; %s", d, problem, regenerateHint)
	}
	got, expected := s.getProviderSchema(d), s.convertSchema(d)
	if at, differs := findDifference(got.Schema, expected.Schema); differs {
		r.addFailure("its %s schema does not follow from its canonical one at %q; %s", d, at, regenerateHint)
	} else if got.Strict != expected.Strict {
		r.addFailure("strict is %t for %s, and should be %t; %s", got.Strict, d, expected.Strict, regenerateHint)
	}
}

// findDifference returns a JSON Pointer to the first difference between a and b.
func findDifference(a, b *jsontree.Value) (at string, differs bool) {
	if a.Equal(b) {
		return "", false
	}
	if a.Is(jsontree.Object) && b.Is(jsontree.Object) {
		for _, either := range []*jsontree.Value{a, b} {
			for _, m := range either.Members {
				if at, differs := findDifference(a.Get(m.Key), b.Get(m.Key)); differs {
					return jsontree.PointerToken(m.Key) + at, true
				}
			}
		}
	}
	return "", true
}
