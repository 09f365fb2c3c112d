package encode_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/tool/encode"
)

func TestErrorsHaveAPath(t *testing.T) {
	type row struct {
		Cost float64 `json:"cost"`
	}
	type object = map[string]any
	for expected, value := range map[string]any{
		"/rows/2/cost": object{"a": object{}, "rows": []any{1, object{}, object{"b": "],", "cost": math.NaN(), "z": math.NaN()}}},
		"/0":           []any{math.Inf(1)},
		"/a~1b/1":      object{"a/b": []any{1, json.Number("x")}},
		"/rows/1/cost": object{"rows": []row{{1}, {math.NaN()}}},
		"/raw":         object{"raw": json.RawMessage(`{"a":`)},
	} {
		if err := encodeValue(1000, value).Err(); err == nil || !strings.HasPrefix(err.Error(), "at "+expected+": ") {
			t.Errorf("got %v, expected the path %s", err, expected)
		}
	}

	var e encode.Encoder
	e.Reset(1000)
	outer := e.Open()
	encode.Quoted(e.Field("id"), new(7), encode.Int)
	inner := e.Field("span").Open()
	encode.Time(e.Field("end"), new(time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)))
	encode.Int(e.Field("days"), new(1))
	e.Close(inner)
	e.Close(outer)
	if err := e.Err(); err == nil || !strings.HasPrefix(err.Error(), "at /span/end: ") {
		t.Errorf("got %v", err)
	}
}
