package emit

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/text/naming"
	"github.com/toolgen/toolgen/internal/toolspec"
)

var effectNames = map[toolspec.Effect]string{
	toolspec.ReadOnly: "ReadOnly", toolspec.Mutating: "Mutating", toolspec.Destructive: "Destructive",
}

// declareTools declares Tools, and an adapter and a variable for each tool that it returns.
func (g *generator) declareTools(schemas map[*model.Tool]jen.Code) []jen.Code {
	name := g.claimExportedName("Tools", g.Tools[0].Pos)
	var params, fields, values, body, bindings, decls []jen.Code
	for _, r := range g.Receivers {
		params = append(params, g.renderReceiver(r).Add(g.receiverType(r)))
		fields = append(fields, g.renderReceiver(r).Add(g.receiverType(r)))
		values = append(values, g.renderReceiver(r))
	}
	var receiversType string
	if len(g.Receivers) > 0 {
		receiversType = g.allocateName("toolReceivers")
		body = append(body, g.renderLocal("r").Op(":=").Op("&").Id(receiversType).Values(values...))
		decls = append(decls, jen.Commentf("%s holds the receivers of the handlers.", receiversType).Line().
			Type().Id(receiversType).Struct(fields...))
	}
	var errorMapper string
	if g.Errors != nil {
		errorMapper = g.allocateName("toolError")
	}
	for i, t := range g.Tools {
		variable := g.allocateName(naming.Unexport(g.stems[t]) + "Tool")
		decls = append(decls, g.declareTuples(t)...)
		adapter, reference := g.declareAdapter(t, receiversType)
		binding := []jen.Code{renderKeyValue("Tool", jen.Op("&").Id(variable)), renderKeyValue("Adapter", reference)}
		decls = append(decls, jen.Commentf("%s describes %s.", variable, t.Handler()).Line().
			Var().Id(variable).Op("=").Qual(toolPath, "Tool").Add(renderLines(g.toolFields(t, g.Catalog[i], schemas[t], errorMapper)...)), adapter)
		if t.Preview != nil {
			preview, reference := g.declarePreview(t, receiversType)
			decls, binding = append(decls, preview), append(binding, renderKeyValue("Preview", reference))
		}
		bindings = append(bindings, jen.Values(binding...))
	}
	body = append(body, jen.Return(jen.Qual(toolPath, "Bind").Call(jen.Index().Qual(toolPath, "Binding").Add(renderLines(bindings...)))))
	list := jen.Commentf("%s returns the package's tools, for tool.NewRegistry.", name).Line().
		Func().Id(name).Params(params...).Index().Qual(toolPath, "Tool").Block(body...)
	decls = append([]jen.Code{list}, decls...)
	if errorMapper != "" {
		decls = append(decls, g.errorMapper(errorMapper))
	}
	return decls
}

// renderReceiver returns the parameter that holds a receiver.
func (g *generator) renderReceiver(r *model.Receiver) *jen.Statement {
	key := "receiver " + r.Type.Name()
	if g.locals[key] == "" {
		g.locals[key] = g.allocateName(naming.Unexport(r.Type.Name()))
	}
	return jen.Id(g.locals[key])
}

func (g *generator) receiverType(r *model.Receiver) jen.Code {
	if r.Pointer {
		return g.goType(types.NewPointer(r.Type.Type()))
	}
	return g.renderObject(r.Type)
}

func (g *generator) toolFields(t *model.Tool, entry catalog.Tool, schemas jen.Code, errorMapper string) (fields []jen.Code) {
	set := func(key string, present bool, value jen.Code) {
		if present {
			fields = append(fields, renderKeyValue(key, value))
		}
	}
	var examples []jen.Code
	for _, example := range entry.Meta.Examples {
		examples = append(examples, renderJSONLiteral(example.String()))
	}
	set("Name", true, renderString(t.Name))
	set("Title", t.Title != "", renderString(t.Title))
	set("Description", true, renderParagraphs(entry.Description))
	set("Version", true, renderString(t.Version))
	set("Effect", true, jen.Qual(toolPath, effectNames[t.Effect]))
	set("Idempotent", t.Idempotent, jen.True())
	set("Transactional", t.Transactional, jen.True())
	set("Pinned", t.Pinned, jen.True())
	set("Timeout", t.Timeout > 0, renderDuration(t.Timeout))
	if d := t.Deprecation; d != nil {
		set("Deprecation", true, jen.Op("&").Qual(toolPath, "Deprecation").Values(renderKeyValue("Since", renderString(d.Since)), renderKeyValue("Until", renderString(d.Until)), renderKeyValue("Use", renderString(d.Use))))
	}
	set("Confirm", t.Confirm != "", renderString(t.Confirm))
	set("When", t.When != nil, jen.Index().String().Add(renderLines(renderStrings(t.When)...)))
	set("Examples", examples != nil, jen.Index().String().Add(renderLines(examples...)))
	set("Fields", t.SelectableFields != nil, jen.Index().String().Add(renderLines(renderStrings(t.SelectableFields)...)))
	set("ClosedWorld", t.ClosedWorld, jen.True())
	set("Tags", t.Tags != nil, jen.Index().String().Values(renderStrings(t.Tags)...))
	if t.Meta != nil {
		set("Meta", true, renderJSONLiteral(t.Meta.String()))
	}
	set("Schemas", true, schemas)
	set("ReturnsContent", containsContent(t.Result, map[*model.Type]bool{}), jen.True())
	set("Errors", errorMapper != "", jen.Id(errorMapper))
	return fields
}

func (g *generator) errorMapper(name string) jen.Code {
	var body []jen.Code
	for _, rule := range g.Errors {
		mapped := jen.Return(jen.Op("&").Qual(toolPath, "Error").Values(
			renderKeyValue("Code", jen.Qual(toolPath, naming.Camel(rule.Code))), renderKeyValue("Hint", renderString(rule.Hint))))
		if rule.Value != nil {
			body = append(body, jen.If(jen.Qual("errors", "Is").Call(g.renderLocal("err"), g.renderObject(rule.Value))).Block(mapped))
		}
		for _, t := range rule.Types {
			as := jen.Qual("errors", "AsType").Types(g.goType(t)).Call(g.renderLocal("err"))
			found, matches := jen.List(jen.Id("_"), g.renderLocal("ok")), g.renderLocal("ok")
			switch t.Underlying().(type) {
			case *types.Pointer, *types.Slice, *types.Map:
				// A nil pointer in an error usually comes from a handler that
				// succeeded, so it must not release the idempotency key of a write.
				found, matches = jen.List(g.renderLocal("e"), jen.Id("_")), g.renderLocal("e").Op("!=").Nil()
			}
			body = append(body, jen.If(found.Op(":=").Add(as), matches).Block(mapped))
		}
	}
	return jen.Commentf("%s applies the tool:error directives to a handler's error.", name).Line().
		Func().Id(name).Params(g.renderLocal("err").Error()).Op("*").Qual(toolPath, "Error").Block(append(body, jen.Return(jen.Nil()))...)
}
