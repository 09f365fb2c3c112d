package valuematch

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// isMessage reports whether t is a generated protobuf message.
func isMessage(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	_, hasReflection := reflect.PointerTo(t).MethodByName("ProtoReflect")
	state, _ := t.FieldByName("state")
	legacy, _ := t.FieldByName("XXX_NoUnkeyedLiteral")
	return hasReflection && len(state.Index) == 1 || len(legacy.Index) == 1
}

// findMessageFields returns the fields of a message that have the given proto
// name. Reflection reads the unexported fields of the opaque API too.
func findMessageFields(message reflect.Value, name string) (found []namedField) {
	for f, value := range message.Fields() {
		if f.Tag.Get("protobuf_oneof") != "" && !value.IsNil() {
			wrapper := value.Elem().Elem()
			f, value = wrapper.Type().Field(0), wrapper.Field(0)
		}
		options, _, _ := strings.Cut(f.Tag.Get("protobuf"), ",def=")
		if slices.Contains(strings.Split(options, ","), "name="+name) {
			found = append(found, namedField{value: value})
		}
	}
	return found
}

// matchWellKnown compares the well-known types that have a JSON form of their own.
// It does not compare those that only protobuf's runtime can convert.
func matchWellKnown(got reflect.Value, sent *jsontree.Value) (ok, isWellKnown bool) {
	switch name, _ := strings.CutPrefix(got.Type().PkgPath(), "google.golang.org/protobuf/types/known/"); name {
	case "wrapperspb":
		_, ok = matchValue(got.FieldByName("Value"), sent, false)
		return ok, true
	case "timestamppb":
		t, err := time.Parse(time.RFC3339, strings.ToUpper(sent.Text))
		return err == nil && t.Equal(time.Unix(got.FieldByName("Seconds").Int(), got.FieldByName("Nanos").Int())), true
	case "durationpb":
		expected, valid := new(big.Rat).SetString(strings.TrimSuffix(sent.Text, "s"))
		seconds, fraction := big.NewRat(got.FieldByName("Seconds").Int(), 1), big.NewRat(got.FieldByName("Nanos").Int(), 1e9)
		return valid && expected.Cmp(seconds.Add(seconds, fraction)) == 0, true
	case "anypb", "fieldmaskpb", "structpb":
		return true, true
	}
	return false, false
}

// isEnum reports whether t is a generated protobuf enum.
func isEnum(t reflect.Type) bool {
	_, hasNumber := t.MethodByName("Number")
	_, hasDescriptor := t.MethodByName("Descriptor")
	_, isLegacy := t.MethodByName("EnumDescriptor")
	return t.Kind() == reflect.Int32 && (hasNumber && hasDescriptor || isLegacy)
}

// matchEnum reports whether name is that of the value of an enum, or an alias of it.
func matchEnum(got reflect.Value, name string) bool {
	value := reflect.ValueOf(got.Int()).Convert(got.Type()) // the methods of an unexported field cannot be called
	if !value.MethodByName("Number").IsValid() {
		return fmt.Sprint(value) == name
	}
	byName := callMethod(callMethod(value, "Descriptor"), "Values").MethodByName("ByName")
	descriptor := byName.Call([]reflect.Value{reflect.ValueOf(name).Convert(byName.Type().In(0))})[0]
	return !descriptor.IsNil() && callMethod(descriptor, "Number").Int() == got.Int()
}

func callMethod(v reflect.Value, name string) reflect.Value { return v.MethodByName(name).Call(nil)[0] }
