package diff_test

import (
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/diff"
)

func TestMetadataChanges(t *testing.T) {
	parseTool := func(members string) []catalog.Tool {
		file, err := catalog.Parse("tools.json", strings.NewReader(`{"name":"a","inputSchema":{},`+members+`}`))
		if err != nil {
			t.Fatal(err)
		}
		return file.Tools
	}
	const generated = `"_meta":{"toolgen":{"format":1,"version":"1.0.0","effect":"readonly"}},"annotations":{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true`
	for _, test := range []struct{ before, after, expected string }{
		{generated + `}`, generated + `,"openWorldHint":true}`, ""}, // an upgrade of toolgen
		{generated + `}`, generated + `,"openWorldHint":false}`, "openWorldHint becomes false"},
		{`"annotations":{"title":"A"}`, `"title":"A"`, ""},
		{`"annotations":{"title":"A"}`, `"annotations":{"title":"B"}`, "the title changes"},
		{`"annotations":{"audience":"user"}`, `"annotations":{}`, "the annotations change"},
		{`"annotations":{"idempotentHint":true}`, `"annotations":{}`, "idempotent becomes false"},
		{`"icons":[{"src":"a"}]`, `"icons":[{"src":"b"}]`, `the member "icons" changes`},
		{`"_meta":{"a":1}`, `"_meta":{}`, `the member "_meta" is removed`},
		{`"execution":{"taskSupport":"forbidden"}`, `"icons":null`, ""},
		{`"_meta":{"toolgen":{"format":1}}`, `"_meta":{"toolgen":{"format":1,"tags":["b"]}}`, "the tags go from none to b"},
	} {
		var messages []string
		report := diff.Compare(parseTool(test.before), parseTool(test.after), time.Time{})
		for _, change := range report.Changes {
			messages = append(messages, change.Message)
		}
		if actual := strings.Join(messages, "; "); actual != test.expected || actual == "" && !report.Passed() {
			t.Errorf("from %s to %s: got %q, expected %q", test.before, test.after, report.Text(), test.expected)
		}
	}
}
