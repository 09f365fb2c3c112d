package lint_test

import (
	"fmt"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/internal/catalog/diff"
	"github.com/toolgen/toolgen/internal/catalog/lint"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/testing/shareddata"
)

var today = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func newTool(name string, effect catalog.Effect, description, properties string) catalog.Tool {
	return catalog.Tool{
		Name: name, Description: description, Meta: catalog.Meta{Version: "1.0.0", Effect: effect},
		Input: jsontree.MustParse(`{"type":"object","properties":{` + properties + `},"additionalProperties":false}`),
	}
}

// expectFinding checks what one rule says of some tools: nothing, or one finding with expected in it.
func expectFinding(t *testing.T, rule, expected string, tools ...catalog.Tool) {
	t.Helper()
	found := slices.DeleteFunc(lint.Check(tools, today), func(f lint.Finding) bool { return f.Rule != rule })
	if expected == "" && len(found) > 0 || expected != "" && (len(found) != 1 || !strings.Contains(found[0].String(), expected)) {
		t.Errorf("%s %q %s: expected %q, got %v", tools[0].Name, tools[0].Description, tools[0].Input, expected, found)
	}
}

func newToolWithParameter(name, kind, description string) catalog.Tool {
	return newTool("get_it", catalog.ReadOnly, "Gets a thing.", fmt.Sprintf(`%q:{"type":%q,"description":%q}`, name, kind, description))
}

func TestVerb(t *testing.T) {
	for _, test := range [][3]string{
		{"refund_invoice", "", ""},
		{"getUser", "", ""},
		{"unarchive_thread", "", ""},
		{"frobnicate_gadget", "Frobnicates a gadget.", ""},
		{"invoice_search", "", "as in search_invoice"},
		{"sub_issue_write", "", "as in write_sub_issue"},
		{"customer_details", "Returns a customer.", "as in get_customer_details"},
		{"invoices", "Lists invoices.", "as in list_invoices"},
		{"lists_plans", "Lists the plans.", "as in list_plans"},
	} {
		expectFinding(t, "verb", test[2], newTool(test[0], catalog.ReadOnly, test[1], ""))
	}
	expectFinding(t, "verb", "", newTool("browser_click", "", "", ""), newTool("browser_open", "", "", ""), newTool("browser_close", "", "", ""))
}

func TestEffect(t *testing.T) {
	for _, test := range []struct {
		name     string
		effect   catalog.Effect
		expected string
	}{
		{"delete_user", catalog.ReadOnly, "mark it //tool:destructive"},
		{"delete_user", catalog.Mutating, "mark it //tool:destructive"},
		{"delete_user", catalog.Destructive, ""},
		{"delete_user", "", ""},
		{"github_delete_repo", catalog.ReadOnly, "mark it //tool:destructive"},
		{"preview_delete", catalog.ReadOnly, ""},
		{"send_email", catalog.ReadOnly, "mark it //tool:mutating"},
		{"get_user", catalog.Destructive, "mark it //tool:readonly"},
		{"get_or_create_user", catalog.Mutating, ""},
	} {
		expectFinding(t, "effect", test.expected, newTool(test.name, test.effect, "", ""))
	}
}

func TestDescriptionsAndExamples(t *testing.T) {
	expectFinding(t, "description", "only repeats the name", newTool("get_user", "", "Get user.", ""))
	expectFinding(t, "description", "get_it /lines/sku: has no description", newTool("get_it", "", "Gets a thing.",
		`"lines":{"type":"array","items":{"type":"object","properties":{"sku":{"type":"string"},"kind":{"const":"x"}}}}`))
	expectFinding(t, "example", "how to write query", newToolWithParameter("query", "string", "What to find."))
	expectFinding(t, "example", "", newToolWithParameter("query", "string", "What to find, such as is:open."))
	expectFinding(t, "example", "", newToolWithParameter("count", "integer", "How many."))
	expectFinding(t, "example", "", newTool("ping", catalog.Mutating, "", `"idempotency_key":{"type":"string"}`))
}

func TestUnit(t *testing.T) {
	for _, test := range [][3]string{
		{"amount", "How much to give back for the item.", "as in amount_cents"},
		{"minPrice", "The lowest.", "as in min_price_cents"},
		{"timeout", "How long to wait for the page.", "as in timeout_seconds"},
		{"file_size", "", "as in file_size_bytes"},
		{"amount_cents", "", ""},
		{"timeout", "At most 500ms.", ""},
		{"timeout", "超时（秒）", ""},
		{"page_size", "", ""},
		{"window_size", "In minutes.", ""},
	} {
		expectFinding(t, "unit", test[2], newToolWithParameter(test[0], "integer", test[1]))
	}
	expectFinding(t, "unit", "", newToolWithParameter("timeout", "string", ""))
}

func TestEnum(t *testing.T) {
	for description, expected := range map[string]string{
		"One of open, paid or void.":                     "enum=open,enum=paid,enum=void",
		"The order: asc or desc":                         "enum=asc,enum=desc",
		`Either "card" or "bank". Defaults to card.`:     "enum=card,enum=bank",
		"How urgent (low, normal, high).":                "enum=low,enum=normal,enum=high",
		"Valid values are 'a b', 'c', and 'd'.":          "enum=a b,enum=c,enum=d",
		"Repository owner (username or organization)":    "",
		"A city, e.g. one of Paris, Rome.":               "",
		"A search. Examples: 'is:open', 'label'.":        "",
		"The title should be short, plain.":              "",
		"Comma-separated fields: name, email, telephone": "",
	} {
		expectFinding(t, "enum", expected, newToolWithParameter("p", "string", description))
	}
}

func TestSimilar(t *testing.T) {
	get, fetch := newTool("get_customer", "", "Gets a customer by id.", ""), newTool("fetch_customer", "", "Retrieves the customer with an id.", "")
	expectFinding(t, "similar", "fetch_customer: is too similar to get_customer", get, fetch)
	expectFinding(t, "similar", "", get, newTool("get_invoice", "", "Gets an invoice by id.", ""), newTool("delete_customer", "", "Deletes a customer by id.", ""))
	get.Meta.Deprecated = &catalog.Deprecation{Until: "2027-03-01"}
	expectFinding(t, "similar", "", get, fetch)
	expectFinding(t, "expired", "", get)
	get.Meta.Deprecated.Until = "2027-02-28"
	expectFinding(t, "expired", "ended on 2027-02-28", get)
}

func TestStrict(t *testing.T) {
	expectFinding(t, "strict", "loses strict mode on openai", newTool("tag", "", "", `"labels":{"type":"object","additionalProperties":{"type":"string"}}`))
	var many []catalog.Tool
	for i := range 21 {
		many = append(many, newTool(fmt.Sprint("t", i), "", "", ""))
		many[i].Meta.Strict = true
	}
	expectFinding(t, "strict", "t20: loses strict mode on anthropic", many...)
}

func TestPositionsAndNolint(t *testing.T) {
	declared := func(name string, onTool, onField []string) catalog.Tool {
		made := newToolWithParameter("amount", "integer", "How much.")
		made.Name, made.Origins = name, map[string]catalog.Origin{
			"":        {Pos: token.Position{Filename: "a.go", Line: 9, Column: 6}, Nolint: onTool},
			"/amount": {Pos: token.Position{Filename: "a.go", Line: 4, Column: 2}, Nolint: onField},
		}
		return made
	}
	expectFinding(t, "unit", "a.go:4:2: pay /amount: does not name its unit", declared("pay", nil, nil), declared("refund", nil, nil))
	expectFinding(t, "unit", "", declared("pay", []string{"unit"}, nil))
	expectFinding(t, "unit", "", declared("pay", nil, []string{"enum", "unit"}))
	expectFinding(t, "nolint", `names "units", which is not a rule`, declared("pay", []string{"units"}, []string{"units"}))
}

func TestEveryRuleIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/lint.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range lint.Rules() {
		if !strings.Contains(string(page), "\n### "+rule+"\n") {
			t.Errorf("docs/lint.md has no entry for %s", rule)
		}
	}
}

func TestExampleServicePasses(t *testing.T) {
	result, err := generator.Load(generator.Config{Dir: "../../../example", Patterns: []string{"./billing", "./support"}})
	if err != nil {
		t.Fatal(err)
	}
	tools, err := result.Catalog()
	if err != nil || len(tools) == 0 {
		t.Fatalf("%d tools, %v", len(tools), err)
	}
	for _, f := range lint.Check(tools, today) {
		t.Error(f)
	}
	for _, f := range diff.Compare(nil, tools, today).Failures {
		t.Error(f)
	}
}

// A well-written catalog triggers few rules. This one has almost no examples.
func TestRealCatalog(t *testing.T) {
	file, err := catalog.Read(shareddata.Path(t, "catalogs/github-mcp.json"))
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, f := range lint.Check(file.Tools, today) {
		counts[f.Rule]++
	}
	if expected := map[string]int{"description": 1, "example": 86, "verb": 3}; !maps.Equal(counts, expected) {
		t.Errorf("got %v, expected %v", counts, expected)
	}
}

func BenchmarkCheck(b *testing.B) {
	file, err := catalog.Read(shareddata.Path(b, "routing/bfcl-live/catalog.json"))
	if err != nil {
		b.Fatal(err)
	}
	for _, n := range []int{10, 500, 10_000} {
		tools := slices.Repeat(file.Tools, 20)[:n]
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				lint.Check(tools, today)
			}
		})
	}
}

func TestSecret(t *testing.T) {
	for name, expected := range map[string]string{
		"password_hash": "//tool:omit password_hash", "clientSecret": "//tool:omit clientSecret", "api_key": "//tool:omit api_key",
		"next_page_token": "", "key": "", "password_changed_at": "", "secret_name": "",
	} {
		get := newTool("get_it", catalog.ReadOnly, "Gets a thing.", "")
		get.Output = jsontree.MustParse(`{"properties":{"data":{"items":{"properties":{"` + name + `":{"type":"string"},"has_password":{"type":"boolean"}}}}}}`)
		expectFinding(t, "secret", expected, get)
	}
}
