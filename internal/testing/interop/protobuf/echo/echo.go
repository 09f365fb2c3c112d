// Package echo has tools that return their arguments, so that its tests can
// compare the generated decoders and encoders with protojson.
package echo

import (
	"github.com/toolgen/toolgen/internal/testing/interop/protobuf/hybridpb"
	"github.com/toolgen/toolgen/internal/testing/interop/protobuf/opaquepb"
	"github.com/toolgen/toolgen/internal/testing/interop/protobuf/openpb"
)

//go:generate go tool toolgen -dialects anthropic

// EchoOpenTicket returns its argument.
//
//tool:readonly
func EchoOpenTicket(in *openpb.Ticket) *openpb.Ticket { return in }

// EchoOpenFields returns its argument.
//
//tool:readonly
func EchoOpenFields(in *openpb.Fields) *openpb.Fields { return in }

// EchoOpenWellKnown returns its argument.
//
//tool:readonly
func EchoOpenWellKnown(in *openpb.WellKnown) *openpb.WellKnown { return in }

// EchoOpenProto2 returns its argument.
//
//tool:readonly
func EchoOpenProto2(in *openpb.Proto2) *openpb.Proto2 { return in }

// EchoOpenEditions returns its argument.
//
//tool:readonly
func EchoOpenEditions(in *openpb.Editions) *openpb.Editions { return in }

// EchoHybridFields returns its argument.
//
//tool:readonly
func EchoHybridFields(in *hybridpb.Fields) *hybridpb.Fields { return in }

// EchoHybridWellKnown returns its argument.
//
//tool:readonly
func EchoHybridWellKnown(in *hybridpb.WellKnown) *hybridpb.WellKnown { return in }

// EchoHybridEditions returns its argument.
//
//tool:readonly
func EchoHybridEditions(in *hybridpb.Editions) *hybridpb.Editions { return in }

// EchoOpaqueTicket returns its argument.
//
//tool:readonly
func EchoOpaqueTicket(in *opaquepb.Ticket) *opaquepb.Ticket { return in }

// EchoOpaqueFields returns its argument.
//
//tool:readonly
func EchoOpaqueFields(in *opaquepb.Fields) *opaquepb.Fields { return in }

// EchoOpaqueWellKnown returns its argument.
//
//tool:readonly
func EchoOpaqueWellKnown(in *opaquepb.WellKnown) *opaquepb.WellKnown { return in }

// EchoOpaqueProto2 returns its argument.
//
//tool:readonly
func EchoOpaqueProto2(in *opaquepb.Proto2) *opaquepb.Proto2 { return in }

// EchoOpaqueEditions returns its argument.
//
//tool:readonly
func EchoOpaqueEditions(in *opaquepb.Editions) *opaquepb.Editions { return in }
