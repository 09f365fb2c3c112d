// Package effects finds paths from read-only handlers to writes.
//
// It follows calls through the SSA form of the user's module and of its
// dependencies, and tracks constant strings into callees, so that a helper shared
// by GET and DELETE requests is a write only for the second. It prefers missing a
// write to reporting a read.
package effects

import (
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/toolgen/toolgen/catalog"
)

// Rule is the name under which findings are reported and suppressed.
const Rule = "effect-mismatch"

// A Mismatch is a shortest path from a read-only tool to a write.
type Mismatch struct {
	Tool  string
	Pos   token.Position // of the handler
	Write string         // such as "an SQL DELETE"
	Chain []Step
}

// A Step is one call in a path.
type Step struct {
	Pos            token.Position
	Caller, Callee string
}

type analyzer struct {
	*program
	writeTools map[*types.Func]string // a handler, to its tool's name
	writeNames map[string]bool
	frames     map[*ssa.Function]map[string]*frame // by the key of their arguments
}

// Check analyzes the read-only tools, which were loaded from the source of the
// module in dir. It also returns the names of those whose handlers it did not
// find, because tags excludes their files or they are in another module.
func Check(dir, tags string, tools []catalog.Tool) (mismatches []Mismatch, unchecked []string, _ error) {
	reads := slices.DeleteFunc(slices.Clone(tools), func(t catalog.Tool) bool {
		return t.Effect() != catalog.ReadOnly || slices.Contains(t.Origins[""].Nolint, Rule)
	})
	if len(reads) == 0 {
		return nil, nil, nil
	}
	// The handlers' packages and their imports are usually a small part of the module.
	var dirs []string
	for _, t := range tools {
		dirs = append(dirs, filepath.Dir(t.Origins[""].Pos.Filename))
	}
	for _, patterns := range [][]string{slices.Compact(dirs), {"work"}} {
		p, err := loadProgram(dir, tags, patterns)
		if err != nil {
			return nil, nil, fmt.Errorf("loading packages for %s: %w", Rule, err)
		}
		mismatches, unchecked = checkReads(p, tools, reads)
		if !p.needsWholeModule {
			break
		}
	}
	return mismatches, unchecked, nil
}

func checkReads(p *program, tools, reads []catalog.Tool) (mismatches []Mismatch, unchecked []string) {
	a := &analyzer{program: p, writeTools: map[*types.Func]string{}, writeNames: map[string]bool{}, frames: map[*ssa.Function]map[string]*frame{}}
	for _, t := range tools {
		if handler := p.findDeclared(t.Origins[""].Pos); handler != nil && t.Effect() != catalog.ReadOnly {
			a.writeTools[handler], a.writeNames[t.Name] = t.Name, true
		}
	}
	for _, t := range reads {
		handler := p.findDeclared(t.Origins[""].Pos)
		if handler == nil {
			unchecked = append(unchecked, t.Name)
		} else if write, chain := a.findWrite(handler); write != "" {
			mismatches = append(mismatches, Mismatch{t.Name, t.Origins[""].Pos, write, chain})
		}
	}
	return mismatches, unchecked
}

// findWrite searches breadth first from a handler.
func (a *analyzer) findWrite(handler *types.Func) (write string, chain []Step) {
	type arrival struct {
		from *frame
		pos  token.Pos
	}
	var queue []*frame
	arrivals := map[*frame]arrival{}
	enqueue := func(f *frame, how arrival) {
		if _, seen := arrivals[f]; f != nil && !seen {
			arrivals[f], queue = how, append(queue, f)
		}
	}
	for _, fn := range a.resolveHandler(handler) {
		enqueue(a.getFrame(fn, nil, nil), arrival{})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		f.scanBody()
		if f.write.description == "" {
			for _, call := range f.calls {
				enqueue(call.callee, arrival{f, call.pos})
			}
			continue
		}
		write = f.write.description
		for at, callee := (arrival{f, f.write.pos}), f.write.callee; at.from != nil; at = arrivals[at.from] {
			// A wrapper that the compiler would generate has no source to show.
			if caller := formatFunction(at.from.fn); at.from.fn.Syntax() != nil {
				chain, callee = append(chain, Step{a.ssa.Fset.Position(at.pos), caller, callee}), caller
			}
		}
		slices.Reverse(chain)
		return write, chain
	}
	return "", nil
}

func (a *analyzer) resolveHandler(handler *types.Func) []*ssa.Function {
	if receiver := handler.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
		return a.findImplementations(receiver.Type(), handler)
	}
	return []*ssa.Function{a.ssa.FuncValue(handler)}
}

// formatFunction returns a name such as "billing.Service.Refund".
func formatFunction(fn *ssa.Function) string {
	if fn.Parent() != nil {
		return formatFunction(fn.Parent()) + ".func"
	}
	if object, ok := fn.Object().(*types.Func); ok {
		return formatObject(object)
	}
	return fn.Name()
}

func formatObject(fn *types.Func) string {
	if fn.Pkg() == nil {
		return fn.Name()
	}
	if receiver := getReceiverName(fn); receiver != "" {
		return fn.Pkg().Name() + "." + receiver + "." + fn.Name()
	}
	return fn.Pkg().Name() + "." + fn.Name()
}

func getReceiverName(fn *types.Func) string {
	if receiver := fn.Signature().Recv(); receiver != nil {
		if named := getNamed(receiver.Type()); named != nil {
			return named.Obj().Name()
		}
	}
	return ""
}

// getNamed returns the named type that t is or points to, or nil.
func getNamed(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}
