package model

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/annotations"
)

// A Binding is a parameter or field that is filled from the caller, and is in no schema.
type Binding struct {
	*Field
	Source    string // "tenant", "user" or "conversation"
	IsInteger bool   // the caller's text is decoded as a number, not as a string
}

// newBinding returns the binding of f, or reports that its type cannot hold an id.
func (b *builder) newBinding(o *override, f *Field) *Binding {
	if f.Type.Kind == Optional { // the caller's value is never NULL
		f.Type = f.Type.Elem
	}
	inner := f.Type.Inner()
	unmarshalText, _ := findMethod(inner.Go, "UnmarshalText", unmarshalMethod)
	switch jsonType := inner.JSONType(); {
	case inner.Kind == Invalid:
	case inner.Kind == JSON && jsonType == "" && unmarshalText != nil:
	case inner.Kind == Bytes || inner.Kind == Duration || jsonType != "string" && jsonType != "integer":
		b.errorf(o.Pos, "//tool:bind cannot fill %s, which is a %s; bind a string, an integer or a type with UnmarshalText", o.target, b.formatType(f.Type.Go))
	}
	return &Binding{Field: f, Source: o.source, IsInteger: inner.JSONType() == "integer" || inner.Kind == Int && inner.Values == nil}
}

// markBoundFields marks the fields that //tool:bind names. They stay among s.Fields
// until extractBindings, so that their validate tags are applied as any other's.
func (b *builder) markBoundFields(s overriddenStruct) {
	for _, o := range s.overrides {
		if o.Name != annotations.Bind || s.Kind != Struct {
			continue
		}
		keyed := slices.DeleteFunc(slices.Clone(s.Fields), func(f *Field) bool { return !o.hasTarget(f.Name, f.getGoName()) })
		keyless := b.findKeylessFields(s, o, keyed)
		s.Fields = append(s.Fields, keyless...)
		for _, f := range slices.Concat(keyed, keyless) {
			if s.IsGrouped(f) {
				b.errorf(o.Pos, "//tool:bind cannot fill %s, which is one of several alternative fields; bind another field", o.target)
			} else if f.boundBy != nil {
				b.errorf(o.Pos, "//tool:bind names %s twice; keep one", o.target)
			}
			f.boundBy, o.isMatched = o, true
		}
	}
}

// extractBindings moves the marked fields of each tool's struct parameters from Fields to Bindings.
func (b *builder) extractBindings() {
	for _, t := range b.pkg.Tools {
		if !t.PlainArgs {
			b.extractStructBindings(cmp.Or(t.Args, &Type{}).Inner())
			continue
		}
		for _, parameter := range t.Args.Fields {
			if b.extractStructBindings(parameter.Type.Inner()) {
				// If the struct could be absent or null, the model could leave the handler without the bound value.
				parameter.Required = true
				if parameter.Type.Kind == Optional {
					parameter.Type = parameter.Type.Elem
				}
			}
		}
	}
}

func (b *builder) extractStructBindings(t *Type) (hasBindings bool) {
	for _, f := range t.Fields {
		if f.boundBy != nil {
			t.Bindings = append(t.Bindings, b.newBinding(f.boundBy, f))
		}
	}
	if t.Bindings != nil {
		t.Fields = slices.DeleteFunc(slices.Clone(t.Fields), func(f *Field) bool { return f.boundBy != nil })
	}
	return t.Bindings != nil
}

func (f *Field) getGoName() string {
	if f.Selector == nil {
		return ""
	}
	if f.Accessor != nil && f.Accessor.Wrapper != nil {
		return f.Accessor.WrappedField
	}
	return f.Selector[len(f.Selector)-1]
}

// findKeylessFields returns the accessible fields that o names and that are not
// among keyed: those tagged json:"-" or hidden, unexported or shadowed.
func (b *builder) findKeylessFields(s overriddenStruct, o *override, keyed []*Field) (found []*Field) {
	var visit func(t types.Type, index []int, outer []*types.Struct)
	visit = func(t types.Type, index []int, outer []*types.Struct) {
		structType, ok := deref(t).Underlying().(*types.Struct)
		if !ok || slices.Contains(outer, structType) || isProtoMessage(deref(t)) {
			return
		}
		for i, field := range slices.Collect(structType.Fields()) {
			path := append(slices.Clone(index), i)
			tag, _ := annotations.ParseTag(structType.Tag(i))
			if !o.hasTarget(field.Name(), tag.JSON.Name, tag.Query.Name) {
				if field.Embedded() && tag.JSON.Name == "" {
					visit(field.Type(), path, append(outer, structType))
				}
				continue
			}
			selector := b.findSelector(s.Go, path)
			if selector != nil && !slices.ContainsFunc(keyed, func(f *Field) bool { return slices.Equal(f.Selector, selector) }) {
				at := typeUse{s.at.path + "." + field.Name(), o.Pos, o.tool.Func, field, s.at.name + field.Name()}
				if f := b.args.newField(s.Type, candidate{Var: field, key: field.Name(), tag: tag, index: path, at: at}); f != nil {
					found = append(found, f)
				}
			}
		}
	}
	visit(s.Go, nil, nil)
	return found
}
