package annotations

import "strings"

// A QueryTag is gin's form or uri tag, or go-querystring's url tag. It describes
// an argument field that has no json tag.
type QueryTag struct {
	Key      string // "form", "uri" or "url"; "" if the field has none of them
	Name     string // "" leaves the Go name
	Skip     bool
	Optional bool
	Default  string // "" if there is none
}

// parseQueryTag parses the value of a form, uri or url tag. Options other than
// omitempty and default select a URL encoding, which JSON arguments do not have.
func parseQueryTag(key, value string) QueryTag {
	name, options, _ := strings.Cut(value, ",")
	// gin accepts a request without a form field, but a route has all of its uri fields.
	tag := QueryTag{Key: key, Name: strings.TrimSuffix(name, "[]"), Skip: value == "-", Optional: key == "form"}
	for option := range strings.SplitSeq(options, ",") {
		if text, ok := strings.CutPrefix(option, "default="); ok && key != "url" {
			tag.Default = text
		}
		tag.Optional = tag.Optional || option == "omitempty"
	}
	return tag
}
