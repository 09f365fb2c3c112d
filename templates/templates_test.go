package templates_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"regexp"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/templates"
)

func ExampleRender() {
	files, err := templates.Render("anthropic", templates.Target{Package: "billing", Prefix: "Billing", Tools: "nil", Taken: func(string) bool { return false }})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(files.Exported)
	// Output: [BillingAnthropicTools BillingAnthropicAccumulate BillingAnthropicCheckReply BillingAnthropicCalls BillingAnthropicAppend BillingAnthropicAppendResumed]
}

// The target package declares every name that does not end in a digit.
func TestRenderAvoidsNameCollisions(t *testing.T) {
	numbered := regexp.MustCompile(`\d$`)
	for _, name := range templates.Names {
		files, err := templates.Render(name, templates.Target{Package: "p", Prefix: "My", Tools: "nil", Taken: func(name string) bool { return !numbered.MatchString(name) }})
		if err != nil {
			t.Fatal(err)
		}
		declared := map[string]bool{}
		for _, text := range [][]byte{files.Glue, files.Test} {
			file, err := parser.ParseFile(token.NewFileSet(), name, text, 0)
			if err != nil {
				t.Fatal(err)
			}
			for _, spec := range file.Imports {
				if spec.Name == nil || !numbered.MatchString(spec.Name.Name) {
					t.Fatalf("%s: %s was not renamed", name, spec.Path.Value)
				}
				declared[spec.Name.Name] = true
			}
			for identifier := range file.Scope.Objects { //nolint:staticcheck // There are no types to check against.
				declared[identifier] = true
				if !numbered.MatchString(identifier) && !slices.Contains(files.Exported, identifier) {
					t.Errorf("%s declares %s", name, identifier)
				}
			}
			undefined := func(id *ast.Ident) bool { return !declared[id.Name] && types.Universe.Lookup(id.Name) == nil }
			if i := slices.IndexFunc(file.Unresolved, undefined); i >= 0 { //nolint:staticcheck // As above.
				t.Errorf("%s refers to undefined %s", name, file.Unresolved[i]) //nolint:staticcheck // As above.
			}
		}
	}
}
