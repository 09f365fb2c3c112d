package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"golang.org/x/mod/semver"

	"github.com/toolgen/toolgen/catalog"
)

// The length of a deprecation period, in days.
const (
	minWindow       = 30
	suggestedWindow = 60
	maxWindow       = 90
)

// A gate applies the rules of versions and deprecation.
type gate struct {
	today        time.Time
	currentNames map[string]bool // the names in the new catalog
	report       Report
}

func (g *gate) addChange(t catalog.Tool, c Change) {
	c.Tool, c.Breaking = t.Name, c.severity == breakingChange
	g.report.Changes = append(g.report.Changes, c)
}

func (g *gate) addFailure(t catalog.Tool, f Failure) {
	f.Tool, f.Pos = t.Name, getPosition(t)
	g.report.Failures = append(g.report.Failures, f)
}

func (g *gate) compareTool(before, after catalog.Tool) {
	maxSeverity := noVersionChange
	for _, c := range toolChanges(before, after) {
		maxSeverity = max(maxSeverity, c.severity)
		g.addChange(after, c)
	}
	was, is := before.Meta.Version, after.Meta.Version
	order := semver.Compare("v"+is, "v"+was)
	switch next := nextVersion(was, maxSeverity); {
	case maxSeverity == breakingChange:
		successor := g.successorName(after.Name)
		g.addFailure(after, g.newDeprecationFailure(after, successor, fmt.Sprintf(
			"breaks callers under the same name; ship the new definition as %s, and keep this one as it was, deprecated", successor)))
	case was == "" || is == "" || order > 0:
	case order < 0 || maxSeverity > noVersionChange:
		problem := "changed without a higher version than " + was
		if order < 0 {
			problem = fmt.Sprintf("its version went down from %s to %s", was, is)
		}
		g.addFailure(after, Failure{Message: problem + "; set it to " + next, Paste: []string{"//tool:version " + next}, Version: next})
	}
}

// newDeprecationFailure returns a failure that includes a //tool:deprecated line if
// toolgen generated t.
func (g *gate) newDeprecationFailure(t catalog.Tool, successor, message string) Failure {
	f := Failure{Message: message}
	if t.Meta.Version != "" {
		f.Paste = []string{fmt.Sprintf("//tool:deprecated since=%s until=%s use=%s",
			g.today.Format(time.DateOnly), g.today.AddDate(0, 0, suggestedWindow).Format(time.DateOnly), successor)}
	}
	return f
}

func nextVersion(version string, change severity) string {
	var major, minor, patch int
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch) // a part that is missing is 0
	switch change {
	case noVersionChange:
		return version
	case patchChange:
		return fmt.Sprintf("%d.%d.%d", major, minor, patch+1)
	}
	return fmt.Sprintf("%d.%d.0", major, minor+1)
}

var generationSuffix = regexp.MustCompile(`_v(\d{1,6})$`)

// splitGeneration splits get_user_v2 into get_user and 2.
func splitGeneration(name string) (baseName string, number int) {
	match := generationSuffix.FindStringSubmatch(name)
	if match == nil {
		return name, 1
	}
	number, _ = strconv.Atoi(match[1])
	return name[:len(name)-len(match[0])], number
}

// successorName returns the first unused name with a higher _vN suffix.
func (g *gate) successorName(name string) string {
	for baseName, number := splitGeneration(name); g.currentNames[name]; number++ {
		name = fmt.Sprintf("%s_v%d", baseName, number+1)
	}
	return name
}

// checkDeprecation validates the deprecation of t. before is nil for a new tool.
func (g *gate) checkDeprecation(before *catalog.Tool, t catalog.Tool) {
	d := t.Meta.Deprecated
	if d == nil {
		return
	}
	switch {
	case d.Use == "" || d.Use == t.Name:
		g.addFailure(t, Failure{Message: "is deprecated with no successor; name the tool that replaces it with use=NAME"})
	case !g.currentNames[d.Use]:
		g.addFailure(t, Failure{Message: fmt.Sprintf("its successor %s is not in the catalog; add it, correct use=, or compare its package too", d.Use)})
	}
	since, sinceErr := time.Parse(time.DateOnly, d.Since)
	until, untilErr := time.Parse(time.DateOnly, d.Until)
	today := g.today.Truncate(24 * time.Hour)
	earliestUntil := today.AddDate(0, 0, minWindow)
	switch days := (until.Unix() - since.Unix()) / (24 * 60 * 60); {
	case sinceErr != nil || untilErr != nil:
		g.addFailure(t, Failure{Message: "the dates of its deprecation cannot be read; write since= and until= as YYYY-MM-DD"})
	case since.Before(today) && until.Before(earliestUntil) && advancesRemoval(before, until):
		g.addFailure(t, g.newDeprecationFailure(t, cmp.Or(d.Use, "NAME"), fmt.Sprintf(
			"until=%s gives callers less than %d days' notice, counted from today and not from since=%s; set until= to %s or later",
			d.Until, minWindow, d.Since, earliestUntil.Format(time.DateOnly))))
	case days < minWindow || days > maxWindow:
		g.addFailure(t, Failure{Message: fmt.Sprintf("is deprecated for %d days, where the window is %d to %d; set until= between %s and %s",
			days, minWindow, maxWindow, since.AddDate(0, 0, minWindow).Format(time.DateOnly), since.AddDate(0, 0, maxWindow).Format(time.DateOnly))})
	}
}

// advancesRemoval reports whether until lets a tool be removed earlier than its
// definition in the base catalog does. A new tool has no callers to notify.
func advancesRemoval(before *catalog.Tool, until time.Time) bool {
	if before == nil {
		return false
	}
	if before.Meta.Deprecated == nil {
		return true
	}
	baseUntil, err := time.Parse(time.DateOnly, before.Meta.Deprecated.Until)
	return err != nil || until.Before(baseUntil)
}

func (g *gate) checkRemoval(t catalog.Tool) {
	t.Origins = nil // the positions refer to a file that no longer declares the tool
	if t.Meta.Version == "" && g.currentNames[t.Name] {
		return // the tool was imported from a hand-written catalog that is now deleted
	}
	d := t.Meta.Deprecated
	if d.Ended(g.today) {
		g.addChange(t, Change{Message: "the tool is removed, as its deprecation ended on " + d.Until})
		return
	}
	g.addChange(t, Change{Message: "the tool is removed", severity: breakingChange})
	if d != nil {
		g.addFailure(t, Failure{Message: fmt.Sprintf("is removed while its deprecation runs; keep it until %s has passed", d.Until)})
		return
	}
	baseName, number := splitGeneration(t.Name)
	successor := fmt.Sprintf("%s_v%d", baseName, number+1)
	if !g.currentNames[successor] {
		successor = "NAME"
	}
	g.addFailure(t, g.newDeprecationFailure(t, successor, fmt.Sprintf("is removed without notice; bring it back, and deprecate it for %d to %d days first", minWindow, maxWindow)))
}
