package valuematch

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/tool"
)

type lowered struct{ Name string }

func (l *lowered) Validate() error {
	l.Name = strings.ToLower(l.Name)
	return nil
}

type checked struct {
	Name string
	Tags []string
}

func (checked) Validate() error { return nil }

type Embedded struct {
	N int `json:"n"`
}

func TestMatch(t *testing.T) {
	type outer struct {
		*Embedded
		Quoted  int64                 `json:"quoted,string"`
		Skipped int                   `json:"-"`
		Phone   tool.Nullable[string] `json:"phone"`
		kind    string
	}
	for _, c := range []struct {
		got         any
		sent, where string // where is "ok" if got contains what was sent
	}{
		{uint64(1<<64 - 1), `18446744073709551615`, "ok"},
		{int64(1 << 53), `9007199254740993`, ""},
		{float32(0.1), `0.1`, "ok"},
		{90 * time.Second, `"1m30s"`, "ok"},
		{time.Second, `"1m30s"`, ""},
		{[]byte("hi"), `"aGk="`, "ok"},
		{[]byte("ho"), `"aGk="`, ""},
		{[]bool{true, true}, `[true,false]`, "/1"},
		{[]int{1}, `[1,2]`, ""},
		{(*int)(nil), `0`, ""},
		{map[string]any{"a": []any{json.Number("7"), nil}}, `{"a":[7,null]}`, "ok"},
		{map[string]int{"a": 1}, `{"b":1}`, "/b"},
		{outer{Embedded: &Embedded{1}, Quoted: 2, kind: "x"}, `{"n":1,"quoted":"2","kind":"card","Skipped":3}`, "ok"},
		{outer{Embedded: &Embedded{1}}, `{"n":2}`, "/n"},
		{outer{Phone: tool.Null[string]()}, `{"phone":null}`, "ok"},
		{outer{}, `{"phone":null}`, "/phone"},
		{outer{Phone: tool.Some("1")}, `{"phone":"2"}`, "/phone"},
		{lowered{"ab"}, `{"Name":"AB"}`, "ok"},
		{checked{Name: "ab"}, `{"Name":"AB"}`, "/Name"},
		{checked{Tags: []string{"a", "b"}}, `{"Tags":["b","a"]}`, "ok"},
		{checked{}, `{"Tags":["b"]}`, "/Tags"},
	} {
		at, ok := Match(c.got, jsontree.MustParse(c.sent))
		if ok {
			at = "ok"
		}
		if at != c.where {
			t.Errorf("%#v against %s: got %q, expected %q", c.got, c.sent, at, c.where)
		}
	}
}
