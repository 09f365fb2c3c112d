package model

import "go/types"

// findValidation returns t's Validate method, or nil if it has none that can run.
func (g *graph) findValidation(t types.Type, at typeUse) *Validation {
	fn, index := lookupMethod(t, "Validate")
	if fn == nil {
		if obj, ambiguous, _ := types.LookupFieldOrMethod(t, true, nil, "Validate"); obj == nil && ambiguous != nil {
			fix := "declare a Validate that calls them"
			if name := getTypeName(t); name != nil && !g.canEdit(name) {
				fix = "embed it in a type of yours whose Validate calls them"
			}
			g.reportError(at, "%s embeds several Validate methods, so none is promoted; %s", g.formatType(t), fix)
		}
		return nil
	}
	validation := classifyValidate(fn.Signature())
	if validation == nil {
		return nil // checkValidateSignature reports it
	}
	var reachable bool
	validation.EmbeddedPointers, reachable = g.findEmbeddedPointers(t, index)
	if !reachable {
		g.reportError(at, "%s gets Validate through an unexported pointer that generated code cannot check for nil; wrap it in a type with its own Validate", g.formatType(t))
	}
	return validation
}

// classifyValidate returns how to call a Validate method, or nil if generated
// code cannot supply its parameters or detect failure from its result.
func classifyValidate(sig *types.Signature) *Validation {
	params, results := sig.Params(), sig.Results()
	takesContext := params.Len() == 1 && isNamed(params.At(0).Type(), "context", "Context")
	if params.Len() > 0 && !takesContext || results.Len() != 1 {
		return nil
	}
	result := results.At(0).Type()
	if !hasMethod(result, "Error", errorMethod) {
		return nil
	}
	validation := &Validation{TakesContext: takesContext, ConcreteError: !isError(result)}
	switch result.Underlying().(type) {
	case *types.Slice, *types.Map:
		validation.ErrorList = true
	case *types.Pointer, *types.Interface:
	default:
		return nil
	}
	return validation
}

// checkValidateSignature rejects a Validate method that would never run.
func (g *graph) checkValidateSignature(t types.Type, at typeUse) {
	fn, _ := lookupMethod(t, "Validate")
	if fn == nil || classifyValidate(fn.Signature()) != nil || g.isSuppressed(ruleValidateSignature, fn, getTypeName(t), at.decl) {
		return
	}
	const signatures = "Validate() error or Validate(context.Context) error"
	fix := "declare a type that wraps it and has " + signatures
	at = g.enterType(at, getTypeName(t))
	if g.canEdit(fn) {
		at = g.getMethodSite(fn)
		fix = "declare it as " + signatures
	} else if at.decl == getTypeName(t) {
		fix = "give " + g.formatType(t) + " its own " + signatures
	}
	g.reportError(at, "the Validate method of %s has a signature that toolgen cannot call; %s, or add //tool:nolint %s to %s to skip it",
		g.formatType(getReceiverType(fn)), fix, ruleValidateSignature, at.decl.Name())
}

func getReceiverType(method *types.Func) types.Type { return deref(method.Signature().Recv().Type()) }

// getMethodSite returns the typeUse at a method's declaration.
func (b *builder) getMethodSite(method *types.Func) typeUse {
	return typeUse{path: b.formatType(getReceiverType(method)) + "." + method.Name(), pos: method.Pos(), decl: method, obj: method}
}
