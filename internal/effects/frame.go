package effects

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// maxFramesPerFunction bounds the analysis of a function that is called with many
// different constants. Further calls share the frame with unknown arguments.
const maxFramesPerFunction = 500

// A frame is a function together with what is known of its arguments.
type frame struct {
	*analyzer
	fn        *ssa.Function
	values    map[ssa.Value]value
	reachable map[*ssa.BasicBlock]bool // nil until it is computed

	scanned bool
	calls   []call
	write   write // the first one in the body, if any
}

type call struct {
	callee *frame
	pos    token.Pos
}

type write struct {
	description, callee string
	pos                 token.Pos
}

// getFrame returns the frame of fn for these arguments and free variables, or nil
// if the analysis does not enter fn.
func (a *analyzer) getFrame(fn *ssa.Function, args, bindings []value) *frame {
	if fn != nil && fn.Origin() != nil {
		fn = fn.Origin()
	}
	if fn == nil || fn.Pkg != nil && (!a.isFollowed(fn.Pkg.Pkg) || !a.buildPackage(fn.Pkg)) || fn.Blocks == nil {
		return nil
	}
	if object, ok := fn.Object().(*types.Func); ok && a.exempt[object.Origin()] {
		return nil
	}
	if a.frames[fn] == nil {
		a.frames[fn] = map[string]*frame{}
	}
	key := fmt.Sprintf("%q %q", args, bindings)
	if a.frames[fn][key] == nil && len(a.frames[fn]) >= maxFramesPerFunction {
		key, args, bindings = "", nil, nil
	}
	if f := a.frames[fn][key]; f != nil {
		return f
	}
	f := &frame{analyzer: a, fn: fn, values: map[ssa.Value]value{}}
	for i, arg := range args[:min(len(args), len(fn.Params))] {
		f.values[fn.Params[i]] = arg
	}
	for i, binding := range bindings[:min(len(bindings), len(fn.FreeVars))] {
		f.values[fn.FreeVars[i]] = binding
	}
	a.frames[fn][key] = f
	f.markReachable()
	return f
}

// markReachable excludes the branches that constant arguments rule out, such as
// the one under "if !dryRun".
func (f *frame) markReachable() {
	reachable := map[*ssa.BasicBlock]bool{}
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		if reachable[block] {
			return
		}
		reachable[block] = true
		successors := block.Succs
		if branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If); ok {
			switch condition, _ := f.evaluateValue(branch.Cond, 0).getExact(); condition {
			case "true":
				successors = successors[:1]
			case "false":
				successors = successors[1:]
			}
		}
		for _, next := range successors {
			visit(next)
		}
	}
	visit(f.fn.Blocks[0])
	f.reachable = reachable
	for v := range f.values {
		if _, isComputed := v.(ssa.Instruction); isComputed {
			delete(f.values, v) // it may include a value from an excluded branch
		}
	}
}

func (f *frame) isReachable(block *ssa.BasicBlock) bool {
	return f.reachable == nil || f.reachable[block]
}

// scanBody finds the frame's calls and its first write, once.
func (f *frame) scanBody() {
	if f.scanned {
		return
	}
	f.scanned = true
	for _, block := range f.fn.Blocks {
		for _, instruction := range block.Instrs {
			if !f.isReachable(block) || f.write.description != "" {
				break
			}
			switch instruction := instruction.(type) {
			case ssa.CallInstruction:
				f.scanCall(instruction.Common(), cmp.Or(instruction.Common().Pos(), instruction.Pos()))
			case *ssa.Store:
				f.write = f.classifyStore(instruction)
			}
			f.scanFunctionValues(instruction)
		}
	}
}

func (f *frame) scanCall(site *ssa.CallCommon, pos token.Pos) {
	callee := getCallee(site)
	if callee != nil && f.exempt[callee] {
		return
	}
	if description := f.classifyCall(callee, site); description != "" {
		f.write = write{description, formatObject(callee), pos}
		return
	}
	switch load, isLoad := site.Value.(*ssa.UnOp); {
	case site.IsInvoke():
		if f.fn.Pkg == nil || f.isOwn(f.fn.Pkg.Pkg) || f.isOwn(site.Method.Pkg()) {
			for _, method := range f.findImplementations(site.Value.Type(), site.Method) {
				f.addCall(method, append([]ssa.Value{site.Value}, site.Args...), pos)
			}
		}
	case isLoad:
		if variable := getVariable(load.X); variable != nil && variable.Exported() && f.isOwn(variable.Pkg()) {
			f.needsWholeModule = true
		}
		for _, stored := range f.stores[getVariable(load.X)] {
			f.addCall(stored, site.Args, pos)
		}
	default:
		f.addCall(site.Value, site.Args, pos)
	}
}

// scanFunctionValues assumes that a function which is passed, stored or returned
// is also called, as by errgroup.Group.Go or a retry loop.
func (f *frame) scanFunctionValues(instruction ssa.Instruction) {
	operands := instruction.Operands(nil)
	switch instruction.(type) {
	case ssa.CallInstruction, *ssa.MakeClosure:
		operands = operands[1:] // the first is the function itself
	}
	for _, operand := range operands {
		f.addCall(*operand, nil, cmp.Or(instruction.Pos(), f.fn.Pos()))
	}
}

// addCall records a call of target, if that is a known function.
func (f *frame) addCall(target ssa.Value, args []ssa.Value, pos token.Pos) {
	var bindings []ssa.Value
	if conversion, ok := target.(*ssa.ChangeType); ok {
		target = conversion.X
	}
	if closure, ok := target.(*ssa.MakeClosure); ok {
		target = closure.Fn
		if closure.Parent() == f.fn {
			bindings = closure.Bindings
		}
	}
	fn, ok := target.(*ssa.Function)
	if !ok {
		return
	}
	if object, ok := fn.Object().(*types.Func); ok && f.writeTools[object] != "" && !f.exempt[object] {
		f.write = write{describeTool(f.writeTools[object]), formatObject(object), pos}
	} else if callee := f.getFrame(fn, f.evaluateArguments(fn, args, 0), f.evaluateArguments(fn, bindings, 0)); callee != nil {
		f.calls = append(f.calls, call{callee, pos})
	}
}

// getCallee returns the function or interface method that site names, or nil.
func getCallee(site *ssa.CallCommon) *types.Func {
	if site.IsInvoke() {
		return site.Method.Origin()
	}
	if fn := site.StaticCallee(); fn != nil {
		if object, ok := fn.Object().(*types.Func); ok {
			return object.Origin()
		}
	}
	return nil
}
