package annotations

import (
	"errors"
	"fmt"
	"go/token"
	"strings"
)

func checkEnumForm(argument string) error {
	if argument != "names" {
		return fmt.Errorf("has the unexpected %q", argument)
	}
	return nil
}

func checkTypeSchema(argument string) error {
	reference, schema := cutWord(argument)
	if qualifier, name, _ := strings.CutLast(reference, "."); qualifier == "" || !token.IsIdentifier(name) {
		return fmt.Errorf("has %q, which is not PKG.Type", reference)
	}
	if schema == "" {
		return errors.New("has no schema")
	}
	return checkSchema(schema)
}

// ReferenceAndSchema returns the parts of a //tool:type directive.
func (d Directive) ReferenceAndSchema() (reference, schema string) { return cutWord(d.Argument) }
