package annotations

import (
	"slices"
	"strings"
	"testing"
)

// FuzzParamAndBind checks that the accessors of an accepted directive, which
// cannot return an error, return valid parts.
func FuzzParamAndBind(f *testing.F) {
	for _, seed := range []string{
		"", "orgID", "orgID tenant", "orgID\tuser", "orgID tenant user", "client -", "opts.state required,enum=open",
		"size optional,minimum=1", `name description=a\,optional`, "name pattern=^(a,b$", "\xff conversation",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, argument string) {
		if d, err := Parse("//tool:param " + argument); err == nil {
			if name, _ := d.Param(); name == "" || !strings.HasPrefix(d.Argument, name) {
				t.Errorf("//tool:param %q has the name %q", argument, name)
			}
		}
		if d, err := Parse("//tool:bind " + argument); err == nil {
			if name, source := d.Bind(); name == "" || !slices.Contains([]string{"tenant", "user", "conversation"}, source) {
				t.Errorf("//tool:bind %q has the name %q and the source %q", argument, name, source)
			}
		}
	})
}
