package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/normalize"
	"github.com/toolgen/toolgen/internal/schema/validate"
)

// formatTag returns a struct tag as a Go literal. In keywords, a flag has no value.
func (t *typeMapper) formatTag(jsonTag string, keywords annotations.Keywords, at typeUse) string {
	var pieces []string
	for _, k := range keywords {
		if piece, ok := formatKeyword(k); ok {
			pieces = append(pieces, piece)
		} else {
			t.addNote(Lost, at.path, "a tag cannot contain the %s %.80q", k.Key, k.Value)
		}
	}
	tag := fmt.Sprintf("json:%q", jsonTag)
	if pieces != nil {
		tag += fmt.Sprintf(" jsonschema:%q", strings.Join(pieces, ","))
	}
	return "`" + strings.ReplaceAll(tag, "`", `\x60`) + "`"
}

// keepFormats returns the directive that lets near misses of enforced formats
// generate, or "". Correcting one could reject values that the source accepts.
func (t *typeMapper) keepFormats(names []string, at typeUse) (directive string) {
	for _, name := range names {
		if suggestion := annotations.SuggestFormat(name); suggestion != "" {
			t.addNote(Guessed, at.path, "the format %q is kept but not enforced; write %s to enforce it", name, suggestion)
			directive = t.formatDirective(annotations.Nolint, "unknown-format")
		}
	}
	return directive
}

// formatKeyword writes a keyword so that the tag's own parser reads it back.
func formatKeyword(k annotations.Keyword) (piece string, ok bool) {
	if k.Value == "" && k.Key != "default" && k.Key != "example" && k.Key != "pattern" && k.Key != "format" {
		return k.Key, true
	}
	next := annotations.Keyword{Key: "anchor", Value: "a"} // a placeholder for the next keyword
	for _, value := range []string{k.Value, strings.ReplaceAll(k.Value, ",", `\,`)} {
		piece = k.Key + "=" + value
		tag, err := annotations.ParseTag(fmt.Sprintf("jsonschema:%q", piece+",anchor=a"))
		if err == nil && slices.Equal(tag.Keywords, annotations.Keywords{k, next}) {
			return piece, true
		}
	}
	return "", false
}

// buildSampleKeywords returns the keywords for a default or for examples, if they fit.
func (t *typeMapper) buildSampleKeywords(key string, alternatives []*normalize.Alternative, typ goType, at typeUse, values ...*jsontree.Value) (keywords annotations.Keywords) {
	for _, v := range values {
		if v == nil || v.Is(jsontree.Null) || !t.isInput {
			continue
		}
		if problem := t.describeMismatch(alternatives, v); problem != "" {
			t.addNote(Lost, at.path, "the %s %.80s is omitted, as it does not match the schema: %s", key, v, problem)
			continue
		}
		k := annotations.Keyword{Key: key, Value: v.String()}
		if v.Is(jsontree.String) && (typ.class == text || strings.HasSuffix(typ.name, ".Time")) {
			k.Value = v.Text
		}
		keywords = append(keywords, k)
	}
	return keywords
}

// describeMismatch returns the reason that the Go type for alternatives would reject v, or "".
func (t *typeMapper) describeMismatch(alternatives []*normalize.Alternative, v *jsontree.Value) string {
	if problems := validate.Check((&printer{typeMapper: t, closed: true}).buildSchema(alternatives, typeUse{}), v); problems != nil {
		return fmt.Sprintf("%.200s", problems[0])
	}
	if slices.ContainsFunc(normalize.OfKind(alternatives, v.Kind), func(f *normalize.Alternative) bool { return !fitsGoType(f, normalize.EnumValue{Value: v}) }) {
		return "it is out of range"
	}
	return ""
}

// fitsGoType reports whether the Go type for f can represent every number in values.
func fitsGoType(f *normalize.Alternative, values ...normalize.EnumValue) bool {
	return f.Kind != jsontree.Number || !slices.ContainsFunc(values, func(c normalize.EnumValue) bool {
		_, err := strconv.ParseFloat(c.Value.Text, 64)
		if f.Integer {
			_, err = strconv.ParseInt(c.Value.Decimal().String(), 10, 64)
		}
		return err != nil
	})
}

// collectRules returns the constraints of f that toolgen can enforce, and notes the rest.
func (t *typeMapper) collectRules(f *normalize.Alternative, at typeUse) []normalize.Rule {
	if !t.isInput {
		return slices.DeleteFunc(slices.Clone(f.Rules), func(r normalize.Rule) bool { return r.Keyword != "format" || r.Value.Text != "date-time" })
	}
	kept, lost := partitionRules(f)
	for _, loss := range lost {
		t.addNote(Lost, at.path, "%s", loss)
	}
	return kept
}

// maxCount is the greatest length or count that a tag takes.
const maxCount = 1<<29 - 1

func partitionRules(f *normalize.Alternative) (kept []normalize.Rule, lost []string) {
	if f.Keys != nil && !slices.ContainsFunc(normalize.OfKind(f.Keys.Alternatives(), jsontree.String), (*normalize.Alternative).AcceptsAllOfKind) {
		lost = append(lost, "propertyNames is not enforced; check it in a Validate method")
	}
	for _, r := range f.Rules {
		if r.Opaque() {
			lost = append(lost, opaqueLoss(r.Keyword, f)...)
			continue
		}
		count, _ := r.Value.Int()
		var reason string
		switch err := validate.CheckSupported(jsontree.NewObject().Set(r.Keyword, r.Value)); {
		case r.Keyword == "format" && f.Kind == jsontree.Number:
			reason = "the Go type replaces it"
		case err != nil:
			reason = err.Error()
		case !fitsGoType(f, normalize.EnumValue{Value: r.Value}) || f.Kind != jsontree.Number && count > maxCount:
			reason = "the Go type cannot represent that number"
		case slices.ContainsFunc(kept, func(earlier normalize.Rule) bool { return earlier.Keyword == r.Keyword && earlier.Value.Equal(r.Value) }):
			continue
		case slices.ContainsFunc(kept, func(earlier normalize.Rule) bool { return earlier.Keyword == r.Keyword }):
			reason = "a field can have this keyword only once"
		case slices.ContainsFunc(kept, func(earlier normalize.Rule) bool { return earlier.Contradicts(r) }):
			reason = "it contradicts another bound"
		default:
			kept = append(kept, r)
			continue
		}
		lost = append(lost, fmt.Sprintf("%s %.80s is omitted: %.200s", r.Keyword, r.Value, reason))
	}
	return kept, lost
}

func opaqueLoss(keyword string, f *normalize.Alternative) []string {
	switch {
	case keyword == "oneOf" && isStruct(f): // structs are closed, or have groups
		return nil
	case keyword == "oneOf":
		return []string{"a value that matches several branches of oneOf is now accepted"}
	case keyword == "$ref":
		return []string{"its $ref has no target in this schema and is not fetched, so it is not enforced"}
	case keyword == "type":
		return []string{"its type is not one of JSON Schema's, and is not enforced"}
	}
	return []string{keyword + " is not enforced; check it in a Validate method"}
}
