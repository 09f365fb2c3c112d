package model

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/annotations"
)

// A scope indexes one package, which may have thousands of enums and unions.
type scope struct {
	constants map[*types.TypeName][]*types.Const // in source order
	byMethod  map[string][]*types.TypeName       // sorted by name; filled for the first union
	variants  map[*types.TypeName]bool           // filled for the first //tool:variant
}

func (b *builder) getScope(pkg *types.Package) *scope {
	if b.scopes[pkg] == nil {
		s := &scope{constants: map[*types.TypeName][]*types.Const{}}
		for _, c := range listDeclared[*types.Const](b, pkg) {
			s.constants[getTypeName(c.Type())] = append(s.constants[getTypeName(c.Type())], c)
		}
		b.scopes[pkg] = s
	}
	return b.scopes[pkg]
}

// listConstants returns the constants of a type that its own package declares.
func (b *builder) listConstants(obj *types.TypeName) []*types.Const {
	return b.getScope(obj.Pkg()).constants[obj]
}

// findImplementers returns the types of an interface's package that implement it.
// One that only embeds an interface delegates its calls, and is not a member.
func (b *builder) findImplementers(iface types.Type) []*types.TypeName {
	pkg := getTypeName(iface).Pkg()
	s := b.getScope(pkg)
	if s.byMethod == nil {
		s.byMethod = indexTypesByMethod(pkg)
	}
	var fewest []*types.TypeName
	for i, fn := range slices.Collect(iface.Underlying().(*types.Interface).Methods()) {
		if having := s.byMethod[fn.Id()]; i == 0 || len(having) < len(fewest) {
			fewest = having
		}
	}
	var members []*types.TypeName
	for _, obj := range fewest {
		if implementsInterface(types.NewPointer(obj.Type()), iface) {
			members = append(members, obj)
		}
	}
	return slices.DeleteFunc(slices.Clone(members), func(obj *types.TypeName) bool { return b.isMixin(obj, members) })
}

// isMixin reports whether a type exists only to be embedded: it is
// unexported, has no //tool:variant, and another member embeds it.
func (b *builder) isMixin(obj *types.TypeName, members []*types.TypeName) bool {
	embedsIt := func(member *types.TypeName) bool {
		structType, ok := member.Type().Underlying().(*types.Struct)
		return ok && member != obj && slices.ContainsFunc(slices.Collect(structType.Fields()), func(field *types.Var) bool {
			return field.Embedded() && getTypeName(deref(field.Type())) == obj
		})
	}
	return !obj.Exported() && !b.Comment(obj).Directives.Has(annotations.Variant) && slices.ContainsFunc(members, embedsIt)
}

func indexTypesByMethod(pkg *types.Package) map[string][]*types.TypeName {
	byMethod := map[string][]*types.TypeName{}
	for _, name := range pkg.Scope().Names() {
		obj, _ := pkg.Scope().Lookup(name).(*types.TypeName)
		if obj == nil || obj.IsAlias() {
			continue
		}
		if named, ok := obj.Type().(*types.Named); ok && named.TypeParams().Len() == 0 {
			for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
				byMethod[method.Obj().Id()] = append(byMethod[method.Obj().Id()], obj)
			}
		}
	}
	return byMethod
}

// isVariant reports whether a type is a member of a union that has a discriminator.
func (b *builder) isVariant(member *types.TypeName) bool {
	s := b.getScope(member.Pkg())
	if s.variants == nil {
		s.variants = map[*types.TypeName]bool{}
		for _, union := range listDeclared[*types.TypeName](b, member.Pkg()) {
			if b.Comment(union).Directives.Argument(annotations.Union) != "" && !union.IsAlias() && types.IsInterface(union.Type()) {
				for _, obj := range b.findImplementers(union.Type()) {
					s.variants[obj] = true
				}
			}
		}
	}
	return s.variants[member]
}
