package importer

import (
	"strings"
	"testing"
)

func TestCommentKeepsTextThatReadsAsMarker(t *testing.T) {
	comment := (&builder{noted: map[Note]bool{}}).formatComment("", "First part.\n\n---\n\nTODO: a second part.")
	if text := strings.ReplaceAll(comment, "//", ""); hasNonProse(text) || !strings.Contains(text, "second part") {
		t.Errorf("the generator would drop part of %q", comment)
	}
}
