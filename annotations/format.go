package annotations

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/format"
	"github.com/toolgen/toolgen/internal/schema/subschema"
	"github.com/toolgen/toolgen/internal/text/suggest"
)

// formatAliases lists each enforced format, followed by its common synonyms.
var formatAliases = [][]string{
	{"date-time", "rfc3339", "iso8601", "iso-date-time"},
	{"date", "full-date", "iso-date"},
	{"time", "full-time", "iso-time"},
	{"duration"},
	{"email", "email-address"},
	{"hostname", "host"},
	{"ipv4", "ipv4-address"},
	{"ipv6", "ipv6-address"},
	{"uri", "url", "http-url"},
	{"uuid", "guid", "uuid4", "uuidv4", "uuidv7"},
}

// unrelatedFormats are formats in use that are within one edit of an enforced one.
var unrelatedFormats = strings.Fields("iri urn arn ulid cuid ruid suid uid data rate mime tile")

// SuggestFormat returns the enforced format that name is a misspelling or a
// synonym of. It returns "" if name is enforced, or is an unrelated format.
func SuggestFormat(name string) string {
	if format.Sample(name) != "" || slices.Contains(unrelatedFormats, strings.ToLower(name)) {
		return ""
	}
	for _, aliases := range formatAliases {
		if slices.ContainsFunc(aliases, func(alias string) bool { return suggest.IsTypo(name, alias, 0) }) {
			return aliases[0]
		}
	}
	for _, aliases := range formatAliases {
		if suggest.IsTypo(name, aliases[0], 1+len(aliases[0])/8) {
			return aliases[0]
		}
	}
	return ""
}

// FindMisspelledFormats returns the formats, at any depth of schema, for which
// [SuggestFormat] has a suggestion.
func FindMisspelledFormats(schema *jsontree.Value) (names []string) {
	for _, node := range subschema.Walk(schema) {
		if name := node.Get("format").Str(); SuggestFormat(name) != "" {
			names = append(names, name)
		}
	}
	return names
}
