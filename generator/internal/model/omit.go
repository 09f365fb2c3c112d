package model

import (
	"go/types"
	"slices"
)

// buildOmitConditions returns the conditions under which encoding/json omits a field.
func (g *graph) buildOmitConditions(f *Field, c candidate) (conditions [][]ZeroCheck) {
	addCondition := func(at Selector, zero Zero) {
		if check := (ZeroCheck{at, zero}); !slices.ContainsFunc(conditions, func(reason []ZeroCheck) bool {
			return len(reason) == 1 && reason[0].Zero == zero && slices.Equal(reason[0].Selector, at)
		}) {
			conditions = append(conditions, []ZeroCheck{check})
		}
	}
	for _, pointer := range f.EmbeddedPointers {
		addCondition(pointer, IsNil)
	}
	t, options := c.Type(), c.tag.JSON
	if options.OmitEmpty {
		switch under := t.Underlying().(type) {
		case *types.Struct:
		case *types.Slice, *types.Map:
			addCondition(f.Selector, IsEmpty)
		case *types.Array:
			if under.Len() == 0 {
				addCondition(f.Selector, IsEmpty)
			}
		default:
			addCondition(f.Selector, getZeroKind(t))
		}
	}
	switch method, _ := findMethod(t, "IsZero", isZeroMethod); {
	case !options.OmitZero && f.Type.Kind != Nullable:
	case method != nil:
		if mayBeNil(c.Var) {
			addCondition(f.Selector, IsNil)
		}
		addCondition(f.Selector, IsZeroByMethod)
	case options.OmitEmpty && getZeroKind(t) != IsZeroByComparison: // the omitempty check covers the zero value
	case getZeroKind(t) != IsZeroByComparison:
		addCondition(f.Selector, getZeroKind(t))
	default:
		conditions = append(conditions, g.buildZeroChecks(t, f.Selector, c.at))
	}
	return conditions
}

// getZeroKind returns how a value is tested for zero, ignoring any IsZero method.
func getZeroKind(t types.Type) Zero {
	switch info := getBasicInfo(t); {
	case info&types.IsBoolean != 0:
		return IsFalse
	case info&types.IsNumeric != 0:
		return IsZeroNumber
	case info&types.IsString != 0:
		return IsEmptyString
	case isType[*types.Struct](t.Underlying()) || isType[*types.Array](t.Underlying()):
		return IsZeroByComparison
	}
	return IsNil
}

// buildZeroChecks returns the checks that all pass if a value is zero. A struct
// that is not comparable is checked field by field.
func (g *graph) buildZeroChecks(t types.Type, path Selector, at typeUse) (checks []ZeroCheck) {
	if zero := getZeroKind(t); zero != IsZeroByComparison || types.Comparable(t) {
		return []ZeroCheck{{path, zero}}
	}
	structType, ok := t.Underlying().(*types.Struct)
	if !ok || slices.ContainsFunc(slices.Collect(structType.Fields()), func(f *types.Var) bool { return !g.canAccessField(f) || f.Name() == "_" }) {
		fix := "make the field a pointer"
		if obj := getTypeName(t); obj != nil && g.canEdit(obj) {
			fix = "add an IsZero method to it, or " + fix
		}
		g.reportError(at, "generated code cannot test a %s for zero, as omitzero requires; %s", g.formatType(t), g.suggestFieldFix(at, fix))
		return nil
	}
	for field := range structType.Fields() {
		checks = append(checks, g.buildZeroChecks(field.Type(), append(slices.Clone(path), field.Name()), at)...)
	}
	return checks
}
