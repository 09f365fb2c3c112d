package effects

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/toolgen/toolgen/annotations"
)

// A program is the user's module and its dependencies.
type program struct {
	ssa      *ssa.Program
	packages map[*types.Package]*packages.Package
	own      []*packages.Package // those of the user's module
	// needsWholeModule is set by a call whose target any package of the module may supply.
	needsWholeModule bool

	declared        map[token.Position]*types.Func // the user's functions and interface methods, by file, line and column
	exempt          map[*types.Func]bool
	built           map[*ssa.Package]bool // false if building it failed
	stores          map[types.Object][]ssa.Value
	implementations map[implementationKey][]*ssa.Function
}

type implementationKey struct {
	receiver types.Type
	method   *types.Func
}

func loadProgram(dir, tags string, patterns []string) (*program, error) {
	goEnv := exec.Command("go", "env", "GOROOT")
	goEnv.Dir = dir
	goRoot, err := goEnv.Output()
	if err != nil {
		return nil, err
	}
	standardDir := filepath.Join(strings.TrimSpace(string(goRoot)), "src") + string(filepath.Separator)
	fset := token.NewFileSet()
	roots, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir, Fset: fset, BuildFlags: []string{"-tags=" + tags},
		ParseFile: func(fset *token.FileSet, filename string, source []byte) (*ast.File, error) {
			file, err := parser.ParseFile(fset, filename, source, parser.ParseComments|parser.SkipObjectResolution)
			if strings.HasPrefix(filename, standardDir) || isOpaqueFile(filename) {
				removeBodies(file, func(*ast.FuncDecl) bool { return true }) // they are most of the time to type-check
			}
			return file, err
		},
	}, patterns...)
	if err != nil {
		return nil, err
	}
	p := &program{
		ssa: ssa.NewProgram(fset, 0), packages: map[*types.Package]*packages.Package{},
		declared: map[token.Position]*types.Func{}, exempt: map[*types.Func]bool{}, built: map[*ssa.Package]bool{},
		stores: map[types.Object][]ssa.Value{}, implementations: map[implementationKey][]*ssa.Function{},
	}
	for pkg := range packages.Postorder(roots) {
		p.packages[pkg.Types] = pkg
		if p.isOwn(pkg.Types) {
			p.own = append(p.own, pkg)
		}
		if p.isFollowed(pkg.Types) {
			removeIllTyped(pkg)
			p.ssa.CreatePackage(pkg.Types, pkg.Syntax, pkg.TypesInfo, true)
		} else {
			p.ssa.CreatePackage(pkg.Types, nil, nil, true)
		}
	}
	for _, pkg := range p.own {
		p.indexDeclarations(pkg)
		p.indexStores(pkg)
	}
	return p, nil
}

// isFollowed reports whether the analysis enters the functions of pkg.
func (p *program) isFollowed(pkg *types.Package) bool {
	loaded := p.packages[pkg]
	return loaded != nil && loaded.Module != nil && (loaded.Module.Main || !isOpaquePackage(pkg.Path()))
}

func (p *program) isOwn(pkg *types.Package) bool {
	loaded := p.packages[pkg]
	return loaded != nil && loaded.Module != nil && loaded.Module.Main
}

func removeBodies(file *ast.File, shouldRemove func(*ast.FuncDecl) bool) {
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && shouldRemove(fn) {
			fn.Body = nil
		}
	}
}

// removeIllTyped drops the code that has type errors, which SSA cannot represent.
// Linting must work before go generate has run, and with stale output.
func removeIllTyped(pkg *packages.Package) {
	hasError := func(node ast.Node) bool {
		return slices.ContainsFunc(pkg.TypeErrors, func(err types.Error) bool { return node.Pos() <= err.Pos && err.Pos < node.End() })
	}
	for _, file := range pkg.Syntax {
		removeBodies(file, func(fn *ast.FuncDecl) bool { return hasError(fn) })
	}
	pkg.TypesInfo.InitOrder = slices.DeleteFunc(pkg.TypesInfo.InitOrder, func(init *types.Initializer) bool { return hasError(init.Rhs) })
}

// buildPackage builds the SSA form of pkg on first use, and reports whether it exists.
func (p *program) buildPackage(pkg *ssa.Package) (ok bool) {
	if ok, tried := p.built[pkg]; tried {
		return ok
	}
	defer func() {
		// The builder panics on a use of a declaration that has a type error.
		ok = recover() == nil
		p.built[pkg] = ok
	}()
	pkg.Build()
	return true
}

func (p *program) indexDeclarations(pkg *packages.Package) {
	addFunction := func(name *ast.Ident, doc *ast.CommentGroup) {
		if fn, ok := pkg.TypesInfo.Defs[name].(*types.Func); ok {
			p.declared[omitOffset(pkg.Fset.PositionFor(name.Pos(), false))] = fn
			p.exempt[fn] = doc != nil && slices.ContainsFunc(doc.List, isExemption)
		}
	}
	for _, file := range pkg.Syntax {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				addFunction(node.Name, node.Doc)
			case *ast.Field:
				for _, name := range node.Names {
					addFunction(name, node.Doc)
				}
			}
		}
	}
}

func isExemption(comment *ast.Comment) bool {
	d, _ := annotations.Parse(comment.Text)
	return d.Name == annotations.Nolint && slices.Contains(d.NolintRules(), Rule)
}

func omitOffset(pos token.Position) token.Position {
	pos.Offset = 0
	return pos
}

func (p *program) findDeclared(pos token.Position) *types.Func { return p.declared[omitOffset(pos)] }

// indexStores records what the user's code assigns to each field and global variable.
func (p *program) indexStores(pkg *packages.Package) {
	compiled := p.ssa.Package(pkg.Types)
	if !p.buildPackage(compiled) {
		return
	}
	functions := []*ssa.Function{compiled.Func("init")}
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				object, _ := pkg.TypesInfo.Defs[decl.Name].(*types.Func)
				if object != nil && p.ssa.FuncValue(object) != nil {
					functions = append(functions, p.ssa.FuncValue(object))
				}
			}
		}
	}
	for i := 0; i < len(functions); i++ {
		functions = append(functions, functions[i].AnonFuncs...)
		for _, block := range functions[i].Blocks {
			for _, instruction := range block.Instrs {
				if store, ok := instruction.(*ssa.Store); ok && getVariable(store.Addr) != nil {
					p.stores[getVariable(store.Addr)] = append(p.stores[getVariable(store.Addr)], store.Val)
				} else if allocation, ok := instruction.(*ssa.Alloc); ok {
					p.indexOmittedFields(allocation)
				}
			}
		}
	}
}

// indexOmittedFields records "" for each string field that a new struct leaves unset,
// so that a request with no method does not take the DELETE of another literal.
func (p *program) indexOmittedFields(allocation *ssa.Alloc) {
	pointer, _ := allocation.Type().Underlying().(*types.Pointer)
	if pointer == nil {
		return
	}
	fields, ok := pointer.Elem().Underlying().(*types.Struct)
	if !ok {
		return
	}
	isAccessed := map[int]bool{}
	for _, use := range *allocation.Referrers() {
		switch use := use.(type) {
		case *ssa.FieldAddr:
			isAccessed[use.Field] = true
		case *ssa.Store:
			if use.Addr == allocation {
				return // a copy of another struct
			}
		}
	}
	for i := range fields.NumFields() {
		if field := fields.Field(i).Origin(); !isAccessed[i] && isString(field.Type()) {
			p.stores[field] = append(p.stores[field], ssa.NewConst(nil, field.Type()))
		}
	}
}

// getVariable returns the field or global variable that address points to, or nil.
func getVariable(address ssa.Value) types.Object {
	switch address := address.(type) {
	case *ssa.Global:
		return address.Object()
	case *ssa.FieldAddr:
		if pointer, ok := address.X.Type().Underlying().(*types.Pointer); ok {
			if fields, ok := pointer.Elem().Underlying().(*types.Struct); ok {
				return fields.Field(address.Field).Origin()
			}
		}
	}
	return nil
}

// findImplementations returns the methods that a call of an interface's method may
// run: those of the user's types, or else, for the user's own interface, those of
// the packages that its package imports. The standard library's interfaces are too
// general for that: most implementations of io.Writer never reach a given call.
func (p *program) findImplementations(receiver types.Type, method *types.Func) []*ssa.Function {
	key := implementationKey{receiver, method}
	methods, cached := p.implementations[key]
	required, _ := receiver.Underlying().(*types.Interface)
	named := getNamed(receiver)
	if cached || required == nil || named != nil && (named.Obj().Pkg() == nil || p.packages[named.Obj().Pkg()].Module == nil) {
		return methods
	}
	p.needsWholeModule = true
	for _, pkg := range p.own {
		methods = append(methods, p.findMethods(pkg.Types, required, method)...)
	}
	if methods == nil && p.isOwn(method.Pkg()) {
		for _, pkg := range method.Pkg().Imports() {
			if p.isFollowed(pkg) {
				methods = append(methods, p.findMethods(pkg, required, method)...)
			}
		}
	}
	p.implementations[key] = methods
	return methods
}

// findMethods returns method as each type of pkg that implements required declares it.
func (p *program) findMethods(pkg *types.Package, required *types.Interface, method *types.Func) (methods []*ssa.Function) {
	for _, name := range pkg.Scope().Names() {
		declared, ok := pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok || declared.IsAlias() || types.IsInterface(declared.Type()) {
			continue
		}
		pointer := types.NewPointer(declared.Type())
		found, _, _ := types.LookupFieldOrMethod(pointer, false, method.Pkg(), method.Name())
		if found, ok := found.(*types.Func); ok && implementsInterface(pointer, required) {
			if fn := p.ssa.FuncValue(found.Origin()); fn != nil {
				methods = append(methods, fn)
			}
		}
	}
	return methods
}

// implementsInterface compares only method names for a generic type, whose type
// arguments are not known here.
func implementsInterface(pointer *types.Pointer, required *types.Interface) bool {
	if named := getNamed(pointer); named == nil || named.TypeParams().Len() == 0 {
		return types.Implements(pointer, required)
	}
	for method := range required.Methods() {
		if found, _, _ := types.LookupFieldOrMethod(pointer, false, method.Pkg(), method.Name()); found == nil {
			return false
		}
	}
	return true
}
