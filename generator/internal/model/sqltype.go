package model

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
)

// The codecs of database types, and the Kind that each one applies to.
const (
	Decimal     Codec = "Decimal"     // Formatted, in arguments
	UUID        Codec = "UUID"        // Formatted
	PGDate      Codec = "PGDate"      // Formatted
	PGInterval  Codec = "PGInterval"  // Formatted
	PGNumeric   Codec = "PGNumeric"   // Number
	PGTime      Codec = "PGTime"      // Formatted
	PGTimestamp Codec = "PGTimestamp" // Time
)

const (
	decimalPath = "github.com/shopspring/decimal"
	pgtypePath  = "github.com/jackc/pgx/v5/pgtype"
)

// pgtypeCodecs has the pgtype scalars whose codec takes the whole struct.
var pgtypeCodecs = map[string]struct {
	kind  Kind
	codec Codec
}{
	"Date": {Formatted, PGDate}, "Interval": {Formatted, PGInterval}, "Numeric": {Number, PGNumeric}, "Time": {Formatted, PGTime},
	"Timestamp": {Time, PGTimestamp}, "Timestamptz": {Time, PGTimestamp},
}

// pgtypeWrappers lists the pgtype scalars whose first field is their value.
var pgtypeWrappers = []string{"Bool", "Float4", "Float8", "Int2", "Int4", "Int8", "Text", "Uint32", "Uint64", "UUID"}

// nullUUIDPaths lists the packages whose NullUUID has a [16]byte field.
var nullUUIDPaths = []string{"github.com/google/uuid", "github.com/gofrs/uuid", "github.com/gofrs/uuid/v5"}

// resolveSQLType sets t.Kind for a decimal or a nullable column type. It takes precedence
// over their marshal methods, which have no schema, unless //tool:type gives them one.
func (g *graph) resolveSQLType(t *Type, at typeUse) bool {
	obj := getTypeName(t.Go)
	if obj == nil || g.getDirectives(t.Go).Has(annotations.Schema) && !g.args.hasDefaultEncoding(t.Go) {
		return false
	}
	isPgtype, known := obj.Pkg().Path() == pgtypePath, pgtypeCodecs[obj.Name()]
	isUUID := isPgtype && obj.Name() == "UUID" || obj.Name() == "NullUUID" && slices.Contains(nullUUIDPaths, obj.Pkg().Path())
	switch {
	case isNamed(t.Go, decimalPath, "Decimal") && g.decoding:
		t.Kind, t.Codec = Formatted, Decimal
	case isNamed(t.Go, decimalPath, "Decimal"):
		t.Kind = Text // MarshalJSON depends on a global variable
	case isPgtype && known.codec != "":
		t.Kind, t.Elem = SQLNull, &Type{Kind: known.kind, Codec: known.codec, Go: t.Go}
	case isUUID:
		field := t.Go.Underlying().(*types.Struct).Field(0)
		t.Kind, t.WrappedField, t.Elem = SQLNull, field.Name(), &Type{Kind: Formatted, Codec: UUID, Go: field.Type()}
	case isPgtype && slices.Contains(pgtypeWrappers, obj.Name()), isNamed(t.Go, decimalPath, "NullDecimal"), g.isNullWrapper(t.Go):
		field := t.Go.Underlying().(*types.Struct).Field(0)
		t.Kind, t.WrappedField = SQLNull, field.Name()
		t.Elem = g.resolveType(field.Type(), at)
		if isPgtype && t.Elem.Kind == Float && !g.decoding { // PostgreSQL stores NaN and the infinities
			t.Elem.Codec = map[int]Codec{32: ProtoFloat32, 64: ProtoFloat}[t.Elem.Bits()]
		}
	default:
		return g.resolveDerivedNull(t, at)
	}
	t.Doc = ""
	return true
}

// resolveDerivedNull sets t.Kind for a struct with no marshal method that is defined
// as one of database/sql's nullable types, or that only embeds one.
func (g *graph) resolveDerivedNull(t *Type, at typeUse) bool {
	structType, ok := t.Go.Underlying().(*types.Struct)
	if !ok || !g.args.hasDefaultEncoding(t.Go) || !g.results.hasDefaultEncoding(t.Go) {
		return false
	}
	prefix := ""
	if structType.NumFields() == 1 && structType.Field(0).Embedded() && structType.Field(0).Exported() && structType.Tag(0) == "" {
		prefix = structType.Field(0).Name() + "."
		structType, ok = structType.Field(0).Type().Underlying().(*types.Struct)
	}
	if !ok || structType.NumFields() != 2 || structType.Field(1).Name() != "Valid" || structType.Field(1).Pkg().Path() != "database/sql" {
		return false
	}
	value := structType.Field(0)
	if prefix != "" && len(g.findSelector(t.Go, []int{0, 0})) == 1 && len(g.findSelector(t.Go, []int{0, 1})) == 1 {
		prefix = "" // no method shadows either field
	}
	t.Kind, t.WrappedField = SQLNull, prefix+value.Name()
	t.Elem = g.resolveType(value.Type(), at)
	return true
}

// isNullWrapper reports whether t has the form of sql.NullString, which sqlc also
// generates for an enum: a NullX with Scan and Value methods, an untagged or generated
// value field, a Valid field and no marshal method.
func (g *graph) isNullWrapper(t types.Type) bool {
	structType, ok := t.Underlying().(*types.Struct)
	if !ok || structType.NumFields() != 2 || !strings.HasPrefix(getTypeName(t).Name(), "Null") {
		return false
	}
	value, valid := structType.Field(0), structType.Field(1)
	return value.Exported() && valid.Name() == "Valid" && types.Identical(valid.Type(), types.Typ[types.Bool]) &&
		(structType.Tag(0) == "" || g.IsGenerated(value)) &&
		declaresMethod(t, "Scan") && declaresMethod(t, "Value") && g.args.hasDefaultEncoding(t) && g.results.hasDefaultEncoding(t)
}

// applySQLNull makes an argument of a nullable column type optional, with null
// for NULL, unless its tag makes it required or gives it a default.
func (f *Field) applySQLNull(keywords annotations.Keywords) {
	if f.Type.Kind == SQLNull && !keywords.Flag("required") && f.Default == nil {
		f.Type = f.Type.wrapOptional()
	}
	if f.Type.Kind == Optional && f.Type.Elem.Kind == SQLNull {
		f.Required = keywords.Flag("required")
	}
}
