package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/annotations"
)

// A TypeSchema is a //tool:type directive. It applies to the whole package, wherever it stands.
type TypeSchema struct {
	Reference string // as written: "PKG.Type"
	Schema    string
	Pos       token.Pos

	qualifier string // an import path, or the name of a package that the file does not import
	typeName  string
}

// Matches reports whether s names obj.
func (s TypeSchema) Matches(obj *types.TypeName) bool {
	return obj.Name() == s.typeName && (obj.Pkg().Path() == s.qualifier || obj.Pkg().Name() == s.qualifier)
}

func (r commentReader) addTypeSchema(d annotations.Directive) {
	s := TypeSchema{Pos: d.Pos}
	s.Reference, s.Schema = d.ReferenceAndSchema()
	s.qualifier, s.typeName, _ = strings.CutLast(s.Reference, ".")
	for _, file := range r.pkg.Files {
		if containsPos(file, d.Pos) {
			if imported := r.findImports(r.pkg, file, s.qualifier); imported != nil {
				s.qualifier = imported[0].Path
			}
		}
	}
	r.pkg.TypeSchemas = append(r.pkg.TypeSchemas, s)
}

func containsPos(file *ast.File, pos token.Pos) bool {
	return file.FileStart <= pos && pos < file.FileEnd
}
