package evalset

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func readCases(t *testing.T, text string) ([]Case, error) {
	path := filepath.Join(t.TempDir(), "set.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path, []string{"get_invoice", "refund"})
}

func TestEncodingAndLineEndings(t *testing.T) {
	const clean = `{"query":"发票 7","tools":["get_invoice"],"arguments":{"id":7},"note":"mine"}
{"query":"both","tools":["get_invoice","refund"],"arguments":[null,{"id":1}]}
{"query":"hello","tools":[],"query_id":3}
`
	const expected = `发票 7 [get_invoice] [{"id":7}];both [get_invoice refund] [null {"id":1}];hello [] [];`
	for name, text := range map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":  "\ufeff" + clean,
		"blank lines":      "\n" + strings.ReplaceAll(clean, "\n", "\n \t\n"),
		"no final newline": strings.TrimSpace(clean),
	} {
		cases, err := readCases(t, text)
		var got strings.Builder
		for _, c := range cases {
			arguments, err := c.Arguments()
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
			fmt.Fprintf(&got, "%s %v %v;", c.Query, c.Tools, arguments)
		}
		if err != nil || got.String() != expected {
			t.Errorf("%s: got %s, %v", name, &got, err)
		}
	}
}

func TestErrorsNameTheLineAndCause(t *testing.T) {
	for text, expected := range map[string]string{
		"\n":                                     "no queries",
		"\n\n{\"query\":\"a\",\n":                ":3: ",
		"{\n\"query\":\"a\"}":                    "each line must be one whole JSON object",
		`[{"query":"a","tools":[]}]`:             "a JSON array, not JSON Lines",
		`"a"`:                                    ":1: not a JSON object",
		"\xff\xfe{\x00":                          ":1: not UTF-8",
		`{"query":" ","tools":[]}`:               `"query" must be`,
		`{"query":"a"}`:                          `"tools" must be an array`,
		`{"query":"a","tools":"refund"}`:         `"tools" must be an array`,
		`{"query":"a","tools":[1]}`:              `"tools" must be an array`,
		`{"query":"a","tool":"refund"}`:          `did you mean "tools"?`,
		`{"query":"a","tools":["get_invoices"]}`: `no tool "get_invoices"; did you mean "get_invoice"?`,
		strings.Repeat("x\n", 1000):              "stopped after 20 problems",
	} {
		if _, err := readCases(t, text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.50q: got %v, expected %q", text, err, expected)
		}
	}
}

func TestArgumentsAreCheckedOnlyWhenAskedFor(t *testing.T) {
	for member, expected := range map[string]string{
		`"args":{}`:          `did you mean "arguments"?`,
		`"expected_args":{}`: `did you mean "arguments"?`,
		`"argumnets":1`:      `did you mean "arguments"?`,
		`"arguments":{}`:     `an array with an object or null for each tool`,
	} {
		cases, err := readCases(t, `{"query":"a","tools":["refund","refund"],`+member+`}`)
		if err != nil {
			t.Fatalf("%s: %v", member, err)
		}
		if _, err := cases[0].Arguments(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", member, err, expected)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	line := `{"query":"a","tools":[]}`
	full := line + strings.Repeat(" ", MaxBytes-len(line))
	if _, err := readCases(t, full); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := readCases(t, full+" "); err == nil || !strings.Contains(err.Error(), "larger than 64 MiB") {
		t.Errorf("over the limit: %v", err)
	}
}
