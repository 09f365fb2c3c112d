package emit

import (
	"go/token"
	"go/types"
	"path"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/diag"
	"github.com/toolgen/toolgen/internal/text/naming"
)

// names allocates identifiers that collide with neither the user's nor each other.
type names struct {
	pkg     *Package
	diags   *diag.List
	taken   map[string]bool
	repeats map[string]int // count of numeric suffixes tried, by base name
	locals  map[string]string
	imports map[string]imported // by path
	stems   map[*model.Tool]string
}

type imported struct {
	name    string
	renamed bool
}

func newNames(pkg *Package, diags *diag.List) *names {
	n := &names{pkg, diags, map[string]bool{}, map[string]int{}, map[string]string{}, map[string]imported{}, map[*model.Tool]string{}}
	n.needPredeclared("nil", "true", "false", "len", "error")
	// toolgen's imports are named first, so the less common package gets the alias.
	for _, importPath := range []string{toolPath, adapterPath, decodePath, encodePath, "context", "errors", "time"} {
		n.importName(importPath, path.Base(importPath))
	}
	for _, name := range []string{"c", "d", "e", "v", "key", "member", "ctx", "args", "err", "ok", "mark"} {
		n.getLocalName(name)
	}
	// A handler's name is reserved as the fallback name for its own tool.
	stems := map[string]bool{}
	for _, t := range pkg.Tools {
		stems[naming.Capitalize(t.Func.Name())] = true
	}
	for _, t := range pkg.Tools {
		stem := naming.Camel(t.Name)
		if naming.Snake(t.Func.Name()) == t.Name || !token.IsExported(stem) || stems[stem] {
			stem = naming.Capitalize(t.Func.Name())
		}
		n.stems[t], stems[stem] = stem, true
	}
	return n
}

// needPredeclared reports the predeclared identifiers that the package shadows.
func (n *names) needPredeclared(needed ...string) {
	for _, name := range needed {
		if pos, ok := n.pkg.Declared[name]; ok && !n.taken[name] {
			n.diags.Errorf(pos, "this hides Go's own %s, which generated code needs; rename it", name)
			n.taken[name] = true
		}
	}
}

func (n *names) isFree(name string) bool {
	_, declared := n.pkg.Declared[name]
	return !declared && !n.taken[name] && !token.IsKeyword(name) && types.Universe.Lookup(name) == nil && name != "init" && name != "main"
}

// allocateName returns a new name: base or, failing that, base with a number.
func (n *names) allocateName(base string) string {
	name := base
	for !n.isFree(name) {
		n.repeats[base]++
		name = base + strconv.Itoa(n.repeats[base]+1)
	}
	n.taken[name] = true
	return name
}

// getLocalName returns the name that every function uses for one kind of variable.
// It shadows no name that generated code might refer to.
func (n *names) getLocalName(base string) string {
	if n.locals[base] == "" {
		name := base
		for i := 2; n.taken[name] || n.pkg.Types != nil && n.pkg.Types.Scope().Lookup(name) != nil; i++ {
			name = base + strconv.Itoa(i)
		}
		n.locals[base], n.taken[name] = name, true
	}
	return n.locals[base]
}

// claimExportedName claims a name that users rely on, and so cannot be changed to avoid a collision.
// Two claims to one name are reported at pos.
func (n *names) claimExportedName(base string, pos token.Position) string {
	name := n.pkg.Prefix + base
	if at, ok := n.pkg.Declared[name]; ok {
		n.diags.Errorf(at, "%s is also a name that toolgen generates; rename it, or give toolgen's names a prefix with -prefix", name)
	} else if n.taken[name] {
		n.diags.Errorf(pos, "toolgen would generate %s twice; rename this handler or its tool", name)
	}
	n.taken[name] = true
	return name
}

// importName returns the name under which generated files import a package.
func (n *names) importName(importPath, name string) string {
	if _, ok := n.imports[importPath]; !ok {
		base := name
		if !n.isFree(name) || jen.IsReservedWord(name) {
			base += "pkg"
		}
		alias := n.allocateName(base)
		n.imports[importPath] = imported{alias, alias != name || name != path.Base(importPath)}
	}
	return n.imports[importPath].name
}

func (n *names) nameImports(f *jen.File) {
	for importPath, as := range n.imports {
		if as.renamed {
			f.ImportAlias(importPath, as.name)
		} else {
			f.ImportName(importPath, as.name)
		}
	}
}
