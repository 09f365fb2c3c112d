package annotations

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// optionalFlag matches the flag that //tool:param has in addition to the keys of
// the jsonschema tag. As with required, a space before it makes it part of a sentence.
var optionalFlag = regexp.MustCompile(`(^|[^\\],)optional(,|$)`)

// Param returns the parts of a //tool:param directive.
func (d Directive) Param() (name string, keywords Keywords) {
	name, keywords, _ = parseParam(d.Argument) // Parse has checked it
	return name, keywords
}

func parseParam(argument string) (name string, keywords Keywords, err error) {
	name, text := cutWord(argument)
	if text == "" {
		return "", nil, errors.New("has no description or constraint after the name")
	}
	keywords, err = parseKeywords(optionalFlag.ReplaceAllString(text, "${1}required=false$2"))
	if err != nil {
		return "", nil, fmt.Errorf("has invalid text: %w", err)
	}
	return name, keywords, nil
}

func checkParam(argument string) error {
	_, _, err := parseParam(argument)
	return err
}

// Bind returns the parts of a //tool:bind directive.
func (d Directive) Bind() (name, source string) { return cutWord(d.Argument) }

func checkBind(argument string) error {
	if _, source := cutWord(argument); !slices.Contains([]string{"tenant", "user", "conversation"}, source) {
		return fmt.Errorf("has the source %q, which is not tenant, user or conversation", source)
	}
	return nil
}
