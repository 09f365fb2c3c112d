// Package difftest compares generated code with reference implementations, on seeded random
// input: results to encoding/json, and arguments to a JSON Schema validator.
package difftest

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/tool"
)

type sourceKey struct{}

// RandomResult returns the result of a handler that [CheckResults] checks. Amend may
// set what reflection cannot.
func RandomResult[T any](ctx context.Context, amend ...func(*T)) *T {
	var value T
	s := ctx.Value(sourceKey{}).(*source)
	s.fillRandom(reflect.ValueOf(&value).Elem(), 0)
	for _, set := range amend {
		set(&value)
	}
	s.last = &value
	return &value
}

// CheckResults requires that a tool whose handler returns [RandomResult] gives the JSON
// that encoding/json gives, and that this satisfies its output schema.
func CheckResults(t *testing.T, subject tool.Tool, rounds int) {
	registry, err := tool.NewRegistry([]tool.Tool{subject}, tool.WithMaxResultBytes(64<<20))
	if err != nil {
		t.Fatal(err)
	}
	schema := compileSchema(t, subject.Schemas.Output)
	s := &source{Rand: rand.New(rand.NewPCG(1, 2))}
	ctx := context.WithValue(t.Context(), sourceKey{}, s)
	compared := 0
	for range rounds {
		result := registry.Turn(tool.Caller{}).Call(ctx, tool.Call{Name: subject.Name})
		expected, err := json.Marshal(s.last)
		if (err == nil) != (result.Code == tool.OK) {
			t.Fatalf("encoding/json returns %v, but the result is %s (%v)", err, result.JSON, result.Err)
		} else if err != nil {
			continue
		}
		if path, ok := compareJSON(jsontree.MustParse(string(result.JSON)).Get("data"), jsontree.MustParse(string(expected))); !ok {
			t.Fatalf("they differ at %q:\n     got %.2000s\nexpected %.2000s", path, result.JSON, expected)
		}
		if err := validateJSON(schema, string(result.JSON)); err != nil {
			t.Fatalf("%.2000s violates the output schema: %v", result.JSON, err)
		}
		compared++
	}
	if compared < rounds/2 {
		t.Errorf("only %d of %d values could be marshaled", compared, rounds)
	}
}

// compareJSON reports whether got equals expected, in order and to the digit, except for the two
// stated differences. If not, it returns the path of the first other one.
func compareJSON(got, expected *jsontree.Value) (path string, ok bool) {
	if expected.Is(jsontree.Null) && slices.Contains([]string{"[]", "{}", `""`}, got.String()) {
		return "", true
	}
	if d, err := time.ParseDuration(got.Str()); err == nil && expected.Is(jsontree.Number) {
		return "", jsontree.NewInt(int(d)).Equal(expected)
	}
	if got.Is(jsontree.String) && expected.Is(jsontree.String) && strings.HasPrefix(got.Text, `"`) && got.Text != expected.Text {
		// The string option quotes twice, and HTML escapes appear in the inner string.
		inner, err := jsontree.Parse(expected.Text)
		return "", err == nil && inner.String() == got.Text
	}
	if got.Kind != expected.Kind || got.Text != expected.Text || len(got.Items) != len(expected.Items) || len(got.Members) != len(expected.Members) {
		return "", false
	}
	for i, item := range got.Items {
		if path, ok := compareJSON(item, expected.Items[i]); !ok {
			return "/-" + path, false
		}
	}
	for i, m := range got.Members {
		if path, ok := compareJSON(m.Value, expected.Members[i].Value); !ok || m.Key != expected.Members[i].Key {
			return "/" + m.Key + path, false
		}
	}
	return "", true
}

func compileSchema(t testing.TB, text string) *jsonschema.Schema {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	compiler.AssertContent()
	if err := compiler.AddResource("urn:schema", document); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("urn:schema")
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func validateJSON(schema *jsonschema.Schema, text string) error {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}
