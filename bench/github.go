package main

import (
	"fmt"

	"github.com/toolgen/toolgen/internal/text/naming"
)

const githubCatalog = "catalogs/github-mcp.json"

// githubCalls are model-written arguments for tools of the catalog. They are
// held out from tuning. Keys come as a model orders them, not as declared.
var githubCalls = map[string]string{
	"search_code": `{"query":"NewRegistry language:go org:acme","perPage":30}`,
	"list_issues": `{"owner":"acme","repo":"billing","state":"OPEN","labels":["bug","refunds"],"orderBy":"UPDATED_AT","direction":"DESC","perPage":50}`,
	"create_pull_request": `{"owner":"acme","repo":"billing","title":"Refuse a refund above the amount paid","head":"fix/refund-limit","base":"main",
		"body":"## Why\n\nA second refund could take an invoice below zero.\n\n## What\n\n- Check the sum inside the transaction\n- Add a test for two refunds at once",
		"draft":true,"reviewers":["ada","grace"]}`,
	"add_comment_to_pending_review": `{"owner":"acme","repo":"billing","pullNumber":412,"path":"refunds/refunds.go",
		"body":"This reads the balance before the lock is taken.","subjectType":"LINE","line":88,"side":"RIGHT"}`,
	"push_files": `{"owner":"acme","repo":"billing","branch":"fix/refund-limit","message":"Check the refund limit","files":[` + joinItems(6, func(i int) string {
		return fmt.Sprintf(`{"path":"refunds/%s.go","content":"package refunds\n\nimport \"errors\"\n\n// Err%d says that the %s is not in stock.\nvar Err%[2]d = errors.New(\"out of stock\")\n"}`,
			words[i], i, makePhrase(i))
	}) + `]}`,
}

// runGitHub imports the catalog, and builds a program that compares calls on its types.
func (b *bench) runGitHub() {
	catalog := findSharedData(githubCatalog)
	if catalog == "" {
		return
	}
	type call struct{ Type, Name, Args string }
	calls := map[string]call{} // a template takes a map in the order of its keys
	for name, args := range githubCalls {
		calls[name] = call{naming.Camel(name) + "Args", name, args}
	}
	b.runToolgen("import", "-package", "github", "-out", "github", catalog)
	b.expandTemplate("echo/main.go", "github.go.txt", calls)
	b.runToolgen("./echo")
	fmt.Print(b.runCommand("go", append([]string{"run", "./echo"}, b.runner.Flags()...)...))
}
