package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// locateSQLValue returns the location of the value of a SQLNull.
func locateSQLValue(t *model.Type, owner location) location {
	if t.WrappedField == "" {
		return owner
	}
	return owner.locateMember(t.WrappedField)
}

// locateValidField returns the location of the Valid field, which is beside the value. A
// method of the same name may shadow it in a struct that embeds it.
func locateValidField(t *model.Type, owner location) location {
	if embedded, _, ok := strings.Cut(t.WrappedField, "."); ok {
		return owner.locateMember(embedded, "Valid")
	}
	return owner.locateMember("Valid")
}

func (g *generator) readSQLNull(t *model.Type, into location, stem string) jen.Code {
	return jen.Qual(decodePath, "SQLNull").Call(
		g.renderLocal("d"), jen.Id(locateValidField(t, into).pointer), jen.Id(locateSQLValue(t, into).pointer), g.resolveDecoder(t.Elem, stem))
}

func (g *generator) writeSQLNull(t *model.Type, e jen.Code, from location) jen.Code {
	return jen.Qual(encodePath, "SQLNull").Call(e, jen.Id(locateValidField(t, from).value), jen.Id(locateSQLValue(t, from).pointer), g.resolveEncoder(t.Elem))
}
