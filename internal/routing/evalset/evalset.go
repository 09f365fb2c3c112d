// Package evalset reads golden sets: JSON Lines of requests, each labelled with
// the tools that it needs.
package evalset

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/text/suggest"
)

const (
	// MaxBytes is the size of the largest file that is read.
	MaxBytes = 64 << 20

	maxProblems = 20
	exampleLine = `{"query":"...","tools":["name"]}`
)

// A Case is one labelled request.
type Case struct {
	Line   int
	Query  string
	Tools  []string // all are needed; none means that no tool should be called
	object *jsontree.Value
}

// Read reads the golden set at path, whose labels must be in tools. The error lists the
// invalid lines.
func Read(path string, tools []string) ([]Case, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		return nil, fmt.Errorf("%s: a JSON array, not JSON Lines; write one object a line, as %s", path, exampleLine)
	}
	known := make(map[string]bool, len(tools))
	for _, name := range tools {
		known[name] = true
	}
	var cases []Case
	var problems []error
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		c, err := parseCase(line)
		if i := slices.IndexFunc(c.Tools, func(name string) bool { return !known[name] }); i >= 0 {
			err = fmt.Errorf("the catalog has no tool %q%s", c.Tools[i], formatSuggestion(c.Tools[i], tools))
		}
		if err == nil {
			c.Line = number
			cases = append(cases, c)
			continue
		}
		problems = append(problems, fmt.Errorf("%s:%d: %w", path, number, err))
		if len(problems) == maxProblems {
			problems = append(problems, fmt.Errorf("%s: stopped after %d problems", path, maxProblems))
			break
		}
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s: no queries; write one a line, as %s", path, exampleLine)
	}
	return cases, nil
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxBytes {
		return "", fmt.Errorf("%s: larger than %d MiB; split it", path, MaxBytes>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\ufeff")), nil
}

func parseCase(line string) (Case, error) {
	if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
		return Case{}, errors.New("not UTF-8 text; save the file as UTF-8")
	}
	object, err := jsontree.Parse(line)
	if syntax, ok := errors.AsType[*jsonscan.Error](err); ok {
		return Case{}, fmt.Errorf("%s; each line must be one whole JSON object, as %s", syntax.Reason, exampleLine)
	}
	if !object.Is(jsontree.Object) {
		return Case{}, fmt.Errorf("not a JSON object; write one a line, as %s", exampleLine)
	}
	if err := checkKeys(object, "query", "tools"); err != nil {
		return Case{}, err
	}
	c := Case{Query: object.Get("query").Str(), Tools: object.Get("tools").Strings(), object: object}
	if strings.TrimSpace(c.Query) == "" {
		return Case{}, errors.New(`"query" must be the text of a request`)
	}
	if tools := object.Get("tools"); !tools.Is(jsontree.Array) || len(tools.Items) != len(c.Tools) {
		return Case{}, errors.New(`"tools" must be an array of tool names`)
	}
	return c, nil
}

// checkKeys allows custom keys but rejects a misspelling of one of keys, which would silently
// disable a check.
func checkKeys(object *jsontree.Value, keys ...string) error {
	for _, member := range object.Members {
		suggestion := suggest.ClosestName(strings.Replace(member.Key, "args", "arguments", 1), keys)
		if suggestion != "" && object.Get(suggestion) == nil {
			return fmt.Errorf("unknown key %q; did you mean %q?", member.Key, suggestion)
		}
	}
	return nil
}

// Arguments returns what is expected of each tool, or nil where nothing is.
// They are checked only here, since routing is scored without them.
func (c Case) Arguments() ([]*jsontree.Value, error) {
	if err := checkKeys(c.object, "arguments"); err != nil {
		return nil, err
	}
	value, tools := c.object.Get("arguments"), len(c.Tools)
	arguments := make([]*jsontree.Value, tools)
	if value == nil || value.Is(jsontree.Null) {
		return arguments, nil
	}
	items := value.Items
	if !value.Is(jsontree.Array) {
		items = []*jsontree.Value{value}
	}
	bad := func(item *jsontree.Value) bool { return !item.Is(jsontree.Object) && !item.Is(jsontree.Null) }
	if len(items) != tools || slices.ContainsFunc(items, bad) {
		return nil, errors.New(`"arguments" must be an object for one tool, or an array with an object or null for each tool`)
	}
	for i, item := range items {
		if item.Is(jsontree.Object) {
			arguments[i] = item
		}
	}
	return arguments, nil
}

func formatSuggestion(name string, tools []string) string {
	if suggestion := suggest.ClosestName(name, tools); suggestion != "" {
		return fmt.Sprintf("; did you mean %q?", suggestion)
	}
	return ""
}
