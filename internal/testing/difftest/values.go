package difftest

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"time"
)

// A source generates the random results of one test, and stores the last one.
type source struct {
	*rand.Rand
	last any
}

var (
	texts   = []string{"", "a", "two words", `"\/`, "<&>\u2028", "\x00\x1f\x7f\n\t", "é日本🙂", "bad \xff\xc0 bytes", "a long text that fills more than one machine word, \"twice\""}
	floats  = []float64{0, math.Copysign(0, -1), 1, -2.5, 0.1, 1e-7, 1e-6, 123456789.125, 1e20, 1e21, 3e38, 1.5e-45}
	numbers = []string{"", "0", "-1.50", "1e400", "9100000000000000001"}
	raws    = []string{`null`, `{"b": [1, 2], "a": "x"}`, ` "text" `, `1.0`}
)

func pickRandom[T any](s *source, choices []T) T { return choices[s.IntN(len(choices))] }

// fillRandom sets all of v that can be set, leaving about a quarter of it zero.
func (s *source) fillRandom(v reflect.Value, depth int) {
	if !v.CanSet() && v.Kind() != reflect.Struct || depth > 0 && s.IntN(4) == 0 {
		return
	}
	if v.CanSet() && s.fillKnown(v.Addr().Interface()) {
		return
	}
	size := s.IntN(3)
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(s.Int64() >> s.IntN(64) * pickRandom(s, []int64{1, -1}))
	case v.CanUint():
		v.SetUint(s.Uint64() >> s.IntN(64))
	case v.CanFloat():
		v.SetFloat(pickRandom(s, floats) * pickRandom(s, []float64{1, s.Float64()}))
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String:
		v.SetString(pickRandom(s, texts))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			s.fillRandom(field, depth+1)
		}
	case kind == reflect.Array:
		for i := range v.Len() {
			s.fillRandom(v.Index(i), depth+1)
		}
	case depth > 4: // recursive types must end
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		s.fillRandom(v.Elem(), depth+1)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), size, size))
		for i := range size {
			s.fillRandom(v.Index(i), depth+1)
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range size {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			s.fillRandom(key, depth+1)
			s.fillRandom(value, depth+1)
			v.SetMapIndex(key, value)
		}
	}
}

// fillKnown fills the types for which random fields would produce an invalid value.
func (s *source) fillKnown(pointer any) bool {
	switch p := pointer.(type) {
	case *time.Time:
		*p = time.Unix(s.Int64N(1<<33), pickRandom(s, []int64{0, 120_000_000, 1})).In(time.FixedZone("", pickRandom(s, []int{0, 3600, -34200})))
	case *json.Number:
		*p = json.Number(pickRandom(s, numbers))
	case *json.RawMessage:
		*p = json.RawMessage(pickRandom(s, raws))
	case *any:
		*p = pickRandom(s, []any{pickRandom(s, texts), pickRandom(s, floats), true, 7, []any{nil, "a"}, map[string]any{"b": 1.5, "a": []string{"x"}}, struct{ A uint8 }{1}})
	default:
		return false
	}
	return true
}
