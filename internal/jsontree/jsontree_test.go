package jsontree_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
)

const sample = `{"z":[1.50,-0,1e400,"é\n",true,null,[]],"a/b":{"~":{},"0":{"k":"v"}},"big":12345678901234567890}`

func TestOrderAndNumberLiteralsArePreserved(t *testing.T) {
	v := jsontree.MustParse(sample)
	for _, text := range []string{v.String(), v.Clone().String(), v.Indent(), v.IndentWide()} {
		if got := jsontree.MustParse(text).String(); got != sample {
			t.Errorf("%s reads as %s", text, got)
		}
	}
}

func TestParseAgreesWithEncodingJSON(t *testing.T) {
	const alphabet = `{}[]",:\ .-e1tu`
	r := rand.New(rand.NewPCG(1, 2))
	read := func(text string) (value any) {
		d := json.NewDecoder(strings.NewReader(text))
		d.UseNumber()
		if err := d.Decode(&value); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return value
	}
	for range 5000 {
		at := r.IntN(len(sample))
		text := strings.ToValidUTF8(sample[:at]+string(alphabet[r.IntN(len(alphabet))])+sample[at+r.IntN(2):], "")
		v, err := jsontree.Parse(text)
		if valid := json.Valid([]byte(text)); valid != (err == nil) {
			t.Fatalf("%s: valid is %t, but the error is %v", text, valid, err)
		}
		if err == nil && !reflect.DeepEqual(read(v.String()), read(text)) {
			t.Fatalf("%s became %s", text, v)
		}
	}
}

func TestErrorsReportOffset(t *testing.T) {
	for _, c := range []struct {
		text, reason string
		offset       int
	}{
		{`{"a":1,"\u0061":2}`, `the key "a" appears twice`, 7},
		{"[\"\xff\"]", "not UTF-8", 2},
		{`{} x`, "nothing after the value", 3},
		{`[1 2]`, `"," or "]"`, 3},
		{strings.Repeat("[", jsontree.MaxDepth+1), "nest more than 1000", jsontree.MaxDepth},
	} {
		_, err := jsontree.Parse(c.text)
		if e, ok := errors.AsType[*jsonscan.Error](err); !ok || e.Offset != c.offset || !strings.Contains(e.Reason, c.reason) {
			t.Errorf("%.20q: %#v, expected %q at %d", c.text, err, c.reason, c.offset)
		}
	}
}

func TestAt(t *testing.T) {
	v := jsontree.MustParse(sample)
	for pointer, expected := range map[string]string{"": sample, "/z/0": "1.50", "/a~1b/~0": "{}", "/a~1b/0/k": `"v"`} {
		if got := v.At(pointer).String(); got != expected {
			t.Errorf("%q selects %s, expected %s", pointer, got, expected)
		}
	}
	for _, pointer := range []string{"z", "/z/7", "/z/-1", "/a/b", "/big/x/y"} {
		if got := v.At(pointer); got != nil {
			t.Errorf("%q selects %s, expected nil", pointer, got)
		}
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1.0,"b":"\u0041"}`, `{"b":"A","a":1e0}`, true},
		{`9007199254740993`, `9007199254740992`, false},
		{`[1,2]`, `[2,1]`, false},
		{`"1"`, `1`, false},
	} {
		if got := jsontree.MustParse(c.a).Equal(jsontree.MustParse(c.b)); got != c.want {
			t.Errorf("%s equals %s: %t", c.a, c.b, got)
		}
	}
}
