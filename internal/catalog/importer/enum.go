package importer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/normalize"
)

func hasConstants(f *normalize.Alternative) bool {
	return f.Enum != nil && (f.Kind == jsontree.String || f.Integer)
}

var signs = strings.NewReplacer("+", " plus ", "<", " less ", ">", " greater ", "=", " equal ", "!", " not ", "*", " star ", "#", " sharp ")

func (t *typeMapper) mapEnum(f *normalize.Alternative, at typeUse) goType {
	return t.declareShared([]*normalize.Alternative{f}, func(declared *goType) {
		*declared = mapBasicType(f)
		underlying := declared.name
		declared.name = t.newTypeName(at, f)
		t.declareEnum(f, declared.name, underlying, at)
	})
}

func (t *typeMapper) declareEnum(f *normalize.Alternative, name, underlying string, at typeUse) {
	out, doc, mark := t.addDeclaration(), "", ""
	if f.Integer || len(f.Enum) == 1 {
		mark = t.formatDirective(annotations.Enum, "")
	}
	if f.Enum[0].Doc == "" { // otherwise f's description is the doc of its first value
		doc = t.typeDoc(f, at)
	}
	fmt.Fprintf(out, "%stype %s %s\n\nconst (\n", joinHeader(doc, mark), name, underlying)
	for _, c := range f.Enum {
		label, literal := signs.Replace(c.Value.Text), fmt.Sprintf("%q", c.Value.Text)
		if f.Integer {
			label, literal = c.Value.Decimal().String(), c.Value.Decimal().String()
		}
		if rest, negative := strings.CutPrefix(label, "-"); negative {
			label = "minus " + rest
		}
		if label == "" {
			label = "empty"
		}
		if !strings.Contains(at.doc, c.Doc) || len(f.Enum) > 1 {
			out.WriteString(t.formatComment(at.path, c.Doc))
		}
		fmt.Fprintf(out, "%s %s = %s\n", t.scope.uniqueName(name+cmp.Or(toCamelCase(label), "Value")), name, literal)
	}
	out.WriteString(")\n")
}
