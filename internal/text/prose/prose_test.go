package prose

import (
	"strings"
	"testing"
)

var commentsWithMarkers = map[string]string{
	"The count.\n+optional\n+kubebuilder:validation:Minimum=0\n+listType=map\n":                "The count.",
	"+k8s:deepcopy-gen=true\nThe spec.":                                                        "The spec.",
	"Gets a user.\n\n\t@Summary\tGet\n\t@Param\tid path int true \"ID\"\n\t@Router /u [get]\n": "Gets a user.",
	"GetUser godoc\n@Summary Get a user\n@Description By ID.\n@Tags users":                     "Get a user\n\nBy ID.",
	"Lists.\n\nGitHub API docs: https://docs.github.com/rest#a\n\nmeta:operation GET /a\n":     "Lists.",
	"Lists.\n\nGitHub API docs:\nhttps://docs.github.com/rest#a\n\nIt is paginated.":           "Lists.\n\nIt is paginated.",
	"A pet.\nswagger:model Pet\nnolint: lll\n#nosec G101":                                      "A pet.",
	"The token. //nolint:gosec // not a secret":                                                "The token.",
	"The type.\n---\nMany types are consistent.":                                               "The type.",
	"The name. TODO(ops): drop it\nafter the migration.\nIt is unique.":                        "The name.\nIt is unique.",
	"FIXME: slow\nThe rows.\nTODO add paging":                                                  "The rows.",
	"The parent.\n(-- api-linter: core::0131=disabled\n    aip.dev/not-precedent: old --)":     "The parent.",
}

func TestMarkersAndNotesAreRemoved(t *testing.T) {
	for comment, expected := range commentsWithMarkers {
		if got := strings.TrimSpace(Extract(comment)); got != expected {
			t.Errorf("%q: got %q, expected %q", comment, got, expected)
		}
	}
}

func TestProseIsKept(t *testing.T) {
	for _, comment := range []string{
		"A number such as\n+14155550123 or\n+Inf.", "Sort with\n+name or -name.", "+ a list item", "Mentions such as\n@alice are expanded.",
		"One of\nTODO or DONE.", "Moves it to\nTODO again.", "TODO items come first.", "Adds a TODO: a short task.", "States:\nTODO: not started\nDONE: finished",
		"a | b\n--- | ---\n1 | 2", "Example:\n\n\t---\n\tTODO: x", "```\n---\n+optional\n```", "See the API docs: they list the codes.",
		"Deprecated: use Name.", "More info: https://example.com/a",
	} {
		if got := Extract(comment); got != comment {
			t.Errorf("%q: got %q, expected no change", comment, got)
		}
	}
}

func FuzzExtract(f *testing.F) {
	for comment := range commentsWithMarkers {
		f.Add(comment)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		if prose := Extract(comment); len(strings.TrimSpace(prose)) > len(comment) {
			t.Errorf("%q: got the longer text %q", comment, prose)
		}
	})
}
