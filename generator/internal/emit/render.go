package emit

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// renderLocal refers to a local variable.
func (g *generator) renderLocal(local string) *jen.Statement { return jen.Id(g.getLocalName(local)) }

// renderObject refers to a declaration in any package.
func (g *generator) renderObject(obj types.Object) *jen.Statement {
	if obj.Pkg() == nil || obj.Pkg() == g.Types {
		return jen.Id(obj.Name())
	}
	g.importName(obj.Pkg().Path(), obj.Pkg().Name())
	return jen.Qual(obj.Pkg().Path(), obj.Name())
}

// typeOf renders the Go type of t, or reports why that cannot be done.
func (g *generator) typeOf(t *model.Type) *jen.Statement {
	if t.Inaccessible != nil {
		*g.diags = append(*g.diags, *t.Inaccessible)
		return jen.Null()
	}
	return g.goType(t.Go)
}

func (g *generator) goType(t types.Type) *jen.Statement {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		var args []jen.Code
		for arg := range t.TypeArgs().Types() {
			args = append(args, g.goType(arg))
		}
		return g.renderObject(t.Obj()).Types(args...)
	case *types.Pointer:
		return jen.Op("*").Add(g.goType(t.Elem()))
	case *types.Slice:
		return jen.Index().Add(g.goType(t.Elem()))
	case *types.Array:
		return jen.Index(jen.Lit(int(t.Len()))).Add(g.goType(t.Elem()))
	case *types.Map:
		return jen.Map(g.goType(t.Key())).Add(g.goType(t.Elem()))
	case *types.Struct:
		if name := g.tupleNames[t]; name != "" {
			return jen.Id(name)
		}
		return jen.StructFunc(func(fields *jen.Group) {
			for i := range t.NumFields() {
				fields.Add(g.structField(t.Field(i), t.Tag(i)))
			}
		})
	case *types.Interface:
		return jen.Any()
	}
	return jen.Id(t.String())
}

func (g *generator) structField(field *types.Var, tag string) *jen.Statement {
	code := jen.Null()
	if !field.Embedded() {
		code.Id(field.Name())
	}
	code.Add(g.goType(field.Type()))
	if tag != "" {
		code.Add(renderString(tag))
	}
	return code
}

// renderString returns a string literal: raw if that avoids escapes, and
// quoted if s contains a non-printable character.
func renderString(s string) *jen.Statement {
	if strings.ContainsAny(s, `"\`) && strconv.CanBackquote(s) && !strings.ContainsFunc(s, isInvisible) {
		return jen.Id("`" + s + "`")
	}
	return jen.Lit(s)
}

func isInvisible(r rune) bool { return !unicode.IsPrint(r) }

// renderJSONLiteral returns JSON as a raw string literal, over as many lines as it has.
// Characters that are invisible or invalid in a raw string are escaped in
// the JSON itself.
func renderJSONLiteral(json string) *jen.Statement {
	var out strings.Builder
	for _, r := range json {
		if r == '`' || r != '\n' && r != '\t' && isInvisible(r) {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		} else {
			out.WriteRune(r)
		}
	}
	return jen.Id("`" + out.String() + "`")
}

// renderConstant renders a JSON string, number or boolean as a Go constant.
func renderConstant(v *jsontree.Value) *jen.Statement {
	if v.Is(jsontree.String) {
		return renderString(v.Text)
	}
	return jen.Id(v.Text)
}

// renderDuration renders d in the largest unit that divides it exactly.
func renderDuration(d time.Duration) *jen.Statement {
	for _, unit := range []struct {
		name string
		size time.Duration
	}{{"Hour", time.Hour}, {"Minute", time.Minute}, {"Second", time.Second}, {"Millisecond", time.Millisecond}} {
		if d != 0 && d%unit.size == 0 {
			return jen.Id(strconv.FormatInt(int64(d/unit.size), 10)).Op("*").Qual("time", unit.name)
		}
	}
	return jen.Id(strconv.FormatInt(int64(d), 10))
}

// renderLines lays out a composite literal with one item to a line.
func renderLines(items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: len(items) > 0}, items...)
}

// maxArgumentsPerLine is the maximum argument count of a single-line call.
const maxArgumentsPerLine = 8

// renderCall is jen's Call, but gives each of many arguments a line, so that adding
// one is a change of one line.
func renderCall(args ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: len(args) > maxArgumentsPerLine}, args...)
}

// A location is a variable that generated code reads into or writes out.
type location struct {
	pointer, value string
}

// locatePointee is the variable that a pointer points at.
func locatePointee(pointer string) location { return location{pointer, "*" + pointer} }

// locateField is a field of the struct that a pointer points at.
func locateField(pointer string, selector model.Selector) location {
	value := pointer + "." + strings.Join(selector, ".")
	return location{"&" + value, value}
}

// renderOperand returns an expression that can be indexed or have its methods called.
func (p location) renderOperand() *jen.Statement { return jen.Id(strings.TrimPrefix(p.pointer, "&")) }

func renderKeyValue(key string, value jen.Code) jen.Code { return jen.Id(key).Op(":").Add(value) }

// renderFlag sets a field of a literal to true, or leaves it out.
func renderFlag(key string, set bool) jen.Code {
	if !set {
		return jen.Null()
	}
	return renderKeyValue(key, jen.True())
}

func renderStrings(list []string) (literals []jen.Code) {
	for _, s := range list {
		literals = append(literals, renderString(s))
	}
	return literals
}

// renderParagraphs returns a string with a literal for each of its paragraphs and lines.
func renderParagraphs(s string) *jen.Statement {
	code := jen.Null()
	for s != "" {
		end := len(s)
		if i := strings.IndexByte(s, '\n'); i >= 0 {
			end = len(s) - len(strings.TrimLeft(s[i:], "\n"))
		}
		code.Add(renderString(s[:end]))
		if end < len(s) {
			code.Op("+").Line()
		}
		s = s[end:]
	}
	return code
}
