package load

import (
	"cmp"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/annotations"
)

// A walker follows names from the handlers' signatures, and parses each
// package that it reaches. Other packages are never read, such as those of a
// receiver's fields, which often are large client libraries.
type walker struct {
	*Program
	seen map[visit]bool
	err  error

	skippedFields map[string][]skippedField // by folded name
}

type visit struct {
	decl *decl
	mode mode
}

type mode uint8

const (
	jsonFields   mode = iota // only the fields that JSON encodes
	allFields                // unencoded fields too, as omitzero depends on them
	unionMembers             // the members of a union
)

// jsonMethods are the methods that change how a type is decoded or encoded.
var jsonMethods = []string{
	"AppendText", "Error", "IsZero", "MarshalJSON", "MarshalJSONTo", "MarshalText", "UnmarshalJSON", "UnmarshalJSONFrom", "UnmarshalText", "Validate",
}

func newWalker(p *Program) *walker {
	return &walker{Program: p, seen: map[visit]bool{}, skippedFields: map[string][]skippedField{}}
}

// walkPackage walks from the package's directives: for a root all of them, and for
// one of its imports those on errors.
func (w *walker) walkPackage(pkg *Package, isRoot bool) {
	if !w.parsePackage(pkg) {
		return
	}
	for _, name := range pkg.Errors {
		w.walkName(pkg, name.Name, jsonFields)
	}
	if !isRoot {
		return
	}
	for _, file := range pkg.Files {
		for _, handler := range pkg.Handlers {
			if file.FileStart <= handler.Name.Pos() && handler.Name.Pos() < file.FileEnd {
				w.walkHandler(pkg, file, handler)
			}
		}
	}
	for name, d := range pkg.index.decls {
		if spec, ok := d.node.(*ast.TypeSpec); ok && len(pkg.getDirectives(spec)) > 0 {
			w.walkName(pkg, name, jsonFields)
		}
	}
}

func (w *walker) parsePackage(pkg *Package) bool {
	if pkg == nil || pkg.Path == "unsafe" || len(pkg.meta.GoFiles) == 0 {
		return false
	}
	w.err = cmp.Or(w.err, w.Parse(pkg))
	return w.err == nil
}

func (pkg *Package) getDirectives(spec *ast.TypeSpec) annotations.Directives {
	if c := pkg.comments[spec.Name.Pos()]; c != nil {
		return c.Directives
	}
	return nil
}

// walkName walks the declaration of a package-level name, if there is one.
func (w *walker) walkName(pkg *Package, name string, m mode) bool {
	if !w.parsePackage(pkg) || pkg.index.decls[name] == nil {
		return false
	}
	w.walkDecl(pkg, pkg.index.decls[name], m)
	return true
}

func (w *walker) markVisited(d *decl, m mode) bool {
	first := !w.seen[visit{d, m}]
	w.seen[visit{d, m}] = true
	return first
}

func (w *walker) walkDecl(pkg *Package, d *decl, m mode) {
	if !w.markVisited(d, m) {
		return
	}
	switch node := d.node.(type) {
	case *ast.FuncDecl:
		w.walkExpr(pkg, d.file, node.Type, jsonFields)
	case *ast.ValueSpec:
		if !isPlainError(node) {
			w.walkExpr(pkg, d.file, node, jsonFields)
		}
	case *ast.GenDecl:
		w.walkExpr(pkg, d.file, node, jsonFields)
		for _, spec := range node.Specs {
			for _, name := range spec.(*ast.ValueSpec).Names {
				w.walkConstants(pkg, name.Name)
			}
		}
	case *ast.TypeSpec:
		if structType, ok := node.Type.(*ast.StructType); ok && !node.Assign.IsValid() {
			w.walkFields(pkg, d.file, structType, m, false)
		} else {
			w.walkExpr(pkg, d.file, node.Type, m)
		}
		w.walkMethods(pkg, node.Name.Name, jsonMethods)
		w.walkConstants(pkg, node.Name.Name)
		if pkg.getDirectives(node).Has(annotations.Union) {
			w.walkUnion(pkg, d)
		}
	}
}

// isPlainError reports whether spec only calls errors.New or fmt.Errorf, so that
// neither package has to be parsed.
func isPlainError(spec *ast.ValueSpec) bool {
	return spec.Type == nil && !slices.ContainsFunc(spec.Values, func(value ast.Expr) bool {
		call, ok := value.(*ast.CallExpr)
		return !ok || !slices.Contains([]string{"errors.New", "fmt.Errorf"}, types.ExprString(call.Fun))
	})
}

// walkConstants walks the constants that may have the named type, or be computed
// from the named constant.
func (w *walker) walkConstants(pkg *Package, name string) {
	if name != "_" {
		for _, d := range pkg.index.constants[name] {
			w.walkDecl(pkg, d, jsonFields)
		}
	}
}

// walkMethods walks the type's methods that have one of the names.
func (w *walker) walkMethods(pkg *Package, typeName string, names []string) {
	for _, d := range pkg.index.methods[typeName] {
		if slices.Contains(names, d.node.(*ast.FuncDecl).Name.Name) {
			w.walkDecl(pkg, d, jsonFields)
		}
	}
}

func (w *walker) walkExpr(pkg *Package, file *ast.File, root ast.Node, m mode) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			if !w.walkName(pkg, node.Name, m) && types.Universe.Lookup(node.Name) == nil {
				for _, dotted := range w.findImports(pkg, file, ".") {
					w.walkName(dotted, node.Name, m)
				}
			}
		case *ast.SelectorExpr:
			w.walkSelector(pkg, file, node, m)
			return false
		case *ast.StructType:
			w.walkFields(pkg, file, node, m, true)
			return false
		case *ast.IndexExpr: // the generic type may use its argument in an omitzero field
			w.walkExpr(pkg, file, node.Index, allFields)
		case *ast.IndexListExpr:
			for _, index := range node.Indices {
				w.walkExpr(pkg, file, index, allFields)
			}
		case *ast.InterfaceType:
			for _, field := range node.Methods.List {
				if field.Names == nil || slices.Contains(jsonMethods, field.Names[0].Name) {
					w.walkExpr(pkg, file, field.Type, jsonFields)
				}
			}
			return false
		case *ast.Field: // a parameter, whose name refers to no declaration
			w.walkExpr(pkg, file, node.Type, m)
			return false
		case *ast.StarExpr: // a pointer is zero or not whatever it points at
			w.walkExpr(pkg, file, node.X, jsonFields)
			return false
		case *ast.BlockStmt:
			return false
		}
		return true
	})
}

func (w *walker) walkSelector(pkg *Package, file *ast.File, node *ast.SelectorExpr, m mode) {
	if id, ok := node.X.(*ast.Ident); ok {
		for _, imported := range w.findImports(pkg, file, id.Name) {
			w.walkName(imported, node.Sel.Name, m)
			return
		}
	}
	w.walkExpr(pkg, file, node.X, m)
}

// walkFields walks a struct. Generated code names the type of every field of an anonymous one.
func (w *walker) walkFields(pkg *Package, file *ast.File, structType *ast.StructType, m mode, anonymous bool) {
	for _, field := range structType.Fields.List {
		var tag string
		if field.Tag != nil {
			tag, _ = strconv.Unquote(field.Tag.Value)
		}
		if w.walkProtoField(pkg, file, field, tag) {
			continue
		}
		tag = reflect.StructTag(tag).Get("json")
		switch isEncoded := slices.ContainsFunc(field.Names, (*ast.Ident).IsExported) && tag != "-"; {
		case strings.Contains(tag, ",omitzero"):
			w.walkExpr(pkg, file, field.Type, allFields)
		case isEncoded || field.Names == nil || m == allFields || anonymous:
			w.walkExpr(pkg, file, field.Type, m)
		default:
			w.recordSkippedField(pkg, file, field)
		}
	}
}

// findImports returns the packages that file imports under the given name.
func (p *Program) findImports(pkg *Package, file *ast.File, name string) (found []*Package) {
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		meta := pkg.meta.Imports[path]
		if meta != nil && (spec.Name == nil && meta.Name == name || spec.Name != nil && spec.Name.Name == name) {
			found = append(found, p.packages[meta.ID])
		}
	}
	return found
}
