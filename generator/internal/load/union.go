package load

import (
	"go/ast"
	"go/types"
	"slices"
)

// walkUnion walks every type of the package that could implement the interface:
// one that has a method of it, or that embeds something which might.
func (w *walker) walkUnion(pkg *Package, union *decl) {
	names := w.walkInterfaceMethods(pkg, union)
	var queue []string
	for _, name := range names {
		queue = append(queue, pkg.index.receivers[name]...)
	}
	if sealed := slices.ContainsFunc(names, func(name string) bool { return !ast.IsExported(name) }); !sealed {
		queue = append(queue, pkg.index.embedders[externalType]...)
	}
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name] = true
			w.walkMethods(pkg, name, names)
			w.walkName(pkg, name, jsonFields)
			queue = append(queue, pkg.index.embedders[name]...)
		}
	}
}

// walkInterfaceMethods walks the signatures of an interface's methods, embedded
// ones too, and returns their names.
func (w *walker) walkInterfaceMethods(pkg *Package, d *decl) (names []string) {
	spec, ok := d.node.(*ast.TypeSpec)
	if !ok || !w.markVisited(d, unionMembers) {
		return nil
	}
	defer delete(w.seen, visit{d, unionMembers})
	fields := []*ast.Field{{Type: spec.Type}} // an alias or a redefinition of an interface is equivalent to embedding it
	if iface, ok := spec.Type.(*ast.InterfaceType); ok {
		fields = iface.Methods.List
	}
	for _, field := range fields {
		w.walkExpr(pkg, d.file, field.Type, jsonFields)
		if field.Names != nil {
			names = append(names, field.Names[0].Name)
		} else if name := getBaseName(field.Type); name != nil {
			names = append(names, w.walkEmbeddedMethods(pkg, d.file, field.Type, name.Name)...)
		}
	}
	return names
}

func (w *walker) walkEmbeddedMethods(pkg *Package, file *ast.File, expr ast.Expr, name string) []string {
	owners := append([]*Package{pkg}, w.findImports(pkg, file, ".")...)
	if qualified, ok := expr.(*ast.SelectorExpr); ok {
		owners = w.findImports(pkg, file, types.ExprString(qualified.X))
	}
	for _, owner := range owners {
		if w.parsePackage(owner) && owner.index.decls[name] != nil {
			return w.walkInterfaceMethods(owner, owner.index.decls[name])
		}
	}
	if name == "error" {
		return []string{"Error"}
	}
	return nil
}
