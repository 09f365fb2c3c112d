package emit

import (
	"go/token"
	"strings"

	"github.com/toolgen/toolgen/internal/output"
	"github.com/toolgen/toolgen/templates"
)

// addGlue adds the glue for an SDK, and its round-trip test.
func (g *generator) addGlue(name string) error {
	files, err := templates.Render(name, templates.Target{
		Package:  g.Name,
		Prefix:   g.Prefix,
		Requires: g.Requires,
		Tools:    g.formatZeroToolsCall(),
		Taken: func(name string) bool {
			_, declared := g.Declared[name]
			return declared
		},
	})
	if err != nil {
		return err
	}
	for _, exported := range files.Exported {
		g.claimExportedName(strings.TrimPrefix(exported, g.Prefix), token.Position{})
	}
	g.needPredeclared(files.Predeclared...)
	add := func(file string, source []byte) {
		g.addFile(file, func() ([]byte, error) { return append([]byte(g.renderHeader()), source...), nil })
	}
	add(output.SDKFile(name), files.Glue)
	add(strings.TrimSuffix(output.SDKFile(name), ".go")+"_test.go", files.Test)
	return nil
}

// formatZeroToolsCall returns the source of a call to Tools with zero receivers, for a test that runs no handler.
func (g *generator) formatZeroToolsCall() string {
	if len(g.Tools) == 0 {
		return "nil"
	}
	args := make([]string, len(g.Receivers))
	for i, r := range g.Receivers {
		g.needPredeclared("new")
		args[i] = "new(" + r.Type.Name() + ")"
		if !r.Pointer {
			args[i] = "*" + args[i]
		}
	}
	return g.Prefix + "Tools(" + strings.Join(args, ", ") + ")"
}
