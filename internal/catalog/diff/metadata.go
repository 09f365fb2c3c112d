package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// listMetadataChanges compares the titles, tags and MCP metadata of two definitions.
// An absent hint equals its default, so stating the default is no change.
func listMetadataChanges(before, after catalog.Tool) (changes []Change) {
	addChange := func(changed bool, s severity, format string, args ...any) {
		if changed {
			changes = append(changes, Change{Message: fmt.Sprintf(format, args...), severity: s})
		}
	}
	addChange(getTitles(before) != getTitles(after), patchChange, "the title changes")
	addChange(before.ClosedWorld() != after.ClosedWorld(), minorChange, "openWorldHint becomes %t", !after.ClosedWorld())
	addChange(!before.ExtraAnnotations().Set("title", nil).Equal(after.ExtraAnnotations().Set("title", nil)), patchChange, "the annotations change")
	addChange(formatTags(before) != formatTags(after), noVersionChange, "the tags go from %s to %s", formatTags(before), formatTags(after))

	oldMembers, newMembers := indexExtraMembers(before), indexExtraMembers(after)
	for _, m := range before.Extra.Pairs() {
		addChange(newMembers[m.Key] == nil, patchChange, "the member %.100q is removed", m.Key)
	}
	for _, m := range after.Extra.Pairs() {
		oldValue := oldMembers[m.Key]
		addChange(oldValue == nil, patchChange, "the member %.100q is added", m.Key)
		addChange(oldValue != nil && !oldValue.Equal(m.Value), patchChange, "the member %.100q changes", m.Key)
	}
	return changes
}

// getTitles returns title and annotations.title. Each is the default of the other.
func getTitles(t catalog.Tool) [2]string {
	annotated := t.Annotations.Get("title").Str()
	return [2]string{cmp.Or(t.Title, annotated), cmp.Or(annotated, t.Title)}
}

func formatTags(t catalog.Tool) string {
	return cmp.Or(strings.Join(slices.Sorted(slices.Values(t.Meta.Tags)), ", "), "none")
}

func indexExtraMembers(t catalog.Tool) map[string]*jsontree.Value {
	members := map[string]*jsontree.Value{}
	for _, m := range t.Extra.Pairs() {
		members[m.Key] = m.Value
	}
	return members
}
