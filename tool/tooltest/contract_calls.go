package tooltest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/testcase"
	"github.com/toolgen/toolgen/internal/schema/validate"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/decode"
)

// errCustomValidation means that a Validate or Unmarshal method rejected schema-valid arguments.
var errCustomValidation = errors.New("its argument type rejects them")

// checkCalls sends a tool its examples and its synthesised cases.
func (s *toolUnderTest) checkCalls(r *report) {
	receivedCount := 0
	for _, example := range s.parseExamples() {
		if err := s.checkValidCall(example); errors.Is(err, errCustomValidation) {
			r.addFailure("%v; correct the //tool:example and run go generate", err)
		} else if err != nil {
			r.addFailure("%v", err)
		}
		receivedCount++
	}
	cases := s.generateCases()
	for _, c := range cases {
		var err error
		if c.Keyword != "" {
			err = s.checkInvalidCall(c)
		} else {
			err = s.checkValidCall(c.Value)
			if err == nil {
				receivedCount++
			}
		}
		if err != nil && !errors.Is(err, errCustomValidation) {
			r.addFailure("%v", err)
		}
	}
	switch {
	case len(cases) == 0:
		r.addNote("its constraints were not tested, as no valid arguments were found; give each required field whose value cannot be synthesised an example= in its tag")
	case receivedCount == 0:
		r.addNote("its Validate or Unmarshal methods rejected all the synthesised arguments; add a //tool:example")
	}
}

// checkValidCall sends valid arguments in each shape that a provider gives them.
func (s *toolUnderTest) checkValidCall(args *jsontree.Value) error {
	sent := map[string]bool{}
	for _, d := range toolspec.Dialects {
		text := s.convertArguments(d, args).String()
		if sent[text] || s.getProviderSchema(d).Schema == nil {
			continue
		}
		sent[text] = true
		if err := s.checkValidText(text, args); err != nil {
			return fmt.Errorf("%s may send the valid arguments %s, but %w", d, truncateText(text), err)
		}
	}
	return nil
}

func (s *toolUnderTest) checkValidText(text string, args *jsontree.Value) error {
	problems, err := s.findProblems(text)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(problems, func(p decode.Problem) bool { return !p.Custom && !p.NotInSchema }); i >= 0 {
		return fmt.Errorf("its decoder rejects them: %s; %s", formatProblem(problems[i]), regenerateHint)
	}
	if len(problems) > 0 {
		return fmt.Errorf("%w: %s", errCustomValidation, formatProblem(problems[0]))
	}
	result := s.callTool(text)
	if err := s.verifyReceived(args); err != nil {
		return fmt.Errorf("%w (the result was %s); %s", err, truncateText(string(result.JSON)), regenerateHint)
	}
	// A result's own marshaler may reject the stub's zero value.
	if result.Code == tool.OK && s.output != nil {
		envelope, err := jsontree.Parse(string(result.JSON))
		if err != nil {
			return fmt.Errorf("the result %s is not JSON: %w; %s", truncateText(string(result.JSON)), err, regenerateHint)
		}
		if found := validate.Check(s.output, envelope); len(found) > 0 {
			return fmt.Errorf("the zero result breaks its output schema: %s; %s", found[0], regenerateHint)
		}
	}
	return nil
}

// checkInvalidCall sends arguments that break a constraint.
func (s *toolUnderTest) checkInvalidCall(c testcase.Case) error {
	text := c.Value.String()
	fault := fmt.Sprintf("the arguments %s break %q at %q", truncateText(text), c.Keyword, c.Path)
	problems, err := s.findProblems(text)
	if err != nil {
		return fmt.Errorf("%s, and %w", fault, err)
	}
	if s.isExemptValue(c, problems) {
		return nil
	}
	switch result := s.callTool(text); {
	case result.Code != tool.ValidationFailed:
		return fmt.Errorf("%s, but its decoder accepts them; %s", fault, regenerateHint)
	case !slices.ContainsFunc(problems, func(p decode.Problem) bool { return c.MatchesPath(p.Path) }):
		return fmt.Errorf("%s, but its decoder finds no problem there: %s; %s", fault, truncateText(string(result.JSON)), regenerateHint)
	}
	return nil
}

// isExemptValue reports whether the decoder accepted a case's value as a coercion, because
// a validate tag allows it: a zero value under omitempty, or a string outside the closest format.
func (s *toolUnderTest) isExemptValue(c testcase.Case, problems []decode.Problem) bool {
	value := c.Value.At(c.Path)
	isZero := value != nil && slices.Contains([]string{`""`, "0", "false", "[]", "{}"}, value.Canonical())
	if c.Keyword == "type" || !isZero && c.Keyword != "format" && c.Keyword != "propertyNames" ||
		slices.ContainsFunc(problems, func(p decode.Problem) bool { return c.MatchesPath(p.Path) }) {
		return false
	}
	return s.readArguments(c.Value.String()).CoercionCount() > 0
}

func formatProblem(p decode.Problem) string {
	if p.Path == "" {
		return p.Text
	}
	return p.Path + " " + p.Text
}

func truncateText(text string) string {
	if short := fmt.Sprintf("%.400s", text); short != text {
		return short + "…"
	}
	return text
}
