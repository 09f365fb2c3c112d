package model

import (
	"cmp"
	"go/types"
	"slices"
	"strings"
)

// findAccessibleType returns a type identical to t that the tools' package can name, or
// else t and the reason that there is none. An accessible alias may denote an
// inaccessible type.
func (b *builder) findAccessibleType(t types.Type) (types.Type, string) {
	reason := b.explainInaccessibleType(t)
	if alias, ok := t.(*types.Alias); ok && reason != "" {
		return b.findAccessibleType(alias.Rhs())
	}
	return t, reason
}

func (b *builder) explainInaccessibleType(t types.Type) string {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		reason := b.explainInaccessibleObject(t.Obj())
		for arg := range t.TypeArgs().Types() {
			reason = cmp.Or(reason, b.explainInaccessibleType(arg))
		}
		return reason
	case *types.Map:
		return cmp.Or(b.explainInaccessibleType(t.Key()), b.explainInaccessibleType(t.Elem()))
	case *types.Chan, *types.Signature:
		return "it contains a " + b.formatType(t)
	case interface{ Elem() types.Type }:
		return b.explainInaccessibleType(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if !b.canAccessField(field) {
				return "its field " + field.Name() + " is not exported"
			} else if reason := b.explainInaccessibleType(field.Type()); reason != "" {
				return reason
			}
		}
	case *types.Interface:
		if !t.Empty() {
			return "it contains an anonymous interface"
		}
	case *types.Basic:
		if t.Kind() == types.Invalid || t.Kind() == types.UnsafePointer {
			return "it contains a type that toolgen does not resolve"
		}
	}
	return ""
}

// canAccessField reports whether the tools' package may select a field.
func (b *builder) canAccessField(field *types.Var) bool {
	return field.Exported() || field.Pkg() == b.source.Types
}

// explainInaccessibleObject returns why the tools' package cannot refer to obj, or "".
func (b *builder) explainInaccessibleObject(obj types.Object) string {
	if obj.Pkg() == nil || obj.Pkg() == b.source.Types {
		return ""
	}
	if !obj.Exported() {
		return obj.Name() + " is not exported"
	}
	segments := strings.Split(obj.Pkg().Path(), "/")
	for i, segment := range slices.Backward(segments) {
		if segment == "internal" && !strings.HasPrefix(b.source.Path+"/", strings.Join(segments[:i], "/")+"/") {
			return "package " + obj.Pkg().Path() + " is internal"
		}
	}
	return ""
}

// findSelector returns the shortest selector from t to the field at an index
// path, or nil if every selector has an unexported or ambiguous name.
func (b *builder) findSelector(t types.Type, index []int) Selector {
	fields := getFieldsOnPath(t, index)
	for i, field := range slices.Backward(fields) {
		obj, found, _ := types.LookupFieldOrMethod(t, true, b.source.Types, field.Name())
		if _, isField := obj.(*types.Var); !isField || !slices.Equal(found, index[:i+1]) || !b.canAccessField(field) {
			continue
		}
		if i == len(fields)-1 {
			return Selector{field.Name()}
		}
		if rest := b.findSelector(field.Type(), index[i+1:]); rest != nil {
			return append(Selector{field.Name()}, rest...)
		}
	}
	return nil
}

// findEmbeddedPointers returns the embedded fields on an index path that may be nil.
func (b *builder) findEmbeddedPointers(t types.Type, index []int) (pointers []Selector, reachable bool) {
	for i, field := range getFieldsOnPath(t, index) {
		if mayBeNil(field) {
			pointers = append(pointers, b.findSelector(t, index[:i+1]))
		}
	}
	return pointers, !slices.ContainsFunc(pointers, func(s Selector) bool { return s == nil })
}
