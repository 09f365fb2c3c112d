package model

import (
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/validate"
	"github.com/toolgen/toolgen/internal/text/naming"
)

// EnumName is the codec of an integer type with //tool:enum names. Its Kind is String.
const EnumName Codec = "EnumName"

func (g *graph) hasEnumNames(t types.Type) bool {
	return getBasicInfo(t)&types.IsInteger != 0 && g.getDirectives(t).Argument(annotations.Enum) != ""
}

// resolveEnumNames sets t.Kind for an integer type with //tool:enum names.
func (g *graph) resolveEnumNames(t *Type) bool {
	if !g.hasEnumNames(t.Go) {
		return false
	}
	t.Kind, t.Codec, t.Values = String, EnumName, g.collectEnumValues(t.Go)
	if t.Inaccessible == nil {
		t.Name = deriveName(t.Go, "")
	}
	owners := map[string]*types.Const{}
	for i, v := range t.Values {
		name := deriveEnumName(v.declared.Name(), getTypeName(t.Go).Name())
		if other := owners[name]; other != nil {
			g.errorf(v.declared.Pos(), "%s and %s both have the name %q under //tool:enum names; rename one", other.Name(), v.declared.Name(), name)
		}
		owners[name] = v.declared
		t.Values[i].Number, t.Values[i].Value = v.Value, jsontree.NewString(name)
		if v.declared.Pkg() == g.source.Types {
			t.Values[i].Const = v.declared
			g.markReferenced(v.declared)
		}
	}
	return true
}

func (v EnumValue) hasZeroNumber() bool { return v.Number.Decimal().Sign() == 0 }

// filterEnumNames keeps the names whose numbers satisfy a validator rule, as the model does not know the numbers.
func (t *Type) filterEnumNames(translated translation, keepsZero bool) error {
	schema := (&Type{Rules: translated.rules}).RuleSchema()
	if translated.values != nil {
		schema.Set("enum", jsontree.NewArray(translated.values...))
	}
	t.Values = slices.DeleteFunc(slices.Clone(t.Values), func(v EnumValue) bool {
		return validate.Check(schema, v.Number) != nil && (!keepsZero || !v.hasZeroNumber())
	})
	if len(t.Values) == 0 {
		return errUnsatisfiable
	}
	return nil
}

// deriveEnumName returns a constant's name in snake case, without its type's name
// as a prefix or a suffix: "very_high" for PriorityVeryHigh.
func deriveEnumName(constant, typeName string) string {
	name, typeName := naming.Snake(constant), naming.Snake(typeName)
	if rest, ok := strings.CutPrefix(name, typeName); ok && rest != "" && (rest[0] == '_' || unicode.IsDigit(rune(rest[0]))) {
		return strings.TrimPrefix(rest, "_")
	}
	return strings.TrimSuffix(name, "_"+typeName)
}
