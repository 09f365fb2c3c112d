package validator

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"time"
)

// stringSamples has a valid value for each string rule, and values near their boundaries.
var stringSamples = append(strings.Fields(`a ab abc ABC DE DEU EUR éa aé٣ a.b 0 12 -1.5 0x1F true #fff #ffff00 #ffff0000 +14155550123 90.0 -89.5 179.9 180
	3f2b8c1e-7a4d-3e9b-8c5f-1d2e3f4a5b6c 3f2b8c1e-7a4d-4e9b-8c5f-1d2e3f4a5b6c 3f2b8c1e-7a4d-5e9b-8c5f-1d2e3f4a5b6c 3f2b8c1e-7a4d-7e9b-8c5f-1d2e3f4a5b6c
	3F2B8C1E-7A4D-4E9B-BC5F-1D2E3F4A5B6C 01ARZ3NDEKTSV4RRFFQ69G5FAV YWJj YQ== YWI= a-_b a.b.c 1.2.3 1.0.0-rc.1+b-2 1.0.0-0a.0
	name@example.com a.b+c@x.y.zz "a.b"@x.io "a\"@b"@x.io é@é.fr a@b a@b-c.d~e.f a@1.b2c a@[192.0.2.1]
	https://example.com/a?b#c http://a HTTP://A:80 file:///a file:/ mailto:a@b a:#b /path * example.com a-b.c. 1a.b example.com:443 :80 [a]:65535
	192.0.2.1 ::ffff:192.0.2.1 2001:db8::1 fe80::1%eth0 192.0.2.0/24 2001:db8::/32 00:00:5e:00:53:01 {"a":[1]} UTC Local
	2026-02-28 2026-03-01T09:30:00Z 2026-03-01T09:30:00.5+01:00 09:30`),
	"", "", "a b", `"a b"@x.io`, "A <a@b.co>", "0x"+strings.Repeat("aF", 20), strings.Repeat("a", 63)+".io", strings.Repeat("a.", 125)+"abc",
	strings.Repeat("a", 24), strings.Repeat("a", 32), strings.Repeat("a", 63), strings.Repeat("a", 64), strings.Repeat("a", 96), strings.Repeat("a", 128))

var mutationRunes = []rune("aAfFgzZuU0189.-_~+@:/#=%\"\\,|()[]<> \t\r\n\x00\x7féſK\u00a0\u0085\ue000😀")

// A valueSource generates random Go values.
type valueSource struct{ *rand.Rand }

func pickRandom[T any](s valueSource, values ...T) T { return values[s.IntN(len(values))] }

func (s valueSource) generateString() string {
	runes := []rune(pickRandom(s, stringSamples...))
	for range pickRandom(s, 0, 0, 1, 1, 2) {
		start := s.IntN(len(runes) + 1)
		end := min(start+s.IntN(2), len(runes))
		inserted := []rune{pickRandom(s, mutationRunes...)}[:s.IntN(2)]
		runes = append(append(runes[:start:start], inserted...), runes[end:]...)
	}
	return string(runes)
}

// fillValue sets v to a random value. If mayBeZero is true, that is often the zero value.
func (s valueSource) fillValue(v reflect.Value, mayBeZero bool) {
	if mayBeZero && s.IntN(3) == 0 {
		return
	}
	switch pointer := v.Addr().Interface().(type) {
	case *time.Duration:
		*pointer = pickRandom(s, 0, time.Second-1, time.Second, time.Minute-1, time.Minute)
		return
	case *time.Time:
		*pointer = time.Date(pickRandom(s, 1, 2001, 2002, 3000), 1, 1, 0, 0, 0, 0, time.UTC)
		return
	case *any:
		*pointer = pickRandom[any](s, nil, 0.0, "", "a", false)
		return
	case *UUID:
		*pointer = UUID{6: pickRandom[byte](s, 0, 0x40), 8: pickRandom[byte](s, 0, 0x80)}
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		v.SetString(s.generateString())
	case kind == reflect.Bool:
		v.SetBool(s.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(pickRandom[int64](s, -2, -1, 0, 1, 1, 2, 2, 3, 4, 180, 181))
	case v.CanUint():
		v.SetUint(pickRandom[uint64](s, 0, 1, 2, 3, 65535, 65536))
	case v.CanFloat():
		v.SetFloat(pickRandom(s, -90.5, -90, 0, 0.1, 0.11, 2.5, 2.51))
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		s.fillValue(v.Elem(), true)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			s.fillValue(v.Field(i), true)
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range s.IntN(4) {
			key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			s.fillElement(key)
			s.fillElement(elem)
			v.SetMapIndex(key, elem)
		}
	default:
		if kind == reflect.Slice {
			length := pickRandom(s, 0, 0, 1, 1, 2, 3)
			v.Set(reflect.MakeSlice(v.Type(), length, length))
		}
		for i := range v.Len() {
			s.fillElement(v.Index(i))
		}
	}
}

// fillElement avoids a nil slice or struct pointer, as no decoder accepts null for such an element.
func (s valueSource) fillElement(v reflect.Value) {
	s.fillValue(v, v.Kind() != reflect.Slice && (v.Kind() != reflect.Pointer || v.Type().Elem().Kind() != reflect.Struct))
}

// marshalFields returns the JSON of a struct. It omits nil fields and zero structs, and other zero fields at random.
func (s valueSource) marshalFields(v reflect.Value) string {
	var members []string
	for field, value := range v.Fields() {
		isScalar := value.Kind() < reflect.Array || value.Kind() == reflect.String || field.Type == reflect.TypeFor[time.Time]()
		if value.IsZero() && (!isScalar || s.IntN(2) == 0) {
			continue
		}
		sent := value.Interface()
		if duration, ok := sent.(time.Duration); ok {
			sent = duration.String()
		}
		text, err := json.Marshal(sent)
		if err != nil {
			panic(err)
		}
		members = append(members, fmt.Sprintf("%q:%s", field.Name, text))
	}
	return "{" + strings.Join(members, ",") + "}"
}
