package catalog

import (
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// hasDockerArguments reports whether tool lists its parameters as Docker's MCP registry
// does. The arguments of an MCP prompt have none of these keys.
func hasDockerArguments(tool *jsontree.Value) bool {
	return slices.ContainsFunc(tool.Get("arguments").List(), func(argument *jsontree.Value) bool {
		return findMember(argument, "type", "desc", "optional") != nil
	})
}

// convertDockerArguments replaces the array arguments, in place, with the equivalent JSON Schema.
func (r *reader) convertDockerArguments(arguments *jsontree.Value) error {
	properties, seenNames := jsontree.NewObject(), map[string]bool{}
	var required []string
	for _, argument := range arguments.Items {
		name := argument.Get("name").Str()
		if name == "" {
			return r.errorAt(argument, `this argument has no "name"`)
		}
		if seenNames[name] {
			return r.errorAt(argument, "the argument %.100q appears twice", name)
		}
		seenNames[name] = true
		if err := r.checkKinds(argument, jsontree.Bool, "optional"); err != nil {
			return err
		}
		if err := r.checkKinds(argument, jsontree.String, "desc"); err != nil {
			return err
		}
		if !argument.Get("optional").IsTrue() && !argument.Get("required").IsFalse() {
			required = append(required, name)
		}
		// The other members, such as type and items, are schema keywords.
		if description := argument.Get("desc"); description.Str() != "" {
			argument.Set("description", description)
		}
		argument.Members = slices.DeleteFunc(argument.Members, func(m Member) bool {
			return slices.Contains([]string{"name", "desc", "optional"}, m.Key) ||
				m.Key == "required" && m.Value.Is(jsontree.Bool) || m.Key == "type" && m.Value.String() == `""`
		})
		properties.Members = append(properties.Members, Member{Key: name, Value: argument})
	}
	*arguments = jsontree.Value{Kind: jsontree.Object, Offset: arguments.Offset}
	arguments.Set("type", jsontree.NewString("object")).Set("properties", properties)
	if required != nil {
		arguments.Set("required", jsontree.NewStrings(required...))
	}
	return nil
}
