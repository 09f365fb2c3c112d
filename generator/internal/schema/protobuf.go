package schema

import (
	"github.com/toolgen/toolgen/generator/internal/model"
)

const protoDurationPattern = `^-?(0|[1-9][0-9]*)([.][0-9]{1,9})?s$`

// protoNotes describes the JSON forms of the well-known types that no keyword names.
var protoNotes = map[model.Codec]string{
	model.ProtoAny:       `A protobuf message: its fields, and "@type" with its type URL.`,
	model.ProtoDuration:  `Seconds, such as "90s" or "0.5s".`,
	model.ProtoFieldMask: `Comma-separated field paths in lowerCamelCase.`,
}

// buildProtoSchema returns the schema of a protobuf type that differs from that of its Kind, or nil.
func (w *writer) buildProtoSchema(t *model.Type) *node {
	switch {
	case t.Kind == model.ProtoWrapper || t.Codec == model.ProtoMessage:
		return w.buildSchema(t.Elem)
	case w.reading && t.Codec == model.ProtoDuration:
		return &node{Type: "string", Pattern: protoDurationPattern}
	case w.reading:
		return nil
	case t.Codec == model.ProtoEnum || t.Codec == model.EnumName: // a value that has no name is its number
		return &node{AnyOf: []*node{{Type: "string"}, {Type: "integer"}}}
	case t.Codec == model.ProtoFloat || t.Codec == model.ProtoFloat32: // NaN and the infinities are strings
		return &node{AnyOf: []*node{{Type: "number"}, {Type: "string"}}}
	}
	return nil
}
