package encode_test

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/tool/encode"
)

// An opaqueMessage has the form of a message of the opaque API.
type opaqueMessage struct{ title string }

func (*opaqueMessage) ProtoMessage()    {}
func (m *opaqueMessage) String() string { return m.title }

func TestOpaqueMessageInInterface(t *testing.T) {
	type page struct {
		Count  int
		Ticket *opaqueMessage
	}
	message := &opaqueMessage{"a"}
	for i, value := range []any{message, page{1, message}, []page{{}, {1, message}}, map[int]any{1: message}} {
		if err := encodeValue(1<<20, value).Err(); err == nil || !strings.Contains(err.Error(), "loses its fields") {
			t.Errorf("value %d: the error is %v, expected one for the opaque message", i, err)
		}
	}
	var e encode.Encoder
	e.Reset(1 << 20)
	var value any = []page{{}, {1, &opaqueMessage{}}}
	encode.Any(&e, &value)
	if expected := `[{"Count":0,"Ticket":null},{"Count":1,"Ticket":{}}]`; e.Err() != nil || string(e.Bytes()) != expected {
		t.Errorf("wrote %s (error %v), expected %s", e.Bytes(), e.Err(), expected)
	}
}
