package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/verbs"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// minNamespaceSize is how many tools must share a first word for it to be a namespace.
const minNamespaceSize = 3

func checkVerb(l *linter, t *lintTarget, report reporter) {
	words, descriptionWords := verbs.Words(t.Name), verbs.Words(t.Description)
	if len(words) == 0 || verbs.IsVerb(words[0]) || t.Meta.Deprecated != nil {
		return
	}
	if l.firstWords[words[0]] >= minNamespaceSize && slices.ContainsFunc(words, verbs.IsVerb) { // as in browser_click
		return
	}
	opening := ""
	if len(descriptionWords) > 0 {
		opening = descriptionWords[0]
	}
	if opening == words[0]+"s" || opening == words[0]+"es" { // a verb that is not in the list
		return
	}
	verb := cmp.Or(verbs.BaseForm(opening), opening)
	i := slices.IndexFunc(words, verbs.IsVerb)
	if _, impliedEffect := verbs.EffectOf(words[len(words)-1]); impliedEffect != verbs.Unclear {
		i = len(words) - 1 // as in sub_issue_write, where "issue" is a noun
	}
	switch {
	case i > 0:
		verb = words[i]
		words = slices.Delete(words, i, i+1)
	case verbs.BaseForm(words[0]) == verb:
		words = words[1:]
	case verb == "return" || !verbs.IsVerb(verb) && t.Effect() != catalog.Mutating && t.Effect() != catalog.Destructive:
		verb = "get"
	case !verbs.IsVerb(verb):
		verb = "update"
	}
	report("", "the name does not start with an imperative verb; say what it does first, as in %s", strings.Join(append([]string{verb}, words...), "_"))
}

func checkEffect(_ *linter, t *lintTarget, report reporter) {
	switch verb, impliedEffect := verbs.EffectOf(t.Name); {
	case t.Effect() == catalog.ReadOnly && impliedEffect == verbs.Writes:
		report("", "%q writes, but a read-only tool runs with no idempotency key; mark it //tool:mutating, or rename it", verb)
	case t.Effect() != "" && t.Effect() != catalog.Destructive && impliedEffect == verbs.Destroys:
		report("", "%q destroys, but a %s tool runs with no confirmation; mark it //tool:destructive, or rename it", verb, t.Effect())
	case t.Effect() != "" && t.Effect() != catalog.ReadOnly && impliedEffect == verbs.Reads:
		report("", "%q implies a read-only tool, but it is %s; mark it //tool:readonly, or name what it changes", verb, t.Effect())
	}
}

func checkStrict(l *linter, t *lintTarget, report reporter) {
	if t.Meta.Version == "" { // only toolgen's schemas have dialects
		return
	}
	src := dialect.Source{Schema: t.Input, Strict: t.Meta.Strict}
	for _, d := range []toolspec.Dialect{toolspec.OpenAI, toolspec.Anthropic} {
		converted := dialect.Convert(d, src)
		switch {
		case converted.NonStrictReason != "":
			path, _, _ := strings.Cut(converted.NonStrictReason, " ")
			if _, declared := t.Origins[path]; !declared {
				path = ""
			}
			report(path, "loses strict mode on %s: %s; %s", d, converted.NonStrictReason,
				"change that part, or accept it with //tool:nolint strict, as the decoder still checks every call")
			return
		case converted.Strict && dialect.HasStrictBudget(d) && !l.budget.Admit(dialect.CostOf(converted.Schema)):
			report("", "loses strict mode on %s when it is offered with the strict tools before it, which use up the request's limits; remove //tool:strict from some", d)
		}
	}
}

func checkExpired(l *linter, t *lintTarget, report reporter) {
	if d := t.Meta.Deprecated; d.Ended(l.today) {
		report("", "its deprecation ended on %s; delete the handler, once the log shows no more calls", d.Until)
	}
}
