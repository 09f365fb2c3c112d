// Package diff is the version gate. It classifies the changes between two catalogs as
// compatible or breaking, and reports what each requires before release. It is
// conservative: a change that it cannot prove compatible is breaking.
package diff

import (
	"go/token"
	"path/filepath"
	"slices"
	"time"

	"github.com/toolgen/toolgen/catalog"
)

// A Report is the result of [Compare].
type Report struct {
	Changes  []Change  `json:"changes"`
	Failures []Failure `json:"failures,omitempty"`
}

// Passed reports whether the changes may ship as they are.
func (r Report) Passed() bool { return len(r.Failures) == 0 }

// A Change is one difference between two definitions of a tool.
type Change struct {
	Tool string `json:"tool"`
	// Path is "" for the tool itself, a JSON Pointer into its arguments, or "result" and a
	// pointer into its result. The token "*" is any item or entry.
	Path     string `json:"path"`
	Breaking bool   `json:"breaking"`
	Message  string `json:"message"`

	severity severity
}

// A Failure is a violation of one of the gate's rules.
type Failure struct {
	Tool    string   `json:"tool"`
	Message string   `json:"message"`           // what is wrong; how to fix it
	Paste   []string `json:"paste,omitempty"`   // directives for the handler's comment
	Version string   `json:"version,omitempty"` // the version to set, if that fixes the failure

	Pos token.Position `json:"-"` // of the tool, unless it was removed
}

// A severity is the version change that a change requires.
type severity int

const (
	noVersionChange severity = iota // nothing
	patchChange                     // a higher patch number
	minorChange                     // a higher minor number
	breakingChange                  // a new name
)

// Compare classifies the changes from before to after. today is the date for the deprecation rules.
func Compare(before, after []catalog.Tool, today time.Time) Report {
	g := gate{today: today.UTC(), currentNames: map[string]bool{}, report: Report{Changes: []Change{}}}
	for _, t := range after {
		g.currentNames[t.Name] = true
	}
	earlier, removed := matchTools(before, after)
	for i, t := range after {
		if earlier[i] == nil {
			g.addChange(t, Change{Message: "the tool is new"})
		} else {
			g.compareTool(*earlier[i], t)
		}
		g.checkDeprecation(earlier[i], t)
	}
	for _, t := range removed {
		g.checkRemoval(*t)
	}
	return g.report
}

// matchTools returns the earlier definition of each tool in after, and the removed
// tools. It matches by name, so a tool may move between packages. If several tools have
// one name, a match in the same directory takes precedence.
func matchTools(before, after []catalog.Tool) (earlier, removed []*catalog.Tool) {
	byName := map[string][]*catalog.Tool{}
	for i, t := range before {
		byName[t.Name] = append(byName[t.Name], &before[i])
	}
	earlier = make([]*catalog.Tool, len(after))
	for _, mayMove := range []bool{false, true} {
		for i, t := range after {
			found := slices.IndexFunc(byName[t.Name], func(old *catalog.Tool) bool {
				return mayMove || filepath.Dir(getPosition(*old).Filename) == filepath.Dir(getPosition(t).Filename)
			})
			if earlier[i] == nil && found >= 0 {
				earlier[i] = byName[t.Name][found]
				byName[t.Name] = slices.Delete(byName[t.Name], found, found+1)
			}
		}
	}
	for i, t := range before {
		if slices.Contains(byName[t.Name], &before[i]) {
			removed = append(removed, &before[i])
		}
	}
	return earlier, removed
}

func getPosition(t catalog.Tool) token.Position { return t.Origins[""].Pos }
