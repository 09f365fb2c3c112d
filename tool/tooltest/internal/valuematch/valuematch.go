// Package valuematch compares a decoded Go value with the JSON that it was decoded from.
package valuematch

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/tool"
)

var (
	jsonUnmarshaler = reflect.TypeFor[json.Unmarshaler]()
	textUnmarshaler = reflect.TypeFor[encoding.TextUnmarshaler]()
	toolPackage     = reflect.TypeFor[tool.Tool]().PkgPath()
)

// Match reports whether the decoded value contains all of sent, and if not, the
// JSON Pointer of the difference. It uses reflection, so it shares no code, and
// no bug, with the generated decoder. It skips values that a user's method may
// have modified.
func Match(decoded any, sent *jsontree.Value) (at string, ok bool) {
	return matchValue(reflect.ValueOf(decoded), sent, false)
}

// matchValue implements Match. shallow is true below a Validate method with a
// value receiver, which can modify only referenced data.
func matchValue(got reflect.Value, sent *jsontree.Value, shallow bool) (at string, ok bool) {
	t, pointer := got.Type(), reflect.PointerTo(got.Type())
	isReference := slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map}, t.Kind())
	switch {
	case t.PkgPath() == toolPackage && strings.HasPrefix(t.Name(), "Nullable["):
		if !got.FieldByName("Present").Bool() || got.FieldByName("Null").Bool() != sent.Is(jsontree.Null) {
			return "", false
		}
		return matchValue(got.FieldByName("Value"), sent, shallow)
	case isEnum(t) && sent.Is(jsontree.String):
		return "", matchEnum(got, sent.Text)
	case isSQLNull(t) && !sent.Is(jsontree.Null) && !sent.Is(jsontree.Object) && !hasValidate(pointer):
		return matchSQLNull(got, sent, shallow)
	case isMessage(t) && !sent.Is(jsontree.Null):
		if ok, isWellKnown := matchWellKnown(got, sent); isWellKnown {
			return "", ok
		}
		if hasValidate(pointer) {
			return "", true
		}
		return matchFields(got, sent, shallow)
	case sent.Is(jsontree.Null), pointer.Implements(jsonUnmarshaler), pointer.Implements(textUnmarshaler):
		return "", true
	case hasValidate(pointer) && (isReference || !hasValidate(t)):
		return "", true
	case isReference && got.IsNil():
		return "", false
	case isReference && shallow:
		return "", true
	}
	shallow = shallow || hasValidate(pointer)
	switch t.Kind() {
	case reflect.Pointer, reflect.Interface:
		return matchValue(got.Elem(), sent, shallow)
	case reflect.Struct:
		return matchFields(got, sent, shallow)
	case reflect.Map:
		return matchEntries(got, sent)
	case reflect.Slice, reflect.Array:
		return matchItems(got, sent, shallow)
	}
	return "", matchScalar(got, sent)
}

// hasValidate reports whether t has a Validate method of any signature.
func hasValidate(t reflect.Type) bool {
	_, ok := t.MethodByName("Validate")
	return ok
}

func matchFields(got reflect.Value, sent *jsontree.Value, shallow bool) (at string, ok bool) {
	for _, m := range sent.Members {
		// A key with no field is a discriminator or an injected parameter.
		// Of several fields with one name, encoding/json fills one.
		at, ok = "", true
		for _, f := range findFields(got, m.Key, shallow) {
			value := m.Value
			if inner, err := jsontree.Parse(value.Str()); f.quoted && err == nil {
				value = inner
			}
			at, ok = matchValue(f.value, value, shallow)
			if ok {
				break
			}
		}
		if !ok {
			return jsontree.PointerToken(m.Key) + at, false
		}
	}
	return "", true
}

type namedField struct {
	value  reflect.Value
	quoted bool // its tag has the string option
}

// findFields returns the fields of a struct, embedded ones included, that
// have the given JSON name. It returns nil if shallow and v embeds a pointer,
// through which Validate may have modified them.
func findFields(v reflect.Value, name string, shallow bool) []namedField {
	var found []namedField
	for queue := []reflect.Value{v}; len(queue) > 0; queue = queue[1:] {
		if isMessage(queue[0].Type()) {
			found = append(found, findMessageFields(queue[0], name)...)
			continue
		}
		for f, value := range queue[0].Fields() {
			tagged, options, _ := strings.Cut(f.Tag.Get("json"), ",")
			inner := reflect.Indirect(value)
			switch {
			case f.Tag.Get("json") == "-":
			case f.Anonymous && shallow && value.Kind() == reflect.Pointer:
				return nil
			case f.Anonymous && tagged == "" && (!inner.IsValid() || inner.Kind() == reflect.Struct):
				if inner.IsValid() {
					queue = append(queue, inner)
				}
			case tagged == name || tagged == "" && f.Name == name && f.IsExported():
				found = append(found, namedField{value, slices.Contains(strings.Split(options, ","), "string")})
			}
		}
	}
	return found
}

func matchEntries(got reflect.Value, sent *jsontree.Value) (at string, ok bool) {
	keyType := got.Type().Key()
	if keyType.Kind() != reflect.String || reflect.PointerTo(keyType).Implements(textUnmarshaler) {
		return "", true
	}
	for _, m := range sent.Members {
		value := got.MapIndex(reflect.ValueOf(m.Key).Convert(keyType))
		if !value.IsValid() {
			return jsontree.PointerToken(m.Key), false
		}
		if at, ok := matchValue(value, m.Value, false); !ok {
			return jsontree.PointerToken(m.Key) + at, false
		}
	}
	return "", got.Len() == len(sent.Members)
}

func matchItems(got reflect.Value, sent *jsontree.Value, shallow bool) (at string, ok bool) {
	if sent.Is(jsontree.String) && got.Kind() == reflect.Slice && got.Type().Elem().Kind() == reflect.Uint8 {
		data, err := base64.StdEncoding.DecodeString(sent.Text)
		return "", err == nil && string(data) == string(got.Bytes())
	}
	if got.Len() != len(sent.Items) {
		return "", false
	}
	for i, item := range sent.Items {
		if at, ok := matchValue(got.Index(i), item, shallow); !ok {
			return "/" + strconv.Itoa(i) + at, false
		}
	}
	return "", true
}

func matchScalar(got reflect.Value, sent *jsontree.Value) bool {
	digits := sent.Decimal().String()
	if sent.Is(jsontree.String) { // a message's 64-bit integer
		digits = sent.Text
	}
	switch {
	case got.Type() == reflect.TypeFor[time.Duration]() && sent.Is(jsontree.String):
		d, err := time.ParseDuration(sent.Text)
		return err == nil && int64(d) == got.Int()
	case (got.CanInt() || got.CanUint()) && got.Type().PkgPath() != "" && sent.Is(jsontree.String):
		return true // the name of a constant, which reflection cannot read
	case got.CanInt():
		return strconv.FormatInt(got.Int(), 10) == digits
	case got.CanUint():
		return strconv.FormatUint(got.Uint(), 10) == digits
	case got.CanFloat():
		f, err := strconv.ParseFloat(sent.Text, got.Type().Bits())
		return err == nil && f == got.Float()
	case got.Kind() == reflect.Bool:
		return got.Bool() == sent.IsTrue()
	}
	return got.String() == sent.Text
}
