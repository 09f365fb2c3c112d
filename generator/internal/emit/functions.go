package emit

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/text/naming"
)

// functions are the declarations of one file of decoders or encoders.
type functions struct {
	*names
	verb    string
	declare func(name string, t *model.Type) jen.Code
	byType  map[*model.Type]string
	decls   map[string]jen.Code // the functions, by name
	values  map[string]jen.Code // the patterns and schemas, by name
	vars    map[string]string   // names of variables, by their kind and content
}

func (g *generator) newFunctions(verb string, declare func(string, *model.Type) jen.Code) *functions {
	return &functions{g.names, verb, declare, map[*model.Type]string{}, map[string]jen.Code{}, map[string]jen.Code{}, map[string]string{}}
}

// declareFunction returns the name of t's function, which it declares on first use.
func (fs *functions) declareFunction(t *model.Type, stem string) string {
	if fs.byType[t] == "" {
		name := fs.allocateName(fs.verb + stem)
		fs.byType[t] = name // set first, because the function may be recursive
		fs.decls[name] = fs.declare(name, t)
	}
	return fs.byType[t]
}

// declareVariable returns the name of a variable with the given type and one field
// set. Calls with the same content share one variable.
func (fs *functions) declareVariable(stem, typeName, key, content string, literal jen.Code) *jen.Statement {
	if fs.vars[typeName+content] == "" {
		name := fs.allocateName(naming.Unexport(stem) + typeName)
		fs.vars[typeName+content] = name
		fs.values[name] = jen.Id(name).Op("=").Qual(decodePath, typeName).Values(renderKeyValue(key, literal))
	}
	return jen.Op("&").Id(fs.vars[typeName+content])
}

// sortDeclarations returns the declarations by name, so that reordering the
// source does not change the output.
func (fs *functions) sortDeclarations() (decls []jen.Code) {
	if len(fs.values) > 0 {
		decls = append(decls, jen.Var().Defs(byName(fs.values)...))
	}
	return append(decls, byName(fs.decls)...)
}

func byName(decls map[string]jen.Code) (sorted []jen.Code) {
	for _, name := range slices.Sorted(maps.Keys(decls)) {
		sorted = append(sorted, decls[name])
	}
	return sorted
}
