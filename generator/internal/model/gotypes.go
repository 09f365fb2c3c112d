package model

import (
	"go/types"
	"strings"
)

const runtimePath = "github.com/toolgen/toolgen/tool"

func isType[T types.Type](t types.Type) bool {
	_, ok := types.Unalias(t).(T)
	return ok
}

func isPointer(t types.Type) bool { return isType[*types.Pointer](t) }

func isInvalid(t types.Type) bool { return t.Underlying() == types.Typ[types.Invalid] }

func isError(t types.Type) bool { return types.Identical(t, errorType) }

// deref returns T for *T, and any other type unchanged.
func deref(t types.Type) types.Type {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// getTypeName returns the declaration of a named type, or nil.
func getTypeName(t types.Type) *types.TypeName {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj()
	}
	return nil
}

func isNamed(t types.Type, path, name string) bool {
	obj := getTypeName(t)
	return obj != nil && obj.Name() == name && obj.Pkg().Path() == path
}

// isRawJSON reports whether t is one of the standard library's raw JSON types.
func isRawJSON(t types.Type) bool {
	return getTypeName(t) != nil && strings.HasPrefix(getTypeName(t).Pkg().Path(), "encoding/json")
}

func getBasicInfo(t types.Type) types.BasicInfo {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

// The signatures of the methods that affect generated code.
var (
	errorType = types.Universe.Lookup("error").Type()
	byteSlice = types.NewSlice(types.Typ[types.Byte])

	marshalMethod   = newSignature(nil, byteSlice, errorType)
	appendMethod    = newSignature(byteSlice, byteSlice, errorType)
	unmarshalMethod = newSignature(byteSlice, errorType)
	isZeroMethod    = newSignature(nil, types.Typ[types.Bool])
	errorMethod     = newSignature(nil, types.Typ[types.String])
)

func newSignature(param types.Type, results ...types.Type) *types.Signature {
	tuple := func(list ...types.Type) *types.Tuple {
		var vars []*types.Var
		for _, t := range list {
			if t != nil {
				vars = append(vars, types.NewParam(0, nil, "", t))
			}
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, tuple(param), tuple(results...), false)
}

// lookupMethod returns an exported method that a variable of type t has, and the
// indexes of the embedded fields that it is promoted through.
func lookupMethod(t types.Type, name string) (*types.Func, []int) {
	obj, index, _ := types.LookupFieldOrMethod(t, true, nil, name)
	if fn, ok := obj.(*types.Func); ok {
		return fn, index[:len(index)-1]
	}
	return nil, nil
}

// findMethod is lookupMethod for a method that must have the given signature.
func findMethod(t types.Type, name string, sig *types.Signature) (*types.Func, []int) {
	if fn, index := lookupMethod(t, name); fn != nil && types.Identical(fn.Type(), sig) {
		return fn, index
	}
	return nil, nil
}

// hasMethod reports whether a value of type t has the method, with no need
// to take its address.
func hasMethod(t types.Type, name string, sig *types.Signature) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
	return obj != nil && isType[*types.Signature](obj.Type()) && types.Identical(obj.Type(), sig)
}

// getFieldsOnPath returns the fields that an index path passes through.
func getFieldsOnPath(t types.Type, index []int) []*types.Var {
	fields := make([]*types.Var, len(index))
	for i, n := range index {
		fields[i] = deref(t).Underlying().(*types.Struct).Field(n)
		t = fields[i].Type()
	}
	return fields
}

func mayBeNil(field *types.Var) bool {
	return isPointer(field.Type()) || types.IsInterface(field.Type())
}
