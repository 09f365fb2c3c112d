package effects

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A value is what is known of an SSA value: its possible texts under the key "",
// and those of its fields under keys such as ".0.2". A pointer has the value of
// what it points to, and a prepared statement that of its SQL. nil is unknown.
type value map[string][]string

// Markers in a text.
const (
	unknownText   = "\x00" // any text
	temporaryPath = "\x01" // the path of a temporary file or directory
)

const (
	maxAlternatives = 16
	maxFieldDepth   = 3
	maxCallDepth    = 3 // of calls whose results are evaluated
)

func newValue(texts ...string) value { return value{"": texts} }

func (v value) getTexts() []string {
	if v[""] == nil {
		return []string{unknownText}
	}
	return v[""]
}

// getExact returns the only text that v can have.
func (v value) getExact() (string, bool) {
	if texts := v.getTexts(); len(texts) == 1 && !strings.ContainsAny(texts[0], unknownText+temporaryPath) {
		return texts[0], true
	}
	return "", false
}

func (v value) getField(index int) value {
	field, prefix := value{}, "."+strconv.Itoa(index)
	for path, texts := range v {
		if rest, ok := strings.CutPrefix(path, prefix); ok && (rest == "" || rest[0] == '.') {
			field[rest] = texts
		}
	}
	return field
}

// addAlternative adds other to the possibilities of the part of v at prefix.
func (v value) addAlternative(prefix string, other value) {
	add := func(path string, texts []string) {
		merged := slices.Compact(slices.Sorted(slices.Values(slices.Concat(v[path], texts))))
		v[path] = merged[:min(len(merged), maxAlternatives)]
	}
	add(prefix, other.getTexts())
	for path, texts := range other {
		if path != "" && strings.Count(prefix+path, ".") <= maxFieldDepth {
			add(prefix+path, texts)
		}
	}
}

// evaluateValue returns what is known of v. depth counts the calls whose result is being evaluated.
func (f *frame) evaluateValue(v ssa.Value, depth int) value {
	known, ok := f.values[v]
	if !ok {
		f.values[v] = nil // a loop sees the value as unknown
		known = f.computeValue(v, depth)
		f.values[v] = known
	}
	return known
}

func (f *frame) computeValue(v ssa.Value, depth int) value {
	switch v := v.(type) {
	case *ssa.Const:
		if v.Value != nil && v.Value.Kind() == constant.String {
			return newValue(constant.StringVal(v.Value))
		} else if v.Value != nil {
			return newValue(v.Value.ExactString())
		}
	case *ssa.ChangeType:
		return f.evaluateValue(v.X, depth)
	case *ssa.Convert:
		return f.evaluateValue(v.X, depth)
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return f.evaluateValue(v.X, depth)
		} else if operand, ok := f.evaluateValue(v.X, depth).getExact(); ok && v.Op == token.NOT {
			return newValue(strconv.FormatBool(operand == "false"))
		}
	case *ssa.BinOp:
		return f.evaluateOperation(v, depth)
	case *ssa.Phi:
		merged := value{}
		for i, edge := range v.Edges {
			if f.isReachable(v.Block().Preds[i]) {
				merged.addAlternative("", f.evaluateValue(edge, depth))
			}
		}
		return merged
	case *ssa.Alloc:
		merged := value{}
		f.collectStores(merged, "", v, depth)
		return merged
	case *ssa.Field:
		return f.evaluateValue(v.X, depth).getField(v.Field)
	case *ssa.FieldAddr:
		if field := f.evaluateValue(v.X, depth).getField(v.Field); len(field) > 0 {
			return field
		}
		return f.evaluateVariable(getVariable(v), depth)
	case *ssa.Global:
		return f.evaluateVariable(v.Object(), depth)
	case *ssa.Extract:
		if v.Index == 0 {
			return f.evaluateValue(v.Tuple, depth)
		}
	case *ssa.Call:
		return f.evaluateResult(v.Common(), depth)
	}
	return nil
}

func (f *frame) evaluateOperation(v *ssa.BinOp, depth int) value {
	isConcatenation := v.Op == token.ADD && isString(v.Type())
	if !isConcatenation && v.Op != token.EQL && v.Op != token.NEQ {
		return nil
	}
	left, right := f.evaluateValue(v.X, depth), f.evaluateValue(v.Y, depth)
	if isConcatenation {
		var texts []string
		for _, prefix := range left.getTexts() {
			for _, suffix := range right.getTexts() {
				texts = append(texts, prefix+suffix)
			}
		}
		return newValue(texts[:min(len(texts), maxAlternatives)]...)
	}
	x, isLeftExact := left.getExact()
	y, isRightExact := right.getExact()
	if _, isBasic := v.X.Type().Underlying().(*types.Basic); isBasic && isLeftExact && isRightExact {
		return newValue(strconv.FormatBool((x == y) == (v.Op == token.EQL)))
	}
	return nil
}

// collectStores adds to merged what the function stores at address and in its fields.
func (f *frame) collectStores(merged value, path string, address ssa.Value, depth int) {
	for _, use := range *address.Referrers() {
		switch use := use.(type) {
		case *ssa.Store:
			if use.Addr == address && f.isReachable(use.Block()) {
				merged.addAlternative(path, f.evaluateValue(use.Val, depth))
			}
		case *ssa.FieldAddr:
			f.collectStores(merged, path+"."+strconv.Itoa(use.Field), use, depth)
		}
	}
	// Other code may assign through the pointer, and the zero value may be read first.
	if merged[path] != nil {
		merged.addAlternative(path, nil)
	}
}

// evaluateVariable returns the value of a field or global variable that the user's
// module assigns in one place. With several, it cannot tell which one a read sees.
func (f *frame) evaluateVariable(variable types.Object, depth int) value {
	stored := f.stores[variable]
	if len(stored) != 1 || depth >= maxCallDepth {
		return nil
	}
	owner := f
	if fn := stored[0].Parent(); fn != nil {
		owner = f.getFrame(fn, nil, nil)
	}
	if owner == nil {
		return nil
	}
	merged := value{"": {unknownText}} // a decoder or a flag may also set it
	merged.addAlternative("", owner.evaluateValue(stored[0], depth+1))
	return merged
}

// evaluateResult returns the first result of a call.
func (f *frame) evaluateResult(site *ssa.CallCommon, depth int) value {
	callee := getCallee(site)
	if callee == nil {
		return nil
	}
	switch name := callee.FullName(); {
	case name == "os.CreateTemp" || name == "os.MkdirTemp" || name == "os.TempDir":
		return newValue(temporaryPath)
	case name == "(*os.File).Name" || name == "strings.TrimSpace":
		return appendUnknown(f.evaluateValue(site.Args[0], depth))
	case name == "fmt.Sprintf":
		return f.evaluateFormat(site, depth)
	case name == "path/filepath.Join" || name == "path.Join":
		return f.evaluateJoin(site, depth)
	case name == "(*strings.Builder).String" || name == "(*bytes.Buffer).String":
		return f.evaluateBuilder(site.Args[0], depth)
	case len(site.Args) > 0 && sqlCarrier.MatchString(callee.Name()):
		return appendUnknown(f.evaluateValue(site.Args[len(site.Args)-1], depth))
	}
	results := callee.Signature().Results()
	if site.IsInvoke() || depth >= maxCallDepth || results.Len() == 0 || !f.isOwn(callee.Pkg()) && !isString(results.At(0).Type()) {
		return nil
	}
	called := f.getFrame(site.StaticCallee(), f.evaluateArguments(site.StaticCallee(), site.Args, depth), nil)
	if called == nil {
		return nil
	}
	merged := value{}
	for _, block := range called.fn.Blocks {
		if exit, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok && called.isReachable(block) {
			merged.addAlternative("", called.evaluateValue(exit.Results[0], depth+1))
		}
	}
	return merged
}

// evaluateFormat keeps the format as the text. Only a leading %s is replaced,
// since it may be an SQL verb or a directory.
func (f *frame) evaluateFormat(site *ssa.CallCommon, depth int) value {
	format, _ := f.evaluateValue(site.Args[0], depth).getExact()
	if rest, ok := strings.CutPrefix(format, "%s"); ok {
		if first, _ := f.evaluateVariadic(site, depth); first != nil {
			return newValue(first.getTexts()[len(first.getTexts())-1] + rest + unknownText)
		}
	}
	return appendUnknown(f.evaluateValue(site.Args[0], depth))
}

// evaluateJoin keeps what identifies a temporary path or a log: the first and the last element.
func (f *frame) evaluateJoin(site *ssa.CallCommon, depth int) value {
	first, last := f.evaluateVariadic(site, depth)
	return newValue(slices.Max(first.getTexts()) + unknownText + slices.Max(last.getTexts()))
}

// evaluateVariadic returns the first and the last variadic argument of a call.
func (f *frame) evaluateVariadic(site *ssa.CallCommon, depth int) (first, last value) {
	slice, ok := site.Args[len(site.Args)-1].(*ssa.Slice)
	if !ok || slice.X.Referrers() == nil {
		return nil, nil
	}
	var elements []value
	for _, use := range *slice.X.Referrers() {
		if element, ok := use.(*ssa.IndexAddr); ok && len(*element.Referrers()) == 1 {
			if store, ok := (*element.Referrers())[0].(*ssa.Store); ok {
				stored := store.Val
				if boxed, ok := stored.(*ssa.MakeInterface); ok {
					stored = boxed.X
				}
				elements = append(elements, f.evaluateValue(stored, depth))
			}
		}
	}
	if elements == nil {
		return nil, nil
	}
	return elements[0], elements[len(elements)-1]
}

// evaluateBuilder returns the first string that is written to a local builder.
func (f *frame) evaluateBuilder(builder ssa.Value, depth int) value {
	if _, isLocal := builder.(*ssa.Alloc); !isLocal {
		return nil
	}
	for _, use := range *builder.Referrers() {
		if use, ok := use.(*ssa.Call); ok && getCallee(use.Common()) != nil && getCallee(use.Common()).Name() == "WriteString" {
			return appendUnknown(f.evaluateValue(use.Call.Args[len(use.Call.Args)-1], depth))
		}
	}
	return nil
}

func appendUnknown(v value) value {
	texts := slices.Clone(v.getTexts())
	for i := range texts {
		texts[i] = strings.TrimSuffix(texts[i], unknownText) + unknownText
	}
	return newValue(texts...)
}

// evaluateArguments keeps only the texts that can affect a finding, so that calls
// which differ in other ways share the callee's frame.
func (f *frame) evaluateArguments(callee *ssa.Function, args []ssa.Value, depth int) []value {
	isOwn := callee.Pkg == nil || f.isOwn(callee.Pkg.Pkg)
	if !isOwn && !f.isFollowed(callee.Pkg.Pkg) {
		return nil
	}
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = value{}
		for path, texts := range f.evaluateValue(arg, depth) {
			if slices.ContainsFunc(texts, func(text string) bool { return isSignificant(text) || isOwn && isSelector(text) }) {
				values[i][path] = texts
			}
		}
	}
	return values
}

// isSelector reports whether text is short enough to choose a branch, as a mode or an enum does.
func isSelector(text string) bool { return len(text) <= 24 && !strings.Contains(text, unknownText) }

func isString(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}
