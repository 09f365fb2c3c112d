package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// dialectFields maps each dialect to its field of tool.Schemas, which is also the
// suffix of its constants.
var dialectFields = map[toolspec.Dialect]string{
	toolspec.OpenAI: "OpenAI", toolspec.OpenAIResponses: "OpenAIResponses", toolspec.Anthropic: "Anthropic",
	toolspec.OpenAICompatible: "OpenAICompatible", toolspec.Gemini: "Gemini", toolspec.GeminiOpenAPI: "GeminiOpenAPI",
	toolspec.Bedrock: "Bedrock", toolspec.BedrockNova: "BedrockNova", toolspec.MCP: "MCP",
}

const dialectsNote = `// These schemas are derived from the canonical schemas in tools_schema_gen.go.
`

// declareSchemas declares each tool's canonical and derived schema constants,
// and returns the value of its Schemas field.
func (g *generator) declareSchemas() (canonical, derived []jen.Code, values map[*model.Tool]jen.Code) {
	values = map[*model.Tool]jen.Code{}
	for i, t := range g.Tools {
		var fields []jen.Code
		nameByText := map[string]string{} // the first constant with each schema
		declareConstant := func(field, suffix string, value *jsontree.Value) jen.Code {
			name, text := g.claimExportedName(g.stems[t]+"Schema"+suffix, t.Pos), value.IndentWide()
			fields = append(fields, renderKeyValue(field, jen.Id(name)))
			if same, ok := nameByText[text]; ok {
				return jen.Id(name).Op("=").Id(same)
			}
			nameByText[text] = name
			if suffix == "" { // reviewers read the canonical schema, so it gets shorter lines
				text = value.Indent()
			}
			return jen.Id(name).Op("=").Add(renderJSONLiteral(text))
		}

		input := declareConstant("Canonical", "", g.Catalog[i].Input)
		var constants []jen.Code
		for _, d := range toolspec.Dialects {
			if value := g.Derived[i].Schemas[d]; value != nil {
				constants = append(constants, declareConstant(dialectFields[d], dialectFields[d], value))
			}
		}
		output := declareConstant("Output", "Output", g.Catalog[i].Output)
		fields = append(fields, renderFlag("StrictOpenAI", g.Derived[i].StrictOpenAI), renderFlag("StrictAnthropic", g.Derived[i].StrictAnthropic))
		values[t] = jen.Op("&").Qual(toolPath, "Schemas").Add(renderLines(fields...))
		canonical = append(canonical, jen.Commentf("The argument and result schemas of %s.", t.Name).Line().Const().Defs(input, output))
		if constants != nil {
			derived = append(derived, jen.Commentf("The argument schema of %s in each dialect.", t.Name).Line().Const().Defs(constants...))
		}
	}
	return canonical, derived, values
}
