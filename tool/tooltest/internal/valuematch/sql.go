package valuematch

import (
	"database/sql"
	"reflect"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

func isPgtype(t reflect.Type) bool { return t.PkgPath() == "github.com/jackc/pgx/v5/pgtype" }

// isSQLNull reports whether t is a nullable column type that no method of the user's decodes.
func isSQLNull(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() < 2 || t.Field(t.NumField()-1).Name != "Valid" || !reflect.PointerTo(t).Implements(reflect.TypeFor[sql.Scanner]()) {
		return false
	}
	return isPgtype(t) || strings.HasPrefix(t.Name(), "Null") && !reflect.PointerTo(t).Implements(jsonUnmarshaler) && !reflect.PointerTo(t).Implements(textUnmarshaler)
}

// matchSQLNull compares the Valid field, and the value unless a codec parses it from a string.
func matchSQLNull(got reflect.Value, sent *jsontree.Value, shallow bool) (at string, ok bool) {
	value, isValid := got.Field(0), got.FieldByName("Valid").Bool()
	if !isValid || got.NumField() > 2 || isPgtype(got.Type()) && sent.Is(jsontree.String) && value.Kind() != reflect.String {
		return "", isValid
	}
	return matchValue(value, sent, shallow)
}
