package emit

import (
	"bytes"
	"go/format"
	"regexp"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/internal/output"
)

// addGo adds a file with the given declarations, unless there are none.
// note is a comment that precedes them.
func (g *generator) addGo(name, note string, decls []jen.Code) {
	if len(decls) == 0 {
		return
	}
	g.addFile(name, func() ([]byte, error) {
		f := jen.NewFile(g.Name)
		f.NoFormat = true
		g.nameImports(f)
		f.Id(note)
		for _, decl := range decls {
			f.Add(decl).Line()
		}
		out := bytes.NewBufferString(g.renderHeader())
		if err := f.Render(out); err != nil {
			return nil, err
		}
		return format.Source(groupImports(out.Bytes()))
	})
}

// renderHeader returns the comments that precede the package clause.
func (g *generator) renderHeader() string {
	text := output.Header + "\n"
	if len(g.Flags) > 0 {
		text += output.FlagsLine + strings.Join(g.Flags, " ") + "\n"
	}
	if g.Constraint != nil {
		text += "\n//go:build " + g.Constraint.String() + "\n"
	}
	return text + "\n"
}

func (g *generator) deprecatedNote() string {
	if !g.Deprecated {
		return ""
	}
	return "\n//lint:file-ignore SA1019 Tools may use deprecated declarations.\n"
}

var thirdParty = regexp.MustCompile(`"[^/"]*\.`)

// groupImports puts standard library imports first, as goimports would.
func groupImports(src []byte) []byte {
	const opening = "\nimport (\n"
	head, rest, found := bytes.Cut(src, []byte(opening))
	if !found {
		return src
	}
	block, tail, _ := bytes.Cut(rest, []byte(")"))
	var standard, others []byte
	for line := range bytes.Lines(block) {
		if thirdParty.Match(line) {
			others = append(others, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	return bytes.Join([][]byte{head, []byte(opening), standard, []byte("\n"), others, []byte(")"), tail}, nil)
}
