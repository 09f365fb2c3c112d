package emit

import (
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

const (
	protoPath     = "google.golang.org/protobuf/proto"
	protojsonPath = "google.golang.org/protobuf/encoding/protojson"
)

// locateMember is a field or method of the struct at p.
func (p location) locateMember(names ...string) location {
	return locateField(strings.TrimPrefix(p.pointer, "&"), names)
}

// renderEnumTable refers to one of the maps between a protobuf enum's names and numbers.
func (g *generator) renderEnumTable(t *model.Type, suffix string) jen.Code {
	return g.renderObject(model.LookupBeside(t.Go, types.Unalias(t.Go).(*types.Named).Obj().Name()+suffix))
}

func (g *generator) renderProtojson(name string) *jen.Statement {
	g.importName(protojsonPath, "protojson")
	return jen.Qual(protojsonPath, name)
}

// renderMarshal returns protojson's function that writes what generated code cannot know the type of.
func (g *generator) renderMarshal() jen.Code {
	return g.renderProtojson("MarshalOptions").Values(renderFlag("UseProtoNames", true), renderFlag("AllowPartial", true)).Dot("Marshal")
}

// renderMessage returns the message that a pointer points at as a proto.Message.
func renderMessage(pointer *jen.Statement) jen.Code {
	return pointer.Dot("ProtoReflect").Call().Dot("Interface").Call()
}

// writeExtensions returns the statements that write the extension fields of a message, if it can have any.
func (g *generator) writeExtensions(t *model.Type) []jen.Code {
	if !t.IsExtendable() {
		return nil
	}
	g.importName(protoPath, "proto")
	g.needPredeclared("new")
	write := jen.Qual(encodePath, "ProtoExtensions").Call(g.renderLocal("e"), renderMessage(g.renderLocal("v")), renderMessage(jen.New(g.typeOf(t))),
		jen.Qual(protoPath, "RangeExtensions"), jen.Qual(protoPath, "SetExtension"), g.renderMarshal())
	// The fields parameter cannot name an extension, so any selection excludes them all.
	isProjected := slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return f.Selectable })
	return []jen.Code{g.renderIfSelected(&model.Field{Name: "[extensions]", Selectable: isProjected}, write)}
}

// readProto returns the statements that read an enum or a well-known type, or nil for any other type.
func (g *generator) readProto(t *model.Type, into location, stem string) []jen.Code {
	if t.Kind == model.ProtoWrapper {
		return g.decodeInto(t.Elem, into.locateMember(t.WrappedField), stem)
	}
	call := func(args ...jen.Code) *jen.Statement {
		return jen.Qual(decodePath, string(t.Codec)).Add(renderCall(append([]jen.Code{g.renderLocal("d")}, args...)...))
	}
	var read jen.Code
	switch t.Codec {
	case model.ProtoEnum:
		read = call(append([]jen.Code{jen.Id(into.pointer), g.renderEnumTable(t, "_value")}, g.enumValues(t)...)...)
	case model.ProtoTimestamp, model.ProtoDuration:
		read = call(jen.Id(into.locateMember("Seconds").pointer), jen.Id(into.locateMember("Nanos").pointer))
	case model.ProtoFieldMask:
		read = call(jen.Id(into.locateMember("Paths").pointer))
	case model.ProtoNull:
		read = call(jen.Id(into.pointer))
	case model.ProtoValue:
		read = jen.Id(into.locateMember("Kind").value).Op("=").Add(call(g.renderObject(model.LookupBeside(t.Go, "NewValue")))).Dot("GetKind").Call()
	case model.ProtoAny:
		read = call(renderMessage(into.renderOperand()), g.renderProtojson("Unmarshal"))
	default:
		return nil
	}
	return []jen.Code{read}
}

// writeProto returns the call that writes an enum or a well-known type, or nil for any other type.
func (g *generator) writeProto(t *model.Type, e jen.Code, from location) jen.Code {
	if t.Kind == model.ProtoWrapper {
		return g.writeValue(t.Elem, e, from.locateMember(t.WrappedField))
	}
	write := jen.Qual(encodePath, string(t.Codec))
	switch t.Codec {
	case model.ProtoEnum:
		return write.Call(e, jen.Id(from.pointer), g.renderEnumTable(t, "_name"))
	case model.ProtoTimestamp, model.ProtoDuration:
		return write.Call(e, jen.Id(from.locateMember("Seconds").value), jen.Id(from.locateMember("Nanos").value))
	case model.ProtoFieldMask:
		return write.Call(e, jen.Id(from.locateMember("Paths").value))
	case model.ProtoValue:
		return write.Call(e, from.renderOperand().Dot("AsInterface").Call())
	case model.ProtoAny:
		return write.Call(e, renderMessage(from.renderOperand()), g.renderMarshal())
	case model.ProtoInterface:
		g.importName(protoPath, "proto")
		return write.Types(jen.Qual(protoPath, "Message")).Call(e, jen.Id(from.value), g.renderMarshal())
	}
	return nil
}

// locateMethod is an accessor method of the message that has the field f, in the struct at owner.
func locateMethod(owner location, f *model.Field, name string) *jen.Statement {
	return jen.Id(owner.locateMember(append(f.Selector[:len(f.Selector)-1:len(f.Selector)-1], name)...).value)
}

// assignThroughAccessor returns the statement that sets f, in the struct at owner, to value.
func (g *generator) assignThroughAccessor(owner location, f *model.Field, value jen.Code) jen.Code {
	if wrapper := f.Accessor.Wrapper; wrapper != nil {
		return jen.Id(owner.locateMember(f.Selector...).value).Op("=").Op("&").Add(g.typeOf(wrapper)).Values(renderKeyValue(f.Accessor.WrappedField, value))
	}
	return locateMethod(owner, f, f.Accessor.Set).Call(value)
}

// readThroughAccessor returns the statements that read a field that has an Accessor.
func (g *generator) readThroughAccessor(f *model.Field) []jen.Code {
	value := g.getLocalName("value")
	code := []jen.Code{jen.Var().Id(value).Add(g.typeOf(f.Type))}
	code = append(code, g.decodeInto(f.Type, location{"&" + value, value}, f.Selector[len(f.Selector)-1])...)
	return append(code, g.assignThroughAccessor(locatePointee(g.getLocalName("v")), f, jen.Id(value)))
}

// writeThroughAccessor returns the statement that writes a field that has an Accessor, if it is set.
func (g *generator) writeThroughAccessor(f *model.Field, e jen.Code) jen.Code {
	owner, name := locatePointee(g.getLocalName("v")), g.getLocalName("value")
	value, accessor := location{"&" + name, name}, f.Accessor
	if accessor.Wrapper != nil {
		assertion := jen.Id(owner.locateMember(f.Selector...).value).Assert(jen.Op("*").Add(g.typeOf(accessor.Wrapper)))
		return jen.If(jen.List(jen.Id(name), jen.Id("_")).Op(":=").Add(assertion), jen.Id(name).Op("!=").Nil()).
			Block(g.writeValue(f.Type, e, value.locateMember(accessor.WrappedField)))
	}
	isSet := g.renderNonZeroAt(value, accessor.Zero)
	if accessor.Has != "" {
		isSet = locateMethod(owner, f, accessor.Has).Call()
	}
	return jen.If(jen.Id(name).Op(":=").Add(locateMethod(owner, f, accessor.Get)).Call(), isSet).Block(g.writeValue(f.Type, e, value))
}
