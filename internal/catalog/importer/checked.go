package importer

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/normalize"
)

// mapCheckedType returns a type for alternatives that Go types and tags cannot express.
// The type implements json.Unmarshaler, and the decoder first validates its JSON
// against a //tool:schema directive.
func (t *typeMapper) mapCheckedType(alternatives []*normalize.Alternative, at typeUse) goType {
	if !t.isInput {
		return t.mapUnderlyingType(alternatives, 0)
	}
	if len(alternatives) == 0 {
		return t.declareChecked(alternatives, at)
	}
	return t.declareOnce(alternatives, func(declared *goType) { *declared = t.declareChecked(alternatives, at) })
}

func (t *typeMapper) declareChecked(alternatives []*normalize.Alternative, at typeUse) goType {
	declared := t.mapUnderlyingType(alternatives, 0)
	underlying := declared.name
	declared.name = t.newTypeName(at, &normalize.Alternative{})
	out := t.addDeclaration()
	if t.isInput {
		schema := (&printer{typeMapper: t}).buildSchema(alternatives, at)
		out.WriteString(t.formatDirective(annotations.Schema, formatInlineJSON(schema)) + t.keepFormats(annotations.FindMisspelledFormats(schema), at))
	}
	fmt.Fprintf(out, "type %s %s\n", declared.name, underlying)
	if t.isInput {
		fmt.Fprintf(out, "\nfunc (v *%s) UnmarshalJSON(data []byte) error { return %s(data, (*%s)(v)) }\n", declared.name, t.importName("encoding/json", "Unmarshal"), underlying)
	}
	if underlying == rawMessage {
		fmt.Fprintf(out, "\nfunc (v %s) MarshalJSON() ([]byte, error) { return %s(v).MarshalJSON() }\n", declared.name, underlying)
	}
	return declared
}

const rawMessage = "json.RawMessage"

// mapUnderlyingType returns a type into which encoding/json reads all of the alternatives.
func (t *typeMapper) mapUnderlyingType(alternatives []*normalize.Alternative, depth int) goType {
	mixed := len(alternatives) == 0 || depth > 3 || slices.ContainsFunc(alternatives, func(f *normalize.Alternative) bool {
		return f.Type() != alternatives[0].Type() || f.Kind == jsontree.Null || !fitsGoType(f, f.Enum...)
	})
	switch {
	case !mixed && alternatives[0].Kind == jsontree.Array && len(alternatives) == 1:
		return goType{name: "[]" + t.mapUnderlyingType(alternatives[0].Items.Alternatives(), depth+1).name, class: nilable}
	case mixed || alternatives[0].Kind == jsontree.Array || alternatives[0].Kind == jsontree.Object:
		return goType{name: t.importName("encoding/json", "RawMessage"), class: nilable}
	}
	return mapBasicType(alternatives[0])
}

// A printer converts alternatives to a schema with no references.
type printer struct {
	*typeMapper
	closed  bool // close objects like the generated structs, and add no notes; for validating samples
	parents []*normalize.Alternative
	written int
}

// maxWritten bounds a schema that is written out with no references.
const maxWritten = 2000

func (p *printer) buildSchema(alternatives []*normalize.Alternative, at typeUse) *jsontree.Value {
	var branches []*jsontree.Value
	kinds := map[jsontree.Kind]bool{}
	for _, f := range alternatives {
		if f.Unconstrained() {
			kinds[f.Kind] = true
		}
	}
	if len(kinds) == normalize.KindCount {
		return jsontree.NewObject()
	}
	key := ""
	if objects := normalize.OfKind(alternatives, jsontree.Object); p.closed && len(objects) > 1 && isOneOf(objects[0]) {
		key = findDiscriminator(objects, false) // which the Go union may require
	}
	for _, f := range alternatives {
		branch := p.buildAlternative(f, at)
		if key != "" && !slices.Contains(f.Required, key) {
			branch.Set("required", jsontree.NewStrings(append(slices.Clip(f.Required), key)...))
		}
		branches = append(branches, branch)
	}
	switch {
	case len(branches) == 0:
		return jsontree.MustParse(`{"not":{}}`)
	case len(branches) == 1:
		return branches[0]
	case slices.ContainsFunc(alternatives, func(f *normalize.Alternative) bool { return f.Type() != alternatives[0].Type() }):
		return jsontree.NewObject().Set("anyOf", jsontree.NewArray(branches...))
	}
	return jsontree.NewObject().Set("type", branches[0].Get("type")).Set("anyOf", jsontree.NewArray(branches...))
}

func (p *printer) buildAlternative(f *normalize.Alternative, at typeUse) *jsontree.Value {
	s := jsontree.NewObject().Set("type", jsontree.NewString(f.Type()))
	p.written++
	if slices.Contains(p.parents, f) || len(p.parents) > 20 || p.written > maxWritten {
		if !p.closed {
			p.addNote(Changed, at.path, "it is recursive or too large to inline, so it accepts any %s at this path", f.Type())
		}
		return s
	}
	p.parents = append(p.parents, f)
	defer func() { p.parents = p.parents[:len(p.parents)-1] }()
	rules, _ := partitionRules(f)
	if !p.closed {
		rules = p.collectRules(f, at)
	}
	for _, r := range rules {
		s.Set(r.Keyword, r.Value)
	}
	if f.Enum != nil {
		values := jsontree.NewArray()
		for _, c := range f.Enum {
			values.Items = append(values.Items, c.Value)
		}
		s.Set("enum", values)
	}
	if f.Kind == jsontree.Array {
		s.Set("items", p.buildSubschema(f.Items, at.path+"/*"))
	}
	if len(f.Properties) > 0 {
		properties := jsontree.NewObject()
		for _, property := range f.Properties {
			properties.Members = append(properties.Members, jsontree.Member{Key: property.Name, Value: p.buildSubschema(property.Schema, at.path+jsontree.PointerToken(property.Name))})
		}
		s.Set("properties", properties)
	}
	if len(f.Required) > 0 {
		s.Set("required", jsontree.NewStrings(f.Required...))
	}
	if f.Additional.AcceptsNothing() || p.closed && isStruct(f) {
		s.Set("additionalProperties", jsontree.NewBool(false))
	} else if f.Additional != nil {
		s.Set("additionalProperties", p.buildSubschema(f.Additional, at.path+"/*"))
	}
	return s
}

func (p *printer) buildSubschema(n *normalize.Node, path string) *jsontree.Value {
	s := p.buildSchema(n.Alternatives(), typeUse{path: path})
	if text := n.Annotation("description").Str(); text != "" {
		s.Set("description", jsontree.NewString(text))
	}
	return s
}
