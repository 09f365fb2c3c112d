package tooltest

import (
	"fmt"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/tool"
)

// regenerateHint is appended to each failure that stale or edited output can cause.
const regenerateHint = "run go generate, which rewrites stale or edited output"

// maxFailures limits the failures printed for one tool.
const maxFailures = 5

// Contract checks a package's generated tools. Its first subtest runs toolgen
// check, in the version that the module requires, and fails if the output is
// stale; it is skipped, with the reason, if toolgen cannot be run offline.
// Then a subtest for each tool checks that:
//
//   - every dialect's schema follows from the canonical one and obeys its
//     provider's rules, and tools.json says the same;
//   - the declared examples and synthesised valid payloads, shaped as each
//     provider would send them, reach the adapter intact;
//   - a violation of each constraint gives validation_failed at its path.
//
// Handlers are replaced by stubs and never run. The Validate and Unmarshal
// methods of argument types do run, and may reject any synthesised value.
func Contract(t *testing.T, tools []tool.Tool, source Source) {
	t.Helper()
	t.Run("toolgen check", source.checkOutputIsCurrent)
	var listed map[string]*jsontree.Value
	if hasSource() {
		listed = readCatalog(t, len(tools))
	}
	for _, s := range newHarness(t, tools).tools {
		t.Run(s.tool.Name, func(t *testing.T) {
			t.Helper()
			var r report
			s.checkSchemas(&r, listed)
			if s.schema != nil {
				s.checkCalls(&r)
			}
			r.logTo(t, s.tool.Name)
		})
	}
}

// A report collects the failures and notes of one tool.
type report struct {
	failures []string
	notes    []string // what could not be tested
}

func (r *report) addFailure(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func (r *report) addNote(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *report) logTo(t *testing.T, name string) {
	t.Helper()
	for _, note := range r.notes {
		t.Logf("%s: %s", name, note)
	}
	for i, failure := range r.failures {
		if i == maxFailures {
			t.Errorf("%s: and %d more", name, len(r.failures)-i)
			break
		}
		t.Errorf("%s: %s", name, failure)
	}
}
