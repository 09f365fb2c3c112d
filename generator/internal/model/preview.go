package model

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// A Preview is the function that a //tool:preview directive names.
type Preview struct {
	Func     *types.Func
	Receiver *Receiver // nil for a function
}

// resolvePreview sets t.Preview. A method of the handler's receiver takes precedence over a function.
func (b *builder) resolvePreview(t *Tool) {
	d, ok := b.Comment(t.Func).Directives.Find(annotations.Preview)
	if !ok {
		return
	}
	var receiver *Receiver
	found := b.source.Types.Scope().Lookup(d.Argument)
	if t.Receiver != nil {
		if method, _, _ := types.LookupFieldOrMethod(t.Receiver.Type.Type(), true, b.source.Types, d.Argument); method != nil {
			found, receiver = method, t.Receiver
		}
	}
	fn, isFunc := found.(*types.Func)
	switch {
	case t.Effect == toolspec.ReadOnly:
		b.errorf(d.Pos, "//tool:preview does not apply to a readonly tool, which nobody confirms; remove it")
	case !isFunc:
		b.errorf(d.Pos, "%s is neither a function of this package nor a method of the handler's receiver; declare it, or correct the name", d.Argument)
	case b.Comment(fn).Directives.Has(annotations.Mutating, annotations.Destructive):
		b.errorf(d.Pos, "%s writes, and a preview runs before anyone has agreed; name a function that only reads", d.Argument)
	case !b.isPreviewSignature(fn.Signature(), t.Func.Signature()):
		b.errorf(d.Pos, "%s has the wrong signature for a preview; it must take %s and return (string, error)", d.Argument, b.formatType(t.Func.Signature().Params()))
	default:
		b.markReferenced(fn)
		if receiver != nil && isPointer(fn.Signature().Recv().Type()) {
			receiver.Pointer = true
		}
		t.Preview = &Preview{fn, receiver}
	}
}

func (b *builder) isPreviewSignature(preview, handler *types.Signature) bool {
	results := preview.Results()
	previewParams, handlerParams := b.listPassedParameters(preview), b.listPassedParameters(handler)
	isVariadic := func(sig *types.Signature, passed []*types.Var) bool {
		return sig.Variadic() && len(passed) == sig.Params().Len()
	}
	return preview.TypeParams().Len() == 0 && isVariadic(preview, previewParams) == isVariadic(handler, handlerParams) &&
		results.Len() == 2 && types.Identical(results.At(0).Type(), types.Typ[types.String]) && isError(results.At(1).Type()) &&
		slices.EqualFunc(previewParams, handlerParams, func(x, y *types.Var) bool { return types.Identical(x.Type(), y.Type()) })
}
