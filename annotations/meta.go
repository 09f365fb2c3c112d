package annotations

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

const effectSource = "the effect directive"

// reservedMembers are the members of an MCP definition that //tool:meta cannot set,
// as JSON Pointers, each with what sets it.
var reservedMembers = []struct{ pointer, source string }{
	{"/name", prefix + Name},
	{"/title", prefix + Title},
	{"/description", "the doc comment"},
	{"/inputSchema", "the handler's parameters"},
	{"/outputSchema", "the handler's result"},
	{"/annotations/readOnlyHint", effectSource},
	{"/annotations/destructiveHint", effectSource},
	{"/annotations/idempotentHint", prefix + Idempotent},
	{"/annotations/openWorldHint", prefix + ClosedWorld},
	{"/_meta/toolgen", "the other directives"},
}

func checkMeta(argument string) error {
	if err := checkObject(argument); err != nil {
		return err
	}
	meta := jsontree.MustParse(argument)
	for _, reserved := range reservedMembers {
		if meta.At(reserved.pointer) != nil {
			return fmt.Errorf("cannot set %s, which comes from %s", reserved.pointer, reserved.source)
		}
	}
	// A client rejects the whole list of tools if one member has the wrong type.
	err := checkKinds(meta, []memberKind{
		{"/annotations", jsontree.Object}, {"/annotations/title", jsontree.String}, {"/_meta", jsontree.Object}, {"/icons", jsontree.Array},
	})
	if err != nil {
		return err
	}
	for _, icon := range meta.Get("icons").List() {
		if err := checkIcon(icon); err != nil {
			return err
		}
	}
	return nil
}

func checkIcon(icon *jsontree.Value) error {
	sizes, theme := icon.Get("sizes"), icon.Get("theme")
	switch {
	case icon.Get("src").Str() == "":
		return errors.New(`has an icon that is not an object with a "src" string`)
	case sizes != nil && (!sizes.Is(jsontree.Array) || len(sizes.Strings()) != len(sizes.Items)):
		return errors.New(`has an icon whose "sizes" is not an array of strings`)
	case theme != nil && !slices.Contains([]string{"light", "dark"}, theme.Str()):
		return errors.New(`has an icon whose "theme" is not "light" or "dark"`)
	}
	return checkKinds(icon, []memberKind{{"/mimeType", jsontree.String}})
}

type memberKind struct {
	pointer string
	kind    jsontree.Kind
}

func checkKinds(object *jsontree.Value, expected []memberKind) error {
	for _, e := range expected {
		if value := object.At(e.pointer); value != nil && value.Kind != e.kind {
			return fmt.Errorf("has %.40s at %s, which must be a JSON %s", value, e.pointer, e.kind)
		}
	}
	return nil
}

func checkTagName(argument string) error {
	if strings.Contains(argument, ",") {
		return fmt.Errorf("takes one name, but has %q; repeat the directive for each", argument)
	}
	return checkWord(argument)
}
