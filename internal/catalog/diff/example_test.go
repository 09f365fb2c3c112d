package diff_test

import (
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/diff"
)

func ExampleCompare() {
	read := func(name, text string) []catalog.Tool {
		file, err := catalog.Parse(name, strings.NewReader(text))
		if err != nil {
			log.Fatal(err)
		}
		return file.Tools
	}
	before := read("old.json", `[{"name": "list_issues", "inputSchema": {"properties": {"state": {"enum": ["open", "all"]}}}}]`)
	after := read("new.json", `[{"name": "list_issues", "inputSchema": {"properties": {"state": {"enum": ["open"]}, "page": {}}}}]`)
	fmt.Print(diff.Compare(before, after, time.Now()).Text())
	// Output:
	// breaking    list_issues /state: no longer accepts "all"
	// compatible  list_issues /page: a new optional parameter
	//
	// new.json:1:2: list_issues: breaks callers under the same name; ship the new definition as list_issues_v2, and keep this one as it was, deprecated
	// The gate fails: 2 changes, 1 breaking; 1 problem to fix.
}
