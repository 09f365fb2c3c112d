package echo

import (
	"math"
	"math/rand/v2"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/toolgen/toolgen/internal/testing/interop/protobuf/opaquepb"
)

// A messageSource makes random valid messages through protobuf's reflection, with many boundary values.
type messageSource struct{ *rand.Rand }

func pickOne[T any](s messageSource, values ...T) T { return values[s.IntN(len(values))] }

func (s messageSource) newMessage(prototype proto.Message) proto.Message {
	message := prototype.ProtoReflect().New()
	s.fillMessage(message, 3)
	return message.Interface()
}

func (s messageSource) fillMessage(message protoreflect.Message, depth int) {
	if s.fillWellKnown(message.Interface(), depth) {
		return
	}
	fields := message.Descriptor().Fields()
	for _, i := range s.Perm(fields.Len()) {
		field := fields.Get(i)
		switch {
		case field.Cardinality() != protoreflect.Required && (depth <= 0 && field.Message() != nil || s.IntN(3) == 0):
		case field.IsList():
			list := message.Mutable(field).List()
			for range s.IntN(3) {
				list.Append(s.newValue(field, list.NewElement(), depth))
			}
		case field.IsMap():
			entries := message.Mutable(field).Map()
			for range s.IntN(3) {
				entries.Set(s.newScalar(field.MapKey()).MapKey(), s.newValue(field.MapValue(), entries.NewValue(), depth))
			}
		default:
			message.Set(field, s.newValue(field, message.NewField(field), depth))
		}
	}
}

func (s messageSource) newValue(field protoreflect.FieldDescriptor, empty protoreflect.Value, depth int) protoreflect.Value {
	if field.Message() == nil {
		return s.newScalar(field)
	}
	s.fillMessage(empty.Message(), depth-1)
	return empty
}

func (s messageSource) newScalar(field protoreflect.FieldDescriptor) protoreflect.Value {
	bits := pickOne(s, 0, 1, math.MaxUint64, math.MaxInt64, 1<<63, 1<<31, 1<<31-1, 1<<53+1, s.Uint64(), s.Uint64N(1000))
	float := pickOne(s, 0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1e21, 1e-7, 0.1, s.NormFloat64(), math.Float64frombits(s.Uint64()))
	switch field.Kind() {
	case protoreflect.BoolKind:
		return protoreflect.ValueOfBool(s.IntN(2) == 0)
	case protoreflect.EnumKind:
		values := field.Enum().Values()
		return protoreflect.ValueOfEnum(values.Get(s.IntN(values.Len())).Number())
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return protoreflect.ValueOfInt32(int32(bits))
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return protoreflect.ValueOfUint32(uint32(bits))
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return protoreflect.ValueOfInt64(int64(bits))
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return protoreflect.ValueOfUint64(bits)
	case protoreflect.FloatKind:
		return protoreflect.ValueOfFloat32(float32(float))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOfFloat64(float)
	case protoreflect.BytesKind:
		return protoreflect.ValueOfBytes([]byte{0xfb, 0xff, byte(bits), 0}[:s.IntN(5)])
	}
	return protoreflect.ValueOfString(s.newString())
}

func (s messageSource) newString() string {
	return pickOne(s, "", "a", "null", "12", `"quoted" \ <b>`, "line\nbreak\x00", "héllo \u2028 😀")
}

func (s messageSource) fillWellKnown(message proto.Message, depth int) bool {
	nanos := pickOne(s, 0, 1, 1000, 500_000_000, 999_999_999, s.Int32N(1e9))
	switch message := message.(type) {
	case *timestamppb.Timestamp:
		message.Seconds, message.Nanos = pickOne(s, 0, -1, -62135596800, 253402300799, s.Int64N(4e9)), nanos
	case *durationpb.Duration:
		sign := pickOne[int32](s, 1, -1)
		message.Seconds, message.Nanos = int64(sign)*pickOne(s, 0, 1, 315576000000, s.Int64N(1e6)), sign*nanos
	case *fieldmaskpb.FieldMask:
		for range s.IntN(3) {
			message.Paths = append(message.Paths, pickOne(s, "title", "due_time", "owner.display_name", "a1.b2_c", "_private"))
		}
	case *structpb.Value:
		message.Kind = s.newJSONValue(depth).GetKind()
	case *anypb.Any:
		content := s.newMessage(pickOne[proto.Message](s, new(opaquepb.Ticket), new(durationpb.Duration), new(structpb.Struct)))
		if err := anypb.MarshalFrom(message, content, proto.MarshalOptions{Deterministic: true}); err != nil {
			panic(err)
		}
	default:
		return false
	}
	return true
}

func (s messageSource) newJSONValue(depth int) *structpb.Value {
	switch s.IntN(6) {
	case 0:
		return structpb.NewStringValue(s.newString())
	case 1:
		return structpb.NewNumberValue(pickOne(s, 0, -3, 1e300, 1<<53+2, 1e20, s.NormFloat64()))
	case 2:
		return structpb.NewBoolValue(s.IntN(2) == 0)
	case 3:
		object := new(structpb.Struct)
		s.fillMessage(object.ProtoReflect(), depth)
		return structpb.NewStructValue(object)
	case 4:
		list := new(structpb.ListValue)
		s.fillMessage(list.ProtoReflect(), depth)
		return structpb.NewListValue(list)
	}
	return structpb.NewNullValue()
}
