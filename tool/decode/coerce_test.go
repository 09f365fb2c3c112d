package decode_test

import (
	"encoding/json"
	"testing"

	"github.com/toolgen/toolgen/tool/decode"
)

func TestPythonBooleansAreCoerced(t *testing.T) {
	fields := decode.NewFieldSet([]decode.Field{{Name: "plain"}, {Name: "quoted"}, {Name: "union"}, {Name: "any"}, {Name: "text"}})
	var d decode.Decoder
	d.Reset([]byte(`{"plain":"True","quoted":"True","union":"False","any":"False","text":"True"}`), options)
	plain, quoted, union, text := false, false, true, ""
	var value any
	for key := range d.Object(fields) {
		switch key {
		case "plain":
			decode.Bool(&d, &plain)
		case "quoted":
			decode.Quoted(&d, &quoted, decode.Bool)
		case "union":
			if d.Kind(decode.KindBool, decode.KindNumber) == decode.KindBool {
				decode.Bool(&d, &union)
			}
		case "any":
			d.ReadValidated(&decode.Schema{JSON: `{"type":"boolean"}`}, func() { decode.Any(&d, &value) })
		case "text":
			decode.String(&d, &text)
		}
	}
	const expected = `{"plain":true,"quoted":"true","union":false,"any":false,"text":"True"}`
	if problems := d.Finish(); d.NormalizedArguments() != expected || !plain || !quoted || union || value != false || text != "True" {
		t.Errorf("got %s with problems %v: %v %v %v %v %q", d.NormalizedArguments(), problems, plain, quoted, union, value, text)
	}
}

func TestIgnoredKeysOfATypeThatUnmarshalsItself(t *testing.T) {
	var d decode.Decoder
	var args json.RawMessage
	d.Reset([]byte(`{"toolCallId":"c1","session":"s"}`), options)
	d.IgnoreKeys([]string{"toolCallId", "session"})
	d.ReadValidated(&decode.Schema{JSON: `{"properties":{"session":{}},"additionalProperties":false}`}, func() { decode.JSON(&d, &args) })
	if problems := d.Finish(); problems != nil || string(args) != `{"session":"s"}` {
		t.Errorf("got %s with problems %v", args, problems)
	}
}
