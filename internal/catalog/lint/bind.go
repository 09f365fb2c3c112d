package lint

import (
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/internal/text/naming"
)

// These match snake-case names.
var (
	tenantName     = regexp.MustCompile(`^(current_)?(tenant(_(id|uuid|key|slug))?|(org|organi[sz]ation|workspace)_(id|uuid))$`)
	actingUserName = regexp.MustCompile(`^((current|acting|calling|requesting|authenticated|auth|session|logged_in)_user(_(id|uuid))?|(actor|caller|requester|principal)_(user_)?(id|uuid))$`)
	userIDName     = regexp.MustCompile(`^user_(id|uuid)$`)
	// userSubject matches a tool that acts on a user, whose user id is therefore an ordinary argument.
	userSubject = regexp.MustCompile(`(^|_)(user|member|membership|assign|unassign)s?(_|$)`)
)

func checkBindings(_ *linter, t *lintTarget, report reporter) {
	for _, p := range t.parameters {
		// //tool:bind reaches a parameter and its top-level fields, in source only.
		if _, isDeclared := t.Origins[p.path]; !isDeclared || strings.Count(p.path, "/") > 2 || !strings.HasSuffix(t.Origins[""].Pos.Filename, ".go") {
			continue
		}
		switch name := naming.Snake(p.name); {
		case tenantName.MatchString(name):
			report(p.path, "lets the model choose the tenant; add //tool:bind %s tenant, or accept it with //tool:nolint bind", p.name)
		case actingUserName.MatchString(name), userIDName.MatchString(name) && !userSubject.MatchString(naming.Snake(t.Name)):
			report(p.path, "lets the model choose the acting user; add //tool:bind %s user, or accept it with //tool:nolint bind", p.name)
		}
	}
}
