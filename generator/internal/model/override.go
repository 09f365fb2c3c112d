package model

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/internal/text/naming"
	"github.com/toolgen/toolgen/internal/text/suggest"
)

// An override is a //tool:param or //tool:bind directive, which changes a
// parameter, or a top-level field of one, for a single tool.
type override struct {
	annotations.Directive
	tool      *Tool
	qualifier string // the parameter in "opts.state", or ""
	target    string
	keywords  annotations.Keywords // of //tool:param
	source    string               // of //tool:bind
	isMatched bool
}

type overrides []*override

// An overriddenStruct is the type of a parameter, built for one tool only.
type overriddenStruct struct {
	*Type
	at        typeUse
	overrides overrides
}

func (b *builder) parseOverrides(t *Tool) (parsed overrides) {
	for _, d := range b.Comment(t.Func).Directives {
		o := &override{Directive: d, tool: t}
		switch d.Name {
		case annotations.Param:
			o.target, o.keywords = d.Param()
		case annotations.Bind:
			o.target, o.source = d.Bind()
		default:
			continue
		}
		if qualifier, field, ok := strings.Cut(o.target, "."); ok {
			o.qualifier, o.target = qualifier, field
		}
		if slices.ContainsFunc(parsed, func(other *override) bool {
			return other.Name == o.Name && other.qualifier == o.qualifier && other.hasTarget(o.target)
		}) {
			b.errorf(d.Pos, "//tool:%s names %s twice; keep one", d.Name, o.target)
			continue
		}
		parsed = append(parsed, o)
	}
	b.overrides = append(b.overrides, parsed...)
	return parsed
}

func (o *override) hasTarget(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return name != "" && load.FoldName(name) == load.FoldName(o.target) })
}

// matchName returns the directive that names a parameter, or nil.
func (all overrides) matchName(directive, name string) *override {
	for _, o := range all {
		if o.Name == directive && o.qualifier == "" && o.hasTarget(name) {
			o.isMatched = true
			return o
		}
	}
	return nil
}

// selectFieldOverrides returns the overrides that may name a field of the parameter v.
// A parameter of the same name takes precedence, unless v is the arguments: its
// field would then let the model set a bound name after all.
func (all overrides) selectFieldOverrides(v *types.Var, params []*types.Var, isArgs bool) overrides {
	return slices.DeleteFunc(slices.Clone(all), func(o *override) bool {
		if o.qualifier != "" {
			return load.FoldName(o.qualifier) != load.FoldName(v.Name())
		}
		return !isArgs && slices.ContainsFunc(params, func(param *types.Var) bool { return o.hasTarget(param.Name()) })
	})
}

// isolateType makes resolveType build a new Type for a struct, until restoreCache
// is called, so that own does not affect the other uses of the struct.
func (g *graph) isolateType(goType types.Type, own overrides) (restoreCache func()) {
	goType = types.Unalias(goType)
	structType, isStruct := goType.Underlying().(*types.Struct)
	if len(own) == 0 || !isStruct {
		return func() {}
	}
	named, anonymous := g.named.At(goType), g.anonymous[structType]
	g.named.Set(goType, nil)
	g.anonymous[structType] = nil
	return func() {
		g.named.Set(goType, named)
		g.anonymous[structType] = anonymous
	}
}

func (b *builder) registerOverrides(t *Tool, structType *Type, at typeUse, own overrides) {
	if len(own) == 0 {
		return
	}
	if stem := naming.Capitalize(t.Func.Name()); structType.Kind == Struct && !strings.HasPrefix(structType.Name, stem) {
		structType.Name = stem + structType.Name
	}
	b.overridden = append(b.overridden, overriddenStruct{structType, at, own})
}

// applyFieldOverrides applies //tool:param to the fields of a struct that is a parameter.
func (g *graph) applyFieldOverrides(structType *Type, candidates []candidate) {
	index := slices.IndexFunc(g.overridden, func(s overriddenStruct) bool { return s.Type == structType })
	if index < 0 {
		return
	}
	for _, o := range g.overridden[index].overrides {
		for i, c := range candidates {
			if o.Name == annotations.Param && o.hasTarget(c.key, c.Name()) {
				o.isMatched, candidates[i] = true, o.applyKeywords(c)
			}
		}
	}
}

// applyKeywords returns c with o's keywords in place of those that its tag has for the same keys.
func (o *override) applyKeywords(c candidate) candidate {
	kept := slices.DeleteFunc(slices.Clone(c.tag.Keywords), func(k annotations.Keyword) bool {
		return o.keywords.Values(k.Key) != nil || k.Key == "required" && o.keywords.Values("default") != nil ||
			k.Key == "default" && o.keywords.Flag("required")
	})
	c.tag.Keywords = append(kept, o.keywords...)
	c.at.pos, c.at.decl = o.Pos, o.tool.Func
	return c
}

// finishOverrides marks the bound fields, which are resolved by now, and reports the directives that name nothing.
func (b *builder) finishOverrides() {
	for _, s := range b.overridden {
		b.markBoundFields(s)
	}
	for _, o := range b.overrides {
		if !o.isMatched {
			b.reportUnmatched(o)
		}
	}
}

func (b *builder) reportUnmatched(o *override) {
	var names []string
	if o.tool.PlainArgs {
		for _, f := range o.tool.Args.Fields {
			names = append(names, f.Name)
		}
	}
	fix := "write the name of a parameter, or the Go or JSON name of a top-level field"
	for _, s := range b.overridden {
		if !slices.Contains(s.overrides, o) {
			continue
		}
		for _, f := range s.Fields {
			names = append(names, f.Name)
		}
		switch s.Kind {
		case Invalid:
			return // already reported
		case JSON:
			fix = b.formatType(s.Go) + " has its own UnmarshalJSON, so a directive cannot control its fields"
		}
	}
	if closest := suggest.ClosestName(naming.Snake(o.target), names); closest != "" && o.qualifier == "" {
		fix = "did you mean " + closest + "?"
	}
	b.errorf(o.Pos, "//tool:%s names %s, which is not an argument of %s; %s", o.Name, strings.Fields(o.Argument)[0], o.tool.Func.Name(), fix)
}
