package model

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/annotations"
)

// A candidate is a Go field that may map to a JSON key.
type candidate struct {
	*types.Var
	key   string
	tag   annotations.Tag
	index []int
	at    typeUse

	declaringType *types.TypeName // nil for an unnamed struct
	proto         *protoField     // nil unless it is a field of a protobuf message
}

// resolveJSONFields returns the fields of a struct that encoding/json uses, in its
// order: those of embedded structs are promoted, and where two have one key
// the shallower takes precedence, then the tagged one; otherwise both are dropped.
func (g *graph) resolveJSONFields(t types.Type, at typeUse) []candidate {
	all := g.dropQueryDuplicates(g.collectCandidates(t, at, nil, nil))
	byKey := map[string][]candidate{}
	for _, c := range all {
		byKey[c.key] = append(byKey[c.key], c)
	}
	return slices.DeleteFunc(all, func(c candidate) bool {
		for _, competitor := range byKey[c.key] {
			if order := cmp.Compare(competitor.getPrecedence(), c.getPrecedence()); order <= 0 && !slices.Equal(competitor.index, c.index) {
				if order == 0 && g.isInMainModule(c.Var) {
					g.reportWarning(c.at, "another field also has the key %q, so encoding/json and toolgen ignore both; rename one key", c.key)
				}
				return true
			}
		}
		return false
	})
}

func (c candidate) getPrecedence() int {
	if c.tag.JSON.Name != "" {
		return 2 * len(c.index)
	}
	return 2*len(c.index) + 1
}

// collectCandidates walks a struct and those that it embeds. The enclosing structs
// in outer stop the recursion at a cycle.
func (g *graph) collectCandidates(t types.Type, at typeUse, index []int, outer []*types.Struct) (found []candidate) {
	if isProtoMessage(t) {
		return g.collectProtoFields(t, at, index)
	}
	structType := t.Underlying().(*types.Struct)
	if slices.Contains(outer, structType) {
		return nil
	}
	at = g.enterType(at, getTypeName(t))
	for i := range structType.NumFields() {
		field := structType.Field(i)
		c := candidate{Var: field, index: append(slices.Clone(index), i), at: typeUse{at.path + "." + field.Name(), at.pos, at.decl, field, at.name + field.Name()}}
		if g.canEdit(field) {
			c.at.pos, c.at.decl = field.Pos(), field
		}
		c.declaringType = getTypeName(t)
		c.tag = g.parseTag(structType.Tag(i), c)
		c.tag = g.applyQueryTag(c)
		c.key = cmp.Or(c.tag.JSON.Name, field.Name())
		embedsStruct := field.Embedded() && isType[*types.Struct](deref(field.Type()).Underlying())
		switch {
		case c.tag.JSON.Skip:
		case field.Embedded() && isInvalid(deref(field.Type())):
			g.reportError(c.at, "its type cannot be resolved (%s); fix that error", g.TypeErrorMessage(field))
		case c.tag.JSON.Unusable != "" && (field.Exported() || embedsStruct):
			g.reportError(c.at, "%s", c.tag.JSON.Unusable)
		case c.tag.JSON.Embed && !embedsStruct && field.Exported():
			if g.canEmbed(t, c) {
				found = append(found, g.collectPromotedFields(c, append(outer, structType))...)
			}
		case embedsStruct && c.tag.JSON.Name == "":
			found = append(found, g.collectPromotedFields(c, append(outer, structType))...)
		case embedsStruct && !field.Exported() && g.needsMethods(c):
			if g.isInMainModule(field) {
				g.reportWarning(c.at, "encoding/json cannot call the methods of an unexported field, so it and toolgen ignore the field; export the embedded type")
			}
		case field.Exported() || embedsStruct:
			found = append(found, c)
		case g.isInMainModule(field) && (c.tag.JSON.Present || c.tag.Keywords != nil):
			g.reportWarning(c.at, "the field is not exported, so its tag has no effect; start its name with an uppercase letter")
		}
	}
	return found
}

// needsMethods reports whether encoding/json has a method to call on a field, in
// either direction.
func (g *graph) needsMethods(c candidate) bool {
	t := deref(c.Type())
	reader, _, _ := g.args.findMarshaler(t)
	writer, _, _ := g.results.findMarshaler(t)
	isZero, _ := findMethod(t, "IsZero", isZeroMethod)
	return reader != Invalid || writer != Invalid || c.tag.JSON.OmitZero && isZero != nil
}

// canEmbed checks a field of owner that only its tag embeds.
func (g *graph) canEmbed(owner types.Type, c candidate) bool {
	inner, _ := lookupMethod(c.Type(), "Validate")
	outer, inherited := lookupMethod(owner, "Validate")
	switch {
	case !isType[*types.Struct](deref(c.Type()).Underlying()):
		g.reportError(c.at, "a tool's objects have fixed keys, so only a struct can have the embed option; %s",
			g.suggestFieldFix(c.at, "give the "+g.formatType(c.Type())+" field a json name instead"))
	case g.decoding && inner != nil && (outer == nil || len(inherited) > 0) &&
		(classifyValidate(inner.Signature()) != nil || !g.isSuppressed(ruleValidateSignature, inner, c.at.decl)):
		g.reportError(c.at, "the embed option does not promote its Validate, which would never run; %s",
			g.suggestFieldFix(c.at, "embed the type in Go, or call it from a Validate of "+g.formatType(owner)))
	default:
		return true
	}
	return false
}

// collectPromotedFields returns the fields that are promoted from an embedded struct.
func (g *graph) collectPromotedFields(c candidate, outer []*types.Struct) []candidate {
	if g.decoding && !c.isHidden() {
		g.checkSchemaMethods(deref(c.Type()), c.at)
	}
	fields := g.collectCandidates(deref(c.Type()), c.at, c.index, outer)
	if g.decoding && !c.isHidden() {
		g.applyEmbeddedValidatorTags(c, fields)
	}
	switch keywords := c.tag.Keywords; {
	case len(keywords) == 1 && keywords.Flag("-"):
		for i := range fields {
			fields[i].tag.Keywords = keywords
		}
	case keywords != nil:
		g.reportError(c.at, "an embedded struct has no key of its own for the jsonschema tag to describe; tag its fields, or give it a json name")
	}
	return fields
}

// parseTag reports every error in the user's own tags. In a dependency's tag it
// reports only an error that would drop the constraints of an argument, or the
// keyword that marks a result's field as hidden.
func (g *graph) parseTag(text string, c candidate) annotations.Tag {
	tag, err := annotations.ParseTag(text)
	switch own := g.isInMainModule(c.Var); {
	case err != nil && own:
		g.reportError(c.at, "%v", err)
	case tag.SchemaError != nil && (g.decoding || hidingKeyword.MatchString(text)) &&
		!tag.JSON.Skip && (c.Exported() || c.Embedded()) && !g.isSuppressed(ruleDependencyTag, c.at.decl):
		g.reportError(c.at, "a dependency's tag is invalid (%v), so its constraints would not be enforced; use a type of your own, or add //tool:nolint %s to %s to ignore them",
			tag.SchemaError, ruleDependencyTag, c.at.decl.Name())
	case own && g.decoding && tag.Foreign != nil && !slices.Contains(parseNolint(g.Comment(c.Var)), ruleForeignTag):
		g.reportWarning(c.at, "toolgen does not read the %s tag; state its rules in the jsonschema tag or a Validate method, or add //tool:nolint foreign-tag", tag.Foreign[0])
	}
	return tag
}
