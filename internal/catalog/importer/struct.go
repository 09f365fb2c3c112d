package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/schema/normalize"
	"github.com/toolgen/toolgen/internal/text/naming"
)

func isStruct(f *normalize.Alternative) bool {
	return f.Kind == jsontree.Object && f.Enum == nil && (len(f.Properties)+len(f.Required) > 0 || f.Additional.AcceptsNothing())
}

// A field is a key that one or more alternatives of an object declare.
type field struct {
	key      string
	nodes    []*normalize.Node
	required bool
	groups   annotations.Keywords // such as anyof_required=sku
}

// fieldsOf merges alternatives into the fields of one struct. A key that only some of
// them require joins a group for each of those.
func (t *typeMapper) fieldsOf(alternatives []*normalize.Alternative, at typeUse) []*field {
	var fields []*field
	byKey, requiredCounts := map[string]*field{}, map[string]int{}
	add := func(key string, node *normalize.Node) {
		if byKey[key] == nil {
			byKey[key] = &field{key: key}
			fields = append(fields, byKey[key])
		}
		if f := byKey[key]; !slices.Contains(f.nodes, node) {
			f.nodes = append(f.nodes, node)
		}
	}
	for _, f := range alternatives {
		for _, p := range f.Properties {
			add(p.Name, p.Schema)
		}
	}
	for _, f := range alternatives {
		for _, key := range f.Required {
			requiredCounts[key]++
			if byKey[key] == nil {
				t.addNote(Guessed, at.path+jsontree.PointerToken(key), "it is required but not declared, and is now a field")
				add(key, f.Additional)
			}
			byKey[key].required = requiredCounts[key] == len(alternatives)
		}
	}
	grouping := "anyof_required"
	var groups [][]string
	for _, f := range alternatives {
		own := slices.DeleteFunc(slices.Clone(f.Required), func(key string) bool { return byKey[key].required })
		groups = append(groups, own)
		if len(own) == 0 || !t.isInput {
			return fields
		}
		if isOneOf(f) {
			grouping = "oneof_required"
		}
	}
	labels := newNameScope()
	for _, keys := range groups {
		label := labels.uniqueName(toPortableName(keys[0], "group"))
		for _, key := range keys {
			byKey[key].groups = append(byKey[key].groups, annotations.Keyword{Key: grouping, Value: label})
		}
	}
	return fields
}

// sameFields reports whether alternatives differ only in the keys that they require.
func sameFields(alternatives []*normalize.Alternative) bool {
	return !slices.ContainsFunc(alternatives, func(f *normalize.Alternative) bool {
		return !isStruct(f) || !slices.Equal(f.Properties, alternatives[0].Properties)
	})
}

func (t *typeMapper) structType(alternatives []*normalize.Alternative, at typeUse) goType {
	return t.declareShared(alternatives, func(declared *goType) {
		*declared = goType{name: t.newTypeName(at, alternatives[0]), class: composite, partial: true}
		t.declareStruct(declared.name, t.typeDoc(alternatives[0], at), alternatives, t.fieldsOf(alternatives, at), at)
		declared.partial = false
	})
}

// declareArguments declares the struct that the handler takes, if it needs one. It
// also returns the alternative that examples must have.
func (t *typeMapper) declareArguments(own bool) (name string, accepted *normalize.Alternative) {
	at := typeUse{}
	alternatives := normalize.OfKind(t.root.Alternatives(), jsontree.Object)
	switch {
	case len(alternatives) == 0:
		t.addNote(Changed, "", "its arguments are not an object, as they must be, so it takes none")
	case len(alternatives) > 1 && !sameFields(alternatives):
		t.addNote(Changed, "", "its %d sets of arguments are merged, as providers require one object; check them in a Validate method", len(alternatives))
	}
	fields := slices.DeleteFunc(t.fieldsOf(alternatives, at), func(f *field) bool {
		if t.tool.Injects(f.key) && !own {
			t.addNote(Changed, jsontree.PointerToken(f.key), "toolgen adds and handles this parameter itself")
		}
		return t.tool.Injects(f.key)
	})
	accepted = &normalize.Alternative{Kind: jsontree.Object, Additional: normalize.Nothing()}
	for _, f := range fields {
		if t.isValidKey(f.key, at) {
			accepted.Properties = append(accepted.Properties, normalize.Property{Name: f.key, Schema: f.nodes[0]})
		}
		if f.required {
			accepted.Required = append(accepted.Required, f.key)
		}
	}
	if len(fields) == 0 {
		t.noteStructLosses(alternatives, at)
		return "", accepted
	}
	name = t.scope.uniqueName(t.handler + "Args")
	t.declareStruct(name, fmt.Sprintf("// %s holds the arguments of %s.\n", name, t.toolName), alternatives, fields, at)
	return name, accepted
}

func (t *typeMapper) noteStructLosses(alternatives []*normalize.Alternative, at typeUse) {
	for _, f := range alternatives {
		if f.Additional != nil && !f.Additional.AcceptsNothing() {
			t.addNote(Lost, at.path, "undeclared keys are no longer accepted")
		}
		for _, r := range t.collectRules(f, at) {
			t.addNote(Lost, at.path, "%s does not apply to a struct; check it in a Validate method", r.Keyword)
		}
	}
}

// isValidKey reports whether key is valid in a json tag and for every provider.
func (t *typeMapper) isValidKey(key string, at typeUse) bool {
	parameters := jsontree.NewObject().Set("properties", jsontree.NewObject().Set(key, jsontree.NewObject()))
	return isTaggable(key) && (at.path != "" || dialect.CheckNames(t.toolName, parameters) == nil)
}

func isTaggable(key string) bool {
	tag, err := annotations.ParseTag(fmt.Sprintf("json:%q", key+",omitempty"))
	return err == nil && tag.JSON.Name == key && key != ""
}

func (t *typeMapper) declareStruct(name, doc string, alternatives []*normalize.Alternative, fields []*field, at typeUse) {
	t.noteStructLosses(alternatives, at)
	out, goNames, keys := t.addDeclaration(), newNameScope(), newNameScope()
	for _, f := range fields {
		keys.reserveNames(f.key)
	}
	var body strings.Builder
	for _, f := range fields {
		inner := typeUse{path: at.path + jsontree.PointerToken(f.key), name: goNames.uniqueName(toExportedName(f.key, "Field")), owner: name, doc: fieldDoc(f.nodes[0])}
		alternatives, key := normalize.Union(f.nodes...), f.key
		if len(alternatives) == 0 {
			t.addNote(Changed, inner.path, "no value matches its schema, so it is omitted")
			continue
		}
		if !t.isValidKey(key, at) {
			key = keys.uniqueName(toPortableName(key, "field"))
			t.addNote(Changed, inner.path, "Go or some provider rejects this name, so it is now %s", key)
		}
		source := t.formatComment(inner.path, inner.doc) + t.formatField(f, key, alternatives, inner)
		t.remainingWork -= len(source) / bytesPerWorkUnit
		if t.err != nil {
			return
		}
		body.WriteString(source)
	}
	if body.Len() == 0 {
		fmt.Fprintf(out, "%stype %s struct{}\n", doc, name)
	} else {
		fmt.Fprintf(out, "%stype %s struct {\n%s}\n", doc, name, &body)
	}
}

// fieldDoc joins the descriptions of a value and, if they have no type of
// their own to carry one, of its items.
func fieldDoc(node *normalize.Node) string {
	doc := node.Annotation("description").Str()
	if alternatives := node.NotNull(); len(alternatives) == 1 && !slices.ContainsFunc(alternatives[0].Items.Alternatives(), isStruct) {
		if items := alternatives[0].Items.Annotation("description").Str(); !strings.Contains(doc, items) {
			return doc + "\n\nEach item: " + items
		}
	}
	return doc
}

func (t *typeMapper) formatField(f *field, key string, alternatives []*normalize.Alternative, at typeUse) string {
	node := f.nodes[0]
	typ := t.mapType(alternatives, at)
	var keywords annotations.Keywords
	flag := func(set bool, key string) {
		if set && t.isInput {
			keywords = append(keywords, annotations.Keyword{Key: key})
		}
	}
	defaultKeywords := t.buildSampleKeywords("default", alternatives, typ, at, node.Annotation("default"))
	// With a default of null, as Python writes an optional parameter, null is equivalent to absence.
	usesNullable := t.isInput && typ.nullable && !f.required && defaultKeywords == nil && (node == nil || node.Source.Get("default") == nil)
	name := typ.name
	switch {
	case usesNullable:
		name = t.importName(runtimePath, "Nullable") + "[" + typ.name + "]"
	case typ.nullable || typ.partial || !f.required && defaultKeywords == nil && typ.class != text:
		name = typ.nilableName()
	}
	if usesNullable && typ.partial {
		name = t.importName(runtimePath, "Nullable") + "[" + typ.nilableName() + "]"
	}
	flag(f.required && (name != typ.name || defaultKeywords != nil), "required")
	flag(typ.nullable && !usesNullable, "nullable")
	for _, mark := range []string{"deprecated", "readOnly", "writeOnly"} {
		flag(node.Annotation(mark).IsTrue(), mark)
	}
	if t.isInput {
		keywords = slices.Concat(keywords, f.groups, typ.keywords, defaultKeywords,
			t.buildSampleKeywords("example", alternatives, typ, at, append(slices.Clip(node.Annotation("examples").List()), node.Annotation("example"))...))
	}
	if title := oneLine(node.Annotation("title").Str()); title != "" && !isRedundantTitle(title, f.key, alternatives) {
		keywords = append(keywords, annotations.Keyword{Key: "title", Value: title})
	}
	option := ""
	switch {
	case f.required && key == "-":
		option = ","
	case f.required:
	case usesNullable || name == typ.name && typ.class == composite:
		option = ",omitzero"
	default:
		option = ",omitempty"
	}
	return t.keepFormats(keywords.Values("format"), at) + fmt.Sprintf("%s %s %s\n", at.name, name, t.formatTag(key+option, keywords, at))
}

// isRedundantTitle reports whether title only repeats the name of the field or of its
// definition, as library-generated titles do.
func isRedundantTitle(title, key string, alternatives []*normalize.Alternative) bool {
	repeats := func(name string) bool {
		return strings.EqualFold(strings.Join(naming.Words(title), ""), strings.Join(naming.Words(name), ""))
	}
	return repeats(key) || slices.ContainsFunc(alternatives, func(f *normalize.Alternative) bool { return repeats(getDefinitionName(f)) })
}
