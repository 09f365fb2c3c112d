package model

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/text/naming"
)

// resolveUnion fills in the members of an interface that is marked //tool:union.
func (g *graph) resolveUnion(t *Type, at typeUse) {
	t.Kind, t.Discriminator = Union, g.getDirectives(t.Go).Argument(annotations.Union)
	for _, obj := range g.findImplementers(t.Go) {
		g.markReferenced(obj)
		m := Member{Pointer: !implementsInterface(obj.Type(), t.Go)}
		in := g.enterType(at, obj)
		if t.Discriminator == "" {
			m.Type = g.resolveType(obj.Type(), in)
		} else {
			m.Variant = cmp.Or(g.Comment(obj).Directives.Argument(annotations.Variant), naming.Snake(obj.Name()))
			m.Type = g.newVariantType(obj.Type(), &Field{Name: t.Discriminator, Variant: m.Variant}, in)
			if i := slices.IndexFunc(t.Members, func(other Member) bool { return other.Variant == m.Variant }); i >= 0 {
				g.reportError(in, "%s is also the variant %q; change one with //tool:variant", g.formatType(t.Members[i].Type.Go), m.Variant)
			}
		}
		t.Members = append(t.Members, m)
	}
	if t.Members == nil {
		t.Kind = Invalid
		if !g.isInMainModule(getTypeName(t.Go)) { // the user's own union is reported at its declaration
			g.reportError(at, "the union %s has no members; use another type", g.formatType(t.Go))
		}
	} else if g.decoding && t.Discriminator == "" {
		g.unions = append(g.unions, pendingType{Type: t, at: g.enterType(at, getTypeName(t.Go))})
	}
}

// enterType returns the typeUse inside a named type. The path restarts at a type
// of the user's, so that a diagnostic is identical for every use of it.
func (g *graph) enterType(at typeUse, obj *types.TypeName) typeUse {
	if obj != nil && g.isInMainModule(obj) {
		at.name = naming.Capitalize(obj.Name())
		if g.canEdit(obj) {
			return typeUse{path: obj.Name(), pos: obj.Pos(), decl: obj, obj: obj, name: at.name}
		}
	}
	return at
}

// newVariantType returns the Type of a struct with a discriminator in front, which is
// not the Type that the struct has outside the union.
func (g *graph) newVariantType(goType types.Type, discriminator *Field, at typeUse) *Type {
	g.checkTypeUse(goType, at)
	t := g.newType(goType, at)
	if kind, _, _ := g.findMarshaler(goType); kind != Invalid || !isType[*types.Struct](goType.Underlying()) {
		g.reportError(at, "%s cannot have the discriminator %q; make it a struct with no marshal methods, or remove the discriminator from //tool:union", g.formatType(goType), discriminator.Name)
		return t
	}
	t.Kind, t.Name = Struct, deriveName(goType, "")+"Variant"
	if g.decoding {
		t.Validate = g.findValidation(goType, at)
	}
	g.pendingStructs = append(g.pendingStructs, pendingType{t, at, discriminator})
	return t
}

// implementsInterface is like types.Implements, but does not accept types
// with errors, which are common here: most imports are never read.
func implementsInterface(t, iface types.Type) bool {
	for required := range iface.Underlying().(*types.Interface).Methods() {
		obj, _, _ := types.LookupFieldOrMethod(t, false, required.Pkg(), required.Name())
		fn, ok := obj.(*types.Func)
		if !ok || !types.Identical(fn.Type(), required.Type()) || types.IsInterface(fn.Signature().Recv().Type()) {
			return false
		}
	}
	return true
}

// JSONType returns the JSON type by which a member of a union with no
// discriminator is matched: as JSONType, but an integer is a "number".
func (m Member) JSONType() string {
	if shape := m.Type.JSONType(); shape != "integer" {
		return shape
	}
	return "number"
}

// checkUnionAmbiguity checks that no JSON value matches two members of a union.
func (g *graph) checkUnionAmbiguity(union pendingType) {
	const fixHint = "; add a discriminator, as in //tool:union kind"
	for i, m := range union.Members {
		if shape := m.JSONType(); m.Type.Kind != Invalid && (shape == "" || shape == "null") {
			g.reportError(union.at, "the member %s has no single JSON type; declare one with //tool:schema", g.formatType(m.Type.Go))
			continue
		}
		for _, earlier := range union.Members[:i] {
			x, y := earlier.Type, m.Type
			switch {
			case earlier.JSONType() != m.JSONType() || y.Kind == Invalid:
			case x.Kind != Struct || y.Kind != Struct:
				g.reportError(union.at, "the members %s and %s are both a JSON %s; keep one, or make them structs and add a discriminator, as in //tool:union kind", g.formatType(x.Go), g.formatType(y.Go), m.JSONType())
			case !requiresExtraKey(x, y) && !requiresExtraKey(y, x):
				g.reportError(union.at, "neither of the members %s and %s requires a key that the other lacks"+fixHint, g.formatType(x.Go), g.formatType(y.Go))
			}
		}
	}
}

// requiresExtraKey reports whether x requires a key that y does not have.
func requiresExtraKey(x, y *Type) bool {
	return slices.ContainsFunc(x.Fields, func(f *Field) bool { return f.Required && y.Field(f.Name) == nil })
}
