package load

import (
	"go/ast"
	"go/types"
	"strconv"
	"strings"
)

// walkProtoField walks a field that protoc-gen-go generated, which may be
// unexported, and reports whether it is one.
func (w *walker) walkProtoField(pkg *Package, file *ast.File, field *ast.Field, tag string) bool {
	switch {
	case strings.HasPrefix(tag, "protobuf_oneof:"):
		// Each wrapper of a oneof has a method with the name of the oneof's interface.
		for _, wrapper := range pkg.index.receivers[types.ExprString(field.Type)] {
			w.walkName(pkg, wrapper, jsonFields)
		}
		return false
	case len(field.Names) != 1:
		return false
	case strings.HasPrefix(field.Names[0].Name, "xxx_hidden_"):
		w.walkExpr(pkg, file, field.Type, jsonFields)
		return true
	}
	// The types of these fields would load the whole protobuf runtime.
	return tag == "" && strings.HasPrefix(types.ExprString(field.Type), "protoimpl.")
}

// A ProtoEnumValue is one value of a protobuf enum.
type ProtoEnumValue struct {
	Name   string
	Number string // in decimal
}

// ListProtoEnumValues returns the entries of the map that protoc-gen-go declares
// from an enum's value names to their numbers. The names of the enum's constants
// cannot replace it, as an option may strip their prefix.
func (p *Program) ListProtoEnumValues(table types.Object) (values []ProtoEnumValue) {
	spec, ok := p.packages[table.Pkg().Path()].index.decls[table.Name()].node.(*ast.ValueSpec)
	if !ok {
		return nil
	}
	for node := range ast.Preorder(spec) {
		if entry, ok := node.(*ast.KeyValueExpr); ok {
			name, _ := strconv.Unquote(types.ExprString(entry.Key))
			values = append(values, ProtoEnumValue{name, types.ExprString(entry.Value)})
		}
	}
	return values
}

// ListFileImports returns the import paths of the file that declares obj. A
// generated file imports the package of each option that its .proto file uses.
func (p *Program) ListFileImports(obj types.Object) (paths []string) {
	for _, spec := range p.packages[obj.Pkg().Path()].index.decls[obj.Name()].file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		paths = append(paths, path)
	}
	return paths
}
