package annotations

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/mod/semver"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/validate"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// These errors complete a sentence that starts with the directive's name.

var errNoArgument = errors.New("needs an argument")

func checkWord(argument string) error {
	if strings.ContainsFunc(argument, unicode.IsSpace) {
		return fmt.Errorf("takes one word, but has %q", argument)
	}
	return nil
}

func checkKey(argument string) error {
	if !IsFieldName(argument) {
		return fmt.Errorf("has %q, which cannot be a JSON field name", argument)
	}
	return checkWord(argument)
}

func checkVersion(argument string) error {
	if v := "v" + argument; semver.Canonical(v) != v || semver.Prerelease(v) != "" {
		return fmt.Errorf("has %q, which is not MAJOR.MINOR.PATCH", argument)
	}
	return nil
}

func checkTimeout(argument string) error {
	if d, err := time.ParseDuration(argument); err != nil || d <= 0 {
		return fmt.Errorf("has %q, which is not a positive duration with a unit", argument)
	}
	return nil
}

func checkObject(argument string) error {
	v, err := jsontree.Parse(argument)
	if err != nil {
		return fmt.Errorf("is not JSON on one line: %w", err)
	}
	if !v.Is(jsontree.Object) {
		return errors.New("is not a JSON object")
	}
	return nil
}

func checkSchema(argument string) error {
	if err := checkObject(argument); err != nil {
		return err
	}
	if err := validate.CheckSupported(jsontree.MustParse(argument)); err != nil {
		return fmt.Errorf("has an unsupported schema: %w", err)
	}
	return nil
}

var errorCodes = []string{
	"auth_failed", "quota_exceeded", "validation_failed", "not_found", "conflict", "timeout", "upstream_failed", "internal",
}

func checkError(argument string) error {
	code, hint := cutWord(argument)
	if !slices.Contains(errorCodes, code) {
		return fmt.Errorf("has the code %q, which is not one of %s", code, strings.Join(errorCodes, ", "))
	}
	if hint == "" {
		return errors.New("has no hint to tell the model what to do next")
	}
	return nil
}

// CodeAndHint returns the parts of a //tool:error directive.
func (d Directive) CodeAndHint() (code, hint string) { return cutWord(d.Argument) }

// Deprecation returns the parts of a //tool:deprecated directive.
func (d Directive) Deprecation() toolspec.Deprecation {
	parsed, _ := parseDeprecation(d.Argument) // Parse has checked it
	return parsed
}

func checkDeprecation(argument string) error {
	_, err := parseDeprecation(argument)
	return err
}

func parseDeprecation(argument string) (d toolspec.Deprecation, err error) {
	parts := map[string]*string{"since": &d.Since, "until": &d.Until, "use": &d.Use}
	for pair := range strings.FieldsSeq(argument) {
		key, value, _ := strings.Cut(pair, "=")
		part := parts[key]
		if part == nil || *part != "" || value == "" {
			return d, fmt.Errorf("has the unexpected %q", pair)
		}
		*part = value
	}
	for _, key := range []string{"since", "until"} {
		if _, err := time.Parse(time.DateOnly, *parts[key]); err != nil {
			return d, fmt.Errorf("needs %s= and a date as YYYY-MM-DD", key)
		}
	}
	if d.Until < d.Since {
		return d, errors.New("has an until= date before its since= date")
	}
	return d, nil
}

// NolintRules returns the rules that a //tool:nolint directive names.
func (d Directive) NolintRules() []string {
	names, _, _ := strings.Cut(d.Argument, "//") // a reason may follow
	return strings.Fields(strings.ReplaceAll(names, ",", " "))
}
