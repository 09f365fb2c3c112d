package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/schema/subschema"
	"github.com/toolgen/toolgen/internal/text/naming"
)

// secretName matches a snake-case name that ends in a term for a credential. A bare
// "token" or "key" does not match, as most are page tokens and identifiers.
var secretName = regexp.MustCompile(`(^|_)(password|passwd|passphrase|secret|(api|private|secret|signing|encryption)_?key|secret_access_key|` +
	`(access|refresh|auth|api|bearer|session|reset)_?token)(_(hash|digest|salt))?$`)

func checkSecrets(_ *linter, t *lintTarget, report reporter) {
	if t.Output == nil {
		return
	}
	var names []string
	for _, schema := range subschema.Walk(t.Output) {
		for _, property := range schema.Get("properties").Pairs() {
			kind := property.Value.Get("type").Str()
			if kind != "boolean" && kind != "integer" && secretName.MatchString(naming.Snake(property.Key)) && !slices.Contains(names, property.Key) {
				names = append(names, property.Key)
			}
		}
	}
	if names != nil {
		report("", "the result may send a secret to the model; add //tool:omit %s, or accept it with //tool:nolint secret", strings.Join(names, " "))
	}
}
