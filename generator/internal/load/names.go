package load

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"
)

// TakenNames returns the names that a new declaration in the package of files
// could conflict with: those that they declare, and those that they import.
func (p *Program) TakenNames(files []*ast.File) (map[string]token.Position, error) {
	names := map[string]token.Position{}
	for _, file := range files {
		for _, spec := range file.Imports {
			imported, err := p.listImportedNames(spec)
			if err != nil {
				return nil, err
			}
			for _, name := range imported {
				// Generated declarations contain an uppercase letter. Generated imports may
				// share a name such as "time", as each file has its own.
				if name != strings.ToLower(name) {
					names[name] = p.Position(spec.Pos())
				}
			}
		}
	}
	for _, id := range listDeclaredNames(files) {
		names[id.Name] = p.Position(id.Pos())
	}
	return names, nil
}

// listImportedNames returns the names that spec declares in the file scope.
func (p *Program) listImportedNames(spec *ast.ImportSpec) (names []string, err error) {
	path, _ := strconv.Unquote(spec.Path.Value)
	switch pkg := p.packages[path]; {
	case spec.Name != nil && spec.Name.Name != ".":
		return []string{spec.Name.Name}, nil
	case pkg == nil: // only a file that is not built imports it
		return nil, nil
	case spec.Name == nil:
		return []string{pkg.Name}, nil
	default:
		err = p.Parse(pkg)
		for _, id := range listDeclaredNames(pkg.Files) {
			if id.IsExported() {
				names = append(names, id.Name)
			}
		}
		return names, err
	}
}

// listDeclaredNames returns the package-level names that files declare.
func listDeclaredNames(files []*ast.File) (names []*ast.Ident) {
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil {
				names = append(names, fn.Name)
			} else if group, ok := decl.(*ast.GenDecl); ok {
				for _, spec := range group.Specs {
					switch spec := spec.(type) {
					case *ast.TypeSpec:
						names = append(names, spec.Name)
					case *ast.ValueSpec:
						names = append(names, spec.Names...)
					}
				}
			}
		}
	}
	return names
}
