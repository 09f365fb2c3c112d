package load

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// typeCheck type-checks a parsed package and the parsed ones that it imports.
// Errors are stored, not reported: only those in a tool's own types matter, and
// the rest are expected, as most imports resolve to empty packages.
func (p *Program) typeCheck(pkg *Package) {
	if pkg.Types != nil || pkg.index == nil {
		return
	}
	pkg.Types = types.NewPackage(pkg.Path, pkg.Name)
	pkg.Info = &types.Info{}
	if pkg.InMainModule {
		pkg.Info.Defs = map[*ast.Ident]types.Object{}
	}
	config := &types.Config{
		IgnoreFuncBodies:         true,
		FakeImportC:              true,
		DisableUnusedImportCheck: true,
		Sizes:                    types.SizesFor("gc", "amd64"), // output must not depend on the machine
		Importer:                 importer{p, pkg},
		Error: func(err error) {
			if e, ok := errors.AsType[types.Error](err); ok {
				pkg.typeErrors = append(pkg.typeErrors, e)
			}
		},
	}
	_ = types.NewChecker(config, p.Fset, pkg.Types, pkg.Info).Files(pkg.Files) // config.Error receives every error
}

type importer struct {
	program *Program
	from    *Package
}

func (im importer) Import(path string) (*types.Package, error) {
	meta := im.from.meta.Imports[path]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case meta == nil || meta.Name == "":
		return nil, errors.New("not found")
	}
	pkg := im.program.packages[meta.ID]
	im.program.typeCheck(pkg)
	if pkg.Types != nil {
		return pkg.Types, nil
	}
	empty := types.NewPackage(pkg.Path, pkg.Name)
	empty.MarkComplete()
	return empty, nil
}

// TypeErrorMessage returns the likely reason that the type of obj could not be resolved.
func (p *Program) TypeErrorMessage(obj types.Object) string {
	pkg := p.packages[obj.Pkg().Path()]
	for _, e := range pkg.typeErrors {
		if isSameLine(p.Position(e.Pos), p.Position(obj.Pos())) {
			return e.Msg
		}
	}
	for _, file := range pkg.Files {
		if file.FileStart > obj.Pos() || obj.Pos() > file.FileEnd {
			continue
		}
		for _, spec := range file.Imports {
			if meta := pkg.meta.Imports[strings.Trim(spec.Path.Value, "\"`")]; meta != nil && len(meta.Errors) > 0 {
				return strings.Join(strings.Fields(meta.Errors[0].Msg), " ")
			}
		}
	}
	return "its declaration has an error"
}

func isSameLine(a, b token.Position) bool { return a.Filename == b.Filename && a.Line == b.Line }
