package model

import (
	"go/types"
	"reflect"
	"slices"
)

const ruleEmptyStruct = "empty-struct"

// checkEncodableFields rejects a struct that has fields, none of which has a JSON
// key: its data would be lost in a call that succeeds.
func (g *graph) checkEncodableFields(s pendingType, candidates []candidate) {
	if len(candidates) > 0 || s.variant != nil || !g.hasDroppedField(s.Go, nil) || g.isSuppressed(ruleEmptyStruct, getTypeName(s.Go), s.at.decl) {
		return
	}
	if fn, _ := findMethod(s.Go, "Error", errorMethod); fn != nil && !g.decoding {
		return // checkErrorResult decides
	}
	fix := "export its fields, add marshal methods to it"
	if obj := getTypeName(s.Go); obj != nil && !g.canEdit(obj) {
		fix = "use another type"
	}
	g.reportError(s.at, "%s has no field that JSON can encode, so it would always be {}; %s, or add //tool:nolint %s to %s",
		g.formatType(s.Go), fix, ruleEmptyStruct, s.at.decl.Name())
}

// hasDroppedField reports whether a struct with no JSON key has a field that holds
// data, other than one that the user has tagged json:"-". The enclosing structs in
// outer stop the recursion at a cycle.
func (g *graph) hasDroppedField(t types.Type, outer []*types.Struct) bool {
	structType := t.Underlying().(*types.Struct)
	if isProtoMessage(t) || slices.Contains(outer, structType) {
		return false
	}
	for i, field := range slices.Collect(structType.Fields()) {
		switch {
		case field.Name() == "_" || reflect.StructTag(structType.Tag(i)).Get("json") == "-" && g.canEdit(field):
		case !field.Embedded() || !isType[*types.Struct](deref(field.Type()).Underlying()):
			return true
		case g.hasDroppedField(deref(field.Type()), append(outer, structType)):
			return true
		}
	}
	return false
}
