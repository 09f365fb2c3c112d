package templates

import (
	"slices"

	"golang.org/x/mod/modfile"
)

// openAIModules are the major versions that the OpenAI templates support, newest
// first. The templates import the newest.
var openAIModules = []string{"github.com/openai/openai-go/v4", "github.com/openai/openai-go/v3"}

// selectModuleVersion returns the newest of modules that the service requires
// directly, or else indirectly, so that the glue does not change its major version.
func selectModuleVersion(modules []string, requires []*modfile.Require) string {
	for _, indirect := range []bool{false, true} {
		for _, module := range modules {
			if slices.ContainsFunc(requires, func(r *modfile.Require) bool { return r.Mod.Path == module && r.Indirect == indirect }) {
				return module
			}
		}
	}
	return modules[0]
}
