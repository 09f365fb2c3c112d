package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// declarePreview declares the function that passes decoded arguments to the
// preview of t. The reference is that function as a value in Tools.
func (g *generator) declarePreview(t *model.Tool, receiversType string) (decl, reference jen.Code) {
	name := g.allocateName("preview" + g.stems[t])
	signature, reference, target := jen.Func(), jen.Id(name), jen.Id(t.Preview.Func.Name())
	if t.Preview.Receiver != nil {
		signature.Params(g.renderLocal("r").Op("*").Id(receiversType))
		reference = g.renderLocal("r").Dot(name)
		target = g.renderLocal("r").Op(".").Add(g.renderReceiver(t.Preview.Receiver)).Dot(t.Preview.Func.Name())
	}
	var body []jen.Code
	if t.Args != nil {
		body = append(body, g.renderLocal("args").Op(":=").Add(g.renderLocal("decoded")).Assert(g.typeOf(t.Args)))
	}
	body = append(body, jen.Return(target.Call(g.renderCallArguments(t, g.renderLocal("ctx"))...)))
	return signature.Id(name).Params(g.renderLocal("ctx").Qual("context", "Context"), g.renderLocal("decoded").Any()).
		Params(jen.String(), jen.Error()).Block(body...), reference
}
