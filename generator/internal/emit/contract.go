package emit

import "github.com/dave/jennifer/jen"

const tooltestPath = toolPath + "/tooltest"

// Source has the values of the generated tooltest.Source.
type Source struct {
	Tags string // comma-separated build tags
}

// declareContractTest declares the package's contract test.
func (g *generator) declareContractTest() []jen.Code {
	g.importName("testing", "testing")
	g.importName(tooltestPath, "tooltest")
	var source []jen.Code
	if g.Source.Tags != "" {
		source = append(source, renderKeyValue("Tags", renderString(g.Source.Tags)))
	}
	name := g.allocateName("TestToolContract")
	receivers, tools := g.renderZeroToolsCall()
	run := jen.Qual(tooltestPath, "Contract").Call(g.renderLocal("t"), tools, jen.Qual(tooltestPath, "Source").Values(source...))
	return []jen.Code{
		jen.Commentf("%s checks that the schemas, the decoders and the source agree.", name).Line().
			Comment("It calls no handler, and needs no key or network.").Line().
			Func().Id(name).Params(g.renderLocal("t").Op("*").Qual("testing", "T")).Block(append(receivers, run)...),
	}
}

// renderZeroToolsCall returns a call to Tools for a test that runs no handler, and the
// declarations of the zero receivers that the call needs.
func (g *generator) renderZeroToolsCall() (receivers []jen.Code, call jen.Code) {
	var args []jen.Code
	for _, r := range g.Receivers {
		receivers = append(receivers, jen.Var().Add(g.renderReceiver(r), g.renderObject(r.Type)))
		if r.Pointer {
			args = append(args, jen.Op("&").Add(g.renderReceiver(r)))
		} else {
			args = append(args, g.renderReceiver(r))
		}
	}
	return receivers, jen.Id(g.Prefix + "Tools").Call(args...)
}
