package model

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Codec replaces the decoder or encoder of a Type's Kind with the one for
// protobuf's JSON mapping. Its value is the name of the runtime function.
type Codec string

// The codecs, and the Kind that each one applies to.
const (
	ProtoAny       Codec = "ProtoAny"       // JSON
	ProtoBytes     Codec = "ProtoBytes"     // Bytes, in arguments
	ProtoDuration  Codec = "ProtoDuration"  // Duration
	ProtoEnum      Codec = "ProtoEnum"      // String
	ProtoFieldMask Codec = "ProtoFieldMask" // Text
	ProtoFloat     Codec = "ProtoFloat"     // Float
	ProtoFloat32   Codec = "ProtoFloat32"   // Float
	ProtoInt64     Codec = "ProtoInt64"     // Quoted
	ProtoInterface Codec = "ProtoInterface" // Any, in results: proto.Message, or an interface that embeds it
	ProtoMessage   Codec = "ProtoMessage"   // Pointer, in results, where nil is an empty message
	ProtoNull      Codec = "ProtoNull"      // Any
	ProtoTimestamp Codec = "ProtoTimestamp" // Time
	ProtoValue     Codec = "ProtoValue"     // Any
)

const wellKnownPath = "google.golang.org/protobuf/types/known/"

// wellKnownTypes has the well-known types that have a codec of their own.
var wellKnownTypes = map[string]struct {
	kind   Kind
	codec  Codec
	schema string
}{
	"anypb.Any":             {JSON, ProtoAny, `{"type":"object"}`},
	"durationpb.Duration":   {Duration, ProtoDuration, ""},
	"fieldmaskpb.FieldMask": {Text, ProtoFieldMask, ""},
	"structpb.NullValue":    {Any, ProtoNull, `{"type":"null"}`},
	"structpb.Value":        {Any, ProtoValue, ""},
	"timestamppb.Timestamp": {Time, ProtoTimestamp, ""},
}

// resolveProto sets t.Kind for a protobuf message or enum. It takes precedence
// over marshal methods, which other protoc plugins add.
func (g *graph) resolveProto(t *Type, at typeUse) bool {
	if types.IsInterface(t.Go) {
		return !g.decoding && g.resolveProtoInterface(t, at)
	}
	obj := getTypeName(t.Go)
	if obj == nil || !isProtoMessage(t.Go) && !isProtoEnum(t.Go) {
		return false
	}
	t.Doc, t.Name = summarizeProtoComment(t.Doc), deriveName(t.Go, "")
	packageName, isWellKnown := strings.CutPrefix(obj.Pkg().Path(), wellKnownPath)
	if isWellKnown {
		t.Doc = ""
	}
	switch known, name := wellKnownTypes[packageName+"."+obj.Name()], obj.Name(); {
	case isWellKnown && known.codec != "":
		t.Kind, t.Codec = known.kind, known.codec
		if known.schema != "" {
			t.Schema = jsontree.MustParse(known.schema)
		}
	case isWellKnown && (packageName == "wrapperspb" || packageName == "structpb" && (name == "Struct" || name == "ListValue")):
		field := g.collectProtoFields(t.Go, at, nil)[0]
		t.Kind, t.WrappedField = ProtoWrapper, field.Name()
		t.Elem = g.resolveProtoFieldType(field.Type(), at)
	case isProtoEnum(t.Go):
		g.resolveProtoEnum(t, obj, at)
	default:
		g.checkProtoRules(t.Go, at)
		g.resolveUnderlying(t, at)
	}
	return true
}

// resolveProtoInterface handles a result's interface that holds a message or a gRPC
// stream, neither of which encoding/json can write.
func (g *graph) resolveProtoInterface(t *Type, at typeUse) bool {
	switch {
	case declaresMethod(t.Go, "RecvMsg"):
		g.reportError(at, "%s is a gRPC stream, and a tool has one result; expose a unary method, or a handler that collects the stream's messages", g.formatType(t.Go))
	case declaresMethod(t.Go, "ProtoReflect") && !g.getDirectives(t.Go).Has(annotations.Union):
		t.Kind, t.Codec, t.Name, t.Doc = Any, ProtoInterface, deriveName(t.Go, ""), ""
	default:
		return false
	}
	return true
}

// isProtoMessage reports whether t is a generated message. Structs that only have
// protobuf tags, such as those of Kubernetes, have their own JSON form and are not.
func isProtoMessage(t types.Type) bool {
	// The second form is that of protoc-gen-go before 1.20, and of gogo/protobuf.
	return declaresMethod(t, "ProtoReflect") && declaresField(t, "state") || declaresMethod(t, "ProtoMessage") && declaresField(t, "XXX_NoUnkeyedLiteral")
}

// IsExtendable reports whether t is a protobuf message that has extension ranges.
func (t *Type) IsExtendable() bool {
	return isProtoMessage(t.Go) && declaresField(t.Go, "extensionFields")
}

// declaresField reports whether t is a struct with a field that it does not inherit.
func declaresField(t types.Type, name string) bool {
	structType, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(structType.Fields()), func(f *types.Var) bool { return f.Name() == name })
}

func isProtoEnum(t types.Type) bool {
	return types.Identical(t.Underlying(), types.Typ[types.Int32]) &&
		(declaresMethod(t, "EnumDescriptor") || declaresMethod(t, "Descriptor") && declaresMethod(t, "Number")) &&
		LookupBeside(t, getTypeName(t).Name()+"_value") != nil
}

// declaresMethod reports whether t has a method that it does not inherit.
func declaresMethod(t types.Type, name string) bool {
	fn, index := lookupMethod(t, name)
	return fn != nil && len(index) == 0 && getTypeName(t) != nil
}

// LookupBeside returns a declaration of the package that declares the named type t, or nil.
func LookupBeside(t types.Type, name string) types.Object {
	return getTypeName(t).Pkg().Scope().Lookup(name)
}

func (g *graph) resolveProtoEnum(t *Type, obj *types.TypeName, at typeUse) {
	table := LookupBeside(t.Go, obj.Name()+"_value")
	if reason := g.explainInaccessibleObject(table); reason != "" {
		g.reportError(at, "generated code cannot read the value names of %s, as %s; declare the tool in a package that can import it", g.formatType(t.Go), reason)
		return
	}
	t.Kind, t.Codec = String, ProtoEnum
	constants := slices.Clone(g.listConstants(obj))
	for _, entry := range g.ListProtoEnumValues(table) {
		value := EnumValue{Value: jsontree.NewString(entry.Name)}
		if i := slices.IndexFunc(constants, func(c *types.Const) bool { return c.Val().ExactString() == entry.Number }); i >= 0 {
			value.Doc, _ = cutProtoDeprecation(describeConstant(entry.Name, g.Comment(constants[i]).Text))
			value.Doc = strings.Join(strings.Fields(value.Doc), " ")
			constants = slices.Delete(constants, i, i+1) // an alias has the next constant with this number
		}
		t.Values = append(t.Values, value)
	}
}

// resolveProtoFieldType returns the Type of a message's field, whose scalars
// have other JSON forms than the same Go types have elsewhere.
func (g *graph) resolveProtoFieldType(goType types.Type, at typeUse) *Type {
	t := g.newType(goType, at)
	switch goType := goType.(type) {
	case *types.Pointer:
		t.Kind, t.Elem = Pointer, g.resolveProtoFieldType(goType.Elem(), at)
		if !g.decoding && isProtoMessage(goType.Elem()) {
			t.Codec = ProtoMessage
		}
	case *types.Map:
		t.Kind, t.Key, t.Elem = Map, g.resolveType(goType.Key(), at), g.resolveProtoFieldType(goType.Elem(), at)
	case *types.Slice:
		if !types.Identical(goType, byteSlice) {
			t.Kind, t.Elem = List, g.resolveProtoFieldType(goType.Elem(), at)
			break
		}
		t.Kind = Bytes
		if g.decoding {
			t.Codec = ProtoBytes
		}
	case *types.Basic:
		g.resolveBasic(t, goType, at)
		switch goType.Kind() {
		case types.Int64, types.Uint64:
			return &Type{Kind: Quoted, Codec: ProtoInt64, Go: goType, Elem: t}
		case types.Float32:
			t.Codec = ProtoFloat32
		case types.Float64:
			t.Codec = ProtoFloat
		}
	default:
		return g.resolveType(goType, at)
	}
	return t
}

// maxProtoSummary is the length in bytes of the longest description that the
// comment of a message or enum gives.
const maxProtoSummary = 160

// summarizeProtoComment returns the first paragraph of a type's comment or,
// if that is long, its first sentence, or else "".
func summarizeProtoComment(comment string) string {
	comment, _ = cutProtoDeprecation(comment)
	summary, _, _ := strings.Cut(comment, "\n")
	if end := strings.Index(summary, ". "); end >= 0 && len(summary) > maxProtoSummary {
		summary = summary[:end+1]
	}
	if len(summary) > maxProtoSummary {
		return ""
	}
	return summary
}

// cutProtoDeprecation removes the paragraph that protoc-gen-go adds to a deprecated declaration.
func cutProtoDeprecation(comment string) (string, bool) {
	before, _, found := strings.Cut(comment, "Deprecated: Marked as deprecated in ")
	return strings.TrimSpace(before), found
}
