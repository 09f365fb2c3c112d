package typefixtures

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/tool"
)

var caller = tool.Caller{User: "u1"}

func newRegistry(t *testing.T, options ...tool.Option) *tool.Registry {
	t.Helper()
	registry, err := tool.NewRegistry(Tools(), append([]tool.Option{tool.WithStore(tool.NewMemoryStore())}, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	return registry
}

func callTool(t *testing.T, registry *tool.Registry, name, args string) tool.Result {
	return registry.Turn(caller).Call(t.Context(), tool.Call{Name: name, Args: []byte(args)})
}

func expectEnvelope(t *testing.T, result tool.Result, expected string) {
	t.Helper()
	if !strings.Contains(string(result.JSON), expected) {
		t.Errorf("expected %q in %.500s", expected, result.JSON)
	}
}

func repeatRows(count int) string { return "[" + strings.Repeat("{},", count-1) + "{}]" }

func TestUnmarshalErrorsReachOnlyTheHost(t *testing.T) {
	registry := newRegistry(t)
	for _, format := range []string{`{"text":%q}`, `{"json":%q}`, `{"stream":%q}`, `{"keys":{%q:1}}`} {
		for input, expected := range map[string]string{"other": "DSN, as the parameter's description", "declared": "is not valid: Name a replica."} {
			result := callTool(t, registry, "check_failing", fmt.Sprintf(format, input))
			expectEnvelope(t, result, expected)
			if result.Code != tool.ValidationFailed || strings.Contains(string(result.JSON), "hunter2") || !errors.Is(result.Err, ErrDial) {
				t.Errorf("%s with %s: envelope %s, error %v", format, input, result.JSON, result.Err)
			}
		}
	}
	expectEnvelope(t, callTool(t, registry, "check_failing", `{"keys":{"declared":1}}`), "as a key, is not valid: Name")
	expectEnvelope(t, callTool(t, registry, "take_marshalers", `{"addr":"x"}`), "must be an IP address")
}

func TestWriteOnlyValuesAreMasked(t *testing.T) {
	registry := newRegistry(t)
	result := callTool(t, registry, "purge_rows", `{"idempotency_key":"k","pin":"hunter2",
		"logins":[{"user":"ada","proxy":{"password":"hunter2"}}],"by_host":"{\"db\":{\"password\":\"hunter2\"}}",
		"sources":[{"kind":"vault","value":["hunter2"]},{"kind":"path","value":"/etc"}]}`)
	const expected = `Purge with (hidden)?
  pin: (hidden)
  logins: [{"user":"ada","proxy":{"password":(hidden)},"password":(hidden)}]
  by_host: {"db":{"password":(hidden)}}
  sources: [{"kind":"vault","value":(hidden)},{"kind":"path","value":"/etc"}]`
	if result.Confirmation == nil || result.Confirmation.Prompt != expected {
		t.Fatalf("got %+v and %s", result.Confirmation, result.JSON)
	}
	for _, member := range []string{`"pin":"hunter2!"`, `"logins":["hunter2"]`, `"sources":[{"kind":"vault","value":"hunter2"}]`} {
		err := callTool(t, registry, "purge_rows", `{"idempotency_key":"k","rows":7,`+member+`}`).Err
		if text := fmt.Sprint(err); strings.Contains(text, "hunter2") || !strings.Contains(text, "/rows must be an array, not 7") {
			t.Errorf("%s: Result.Err is %v", member, err)
		}
	}
}

func TestOversizedArgumentsAllocateLittle(t *testing.T) {
	registry := newRegistry(t)
	var entries strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&entries, `"%d":{},`, i)
	}
	for _, c := range []struct{ name, args, expected string }{
		{"check_bounded", `{"handle":"` + strings.Repeat("a", 200_000) + `"}`, `at most 100 characters, not 200000"}]`},
		{"check_bounded", `{"text":"` + strings.Repeat("a", 200_000) + `"}`, "does not match the pattern"},
		{"check_bounded", `{"rows":` + repeatRows(1_300_000) + `}`, `at most 10 items, not 1300000"}]`},
		{"check_bounded", `{"by_name":{` + entries.String() + `"z":{}}}`, "at most 10 entries, not 100001"},
		{"check_bounded", `{"integer":` + strings.Repeat("7", 1_000_000) + `}`, "4300 digits"},
		{"purge_rows", `{"idempotency_key":"k","rows":` + repeatRows(1_300_000) + `}`, "limit of 262144 bytes"},
		{"purge_rows", `{"idempotency_key":"k","rows":` + repeatRows(10_000) + `}`, "limit of 262144 bytes"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		result := callTool(t, registry, c.name, c.args)
		runtime.ReadMemStats(&after)
		expectEnvelope(t, result, c.expected)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 12<<20 || result.Confirmation != nil {
			t.Errorf("%.40s allocated %d bytes; confirmation: %t", c.args, allocated, result.Confirmation != nil)
		}
	}
}

func TestDigitLimit(t *testing.T) {
	registry, digits := newRegistry(t), strings.Repeat("7", 4300)
	for _, args := range []string{`{"integer":-` + digits + `}`, `{"float":"1.5e4300"}`, `{"fraction":"1e-4300"}`, `{"fraction":"0x1e99999"}`} {
		expectEnvelope(t, callTool(t, registry, "check_bounded", args), `"ok":true`)
	}
	for _, args := range []string{
		`{"integer":7` + digits + `}`, `{"integer":"7` + digits + `"}`, `{"fraction":"1/` + digits + `"}`, `{"float":"0.` + digits + `"}`,
		`{"float":"1e4301"}`, `{"fraction":"1e-999999"}`, `{"fraction":"0x1p9_999"}`, `{"float":"1e99999999999999999999"}`,
	} {
		expectEnvelope(t, callTool(t, registry, "check_bounded", args), "4300 digits")
	}
	expectEnvelope(t, callTool(t, registry, "check_failing", `{"json":{"a":["\"",1e5000]}}`), "4300 digits")
	expectEnvelope(t, callTool(t, registry, "check_failing", `{"text":"12e45678"}`), "valid TextDSN")
}

func TestPromptLimit(t *testing.T) {
	store := tool.WithStore(tool.NewMemoryStore())
	args := `{"idempotency_key":"k","pin":"` + strings.Repeat("a", 5000) + `","rows":` + repeatRows(20) + `}`
	registry := newRegistry(t, store)
	confirmation := callTool(t, registry, "purge_rows", args).Confirmation
	if callTool(t, newRegistry(t, tool.WithMaxPromptBytes(len(confirmation.Prompt))), "purge_rows", args).Confirmation == nil {
		t.Error("a prompt at the limit was rejected")
	}
	lowered := newRegistry(t, store, tool.WithMaxPromptBytes(len(confirmation.Prompt)-1))
	expectEnvelope(t, callTool(t, lowered, "purge_rows", args), "too large for a person to confirm")
	if result, err := lowered.Resume(t.Context(), caller, confirmation.ID); err != nil || result.Code != tool.OK {
		t.Errorf("Resume returned %s, %v", result.JSON, err)
	}
	expectEnvelope(t, callTool(t, lowered, "purge_rows", args), `"replayed":true`)
}

func TestIgnoredKeys(t *testing.T) {
	registry := newRegistry(t, tool.WithIgnoredKeys("toolCallId", "pin"))
	first := callTool(t, registry, "purge_rows", `{"toolCallId":"c1","idempotency_key":"k","pin":"a"}`).Confirmation
	if first == nil || first.Prompt != "Purge with (hidden)?\n  pin: (hidden)" {
		t.Fatalf("got %+v", first)
	}
	if _, err := registry.Resume(t.Context(), caller, first.ID); err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{`{"idempotency_key":"k","pin":"a"}`, `{"pin":"a","idempotency_key":"k","toolCallId":{"n":[2]}}`} {
		expectEnvelope(t, callTool(t, registry, "purge_rows", args), `"replayed":true`)
	}
	expectEnvelope(t, callTool(t, registry, "check_bounded", `{"pin":1,"toolCallId":2}`), `"ok":true`)
	expectEnvelope(t, callTool(t, registry, "check_bounded", `{"rows":[{"toolCallId":2}]}`), "is not a known key")
	expectEnvelope(t, callTool(t, newRegistry(t), "check_bounded", `{"toolCallId":2}`), "is not a known key")
}
