package lint_test

import (
	"go/token"
	"testing"

	"github.com/toolgen/toolgen/catalog"
)

func TestBind(t *testing.T) {
	for _, test := range []struct{ toolName, parameter, expected string }{
		{"list_orders", "tenant_id", "//tool:bind tenant_id tenant"},
		{"list_orders", "orgID", "//tool:bind orgID tenant"},
		{"list_users", "organization_id", "//tool:bind organization_id tenant"},
		{"list_orders", "user_id", "//tool:bind user_id user"},
		{"delete_user", "actor_id", "//tool:bind actor_id user"},
		{"delete_user", "user_id", ""},
		{"list_orders", "order_id", ""},
		{"list_repositories", "org", ""},
	} {
		tool := newToolWithParameter(test.parameter, "string", "An id.")
		tool.Name = test.toolName
		expectFinding(t, "bind", "", tool) // a catalog file has no source to add a directive to
		origin := catalog.Origin{Pos: token.Position{Filename: "tools.go", Line: 1}}
		tool.Origins = map[string]catalog.Origin{"": origin, "/" + test.parameter: origin}
		expectFinding(t, "bind", test.expected, tool)
	}
}
