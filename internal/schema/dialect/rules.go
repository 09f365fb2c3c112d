package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// A provider describes what one API accepts. docs/providers.md documents the same rules.
type provider struct {
	toolName        nameRule
	maxTools        int    // in a request; 0 where none is published
	nonStrict       *rules // for a schema that only goes into the prompt
	strict          *rules // for constrained decoding, if the API has it for each tool
	hasStrictBudget bool   // strict is opt-in, and limited by a [Budget]
}

// rules define the schemas that one mode of an API accepts.
type rules struct {
	keywords  []string // those that are sent; nil for all
	tolerated []string // accepted but unreliable, so moved to the description
	ignores   bool     // any other keyword is ignored, where most APIs reject it
	formats   []string // nil for all
	rootKeys  []string // the only keywords of the root; nil for all

	enumKinds     []jsontree.Kind // nil for all
	parameterName *nameRule       // of the root's properties
	pattern       *patternRule
	refs          refRule
	size          *sizeRule

	bareRefs    bool // $ref can have no sibling
	bareUnions  bool // anyOf can have no type or properties beside it
	closed      bool // every object is closed and every value has a type
	allRequired bool // no property is optional; null represents an absent value
	needsItems  bool // an array must describe its items
	lowMinItems bool // minItems is 0 or 1
	oneType     bool // type is never a list
	openAPI     bool // OpenAPI 3.0 as a protobuf message, not JSON Schema
}

// A refRule specifies which uses of $ref are accepted.
type refRule int

const (
	anyRefs       refRule = iota
	optionalLoops         // every loop passes through an optional property
	noLoops
	noRefs
)

// A sizeRule bounds one schema.
type sizeRule struct {
	properties, levels, enumValues, characters int
	longEnumValues, longEnumCharacters         int // an enum with over longEnumValues values is limited to longEnumCharacters
}

// Claude's limits on the strict tools of one request.
const (
	maxStrictTools     = 20
	maxStrictOptionals = 24
	maxStrictUnions    = 16
)

var (
	openAIName    = nameRule{symbols: "_-", length: 64}
	anthropicName = nameRule{symbols: "_-", length: 128}
	geminiName    = nameRule{symbols: "_-.:", length: 128, wordFirst: true}
	bedrockName   = nameRule{symbols: "_-", length: 64}
	mcpName       = nameRule{symbols: "_-.", length: 128}
	portableName  = nameRule{symbols: "_-", length: 64, wordFirst: true} // the intersection of the providers' rules

	claudeParameter  = nameRule{symbols: "_-.", length: 64}
	openAPIParameter = nameRule{symbols: "_", length: 64, wordFirst: true}
)

// Only MCP accepts these at the root, and MCP clients forward schemas to the other APIs.
var rootCombinators = []string{"oneOf", "anyOf", "allOf", "enum", "not"}

var (
	structure     = []string{"type", "title", "description", "properties", "required", "items", "enum", "anyOf"}
	references    = []string{"$ref", "$defs"}
	strictFormats = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
)

var (
	openAIPattern = patternRule{escapes: "pP"}
	openAIPlain   = rules{needsItems: true, pattern: &openAIPattern}
	openAIStrict  = rules{
		keywords: slices.Concat(structure, references, []string{
			"additionalProperties", "format", "pattern", "minItems", "maxItems",
			"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		}),
		tolerated: []string{"minLength", "maxLength", "const", "default"},
		formats:   strictFormats,
		pattern:   &openAIPattern,
		size: &sizeRule{
			properties: 5000, levels: 10, enumValues: 1000, characters: 120_000,
			longEnumValues: 250, longEnumCharacters: 15_000,
		},
		bareRefs: true, closed: true, allRequired: true, needsItems: true,
	}

	claudePlain  = rules{parameterName: &claudeParameter}
	claudeStrict = rules{
		keywords: slices.Concat(structure, references, []string{
			"additionalProperties", "format", "pattern", "minItems", "default",
		}),
		tolerated:     []string{"const", "allOf"},
		formats:       slices.Concat(strictFormats, []string{"uri"}),
		parameterName: &claudeParameter,
		// Anthropic rejects "large" repeat counts without giving a number.
		pattern:   &patternRule{escapes: "pPbB", maxRepeat: 100},
		enumKinds: []jsontree.Kind{jsontree.String, jsontree.Number, jsontree.Bool, jsontree.Null},
		refs:      noLoops,
		closed:    true, bareUnions: true, needsItems: true, lowMinItems: true,
	}

	geminiJSON = rules{
		keywords: slices.Concat(structure, references, []string{
			"additionalProperties", "format", "prefixItems", "minItems", "maxItems", "minimum", "maximum",
		}),
		formats:   []string{"date-time", "date", "time"},
		enumKinds: []jsontree.Kind{jsontree.String, jsontree.Number},
		refs:      optionalLoops,
		ignores:   true, bareRefs: true,
	}
	geminiOpenAPI = rules{
		keywords: slices.Concat(structure, []string{
			"nullable", "format", "pattern", "minLength", "maxLength", "minItems", "maxItems",
			"minProperties", "maxProperties", "minimum", "maximum", "default", "example", "propertyOrdering",
		}),
		formats:       []string{"date-time", "enum"},
		parameterName: &openAPIParameter,
		refs:          noRefs,
		needsItems:    true, oneType: true, openAPI: true,
	}

	nova = rules{rootKeys: []string{"type", "properties", "required"}, refs: noRefs}
)

var providers = map[toolspec.Dialect]*provider{
	toolspec.OpenAI:           {toolName: openAIName, maxTools: 128, nonStrict: &openAIPlain, strict: &openAIStrict},
	toolspec.OpenAIResponses:  {toolName: openAIName, nonStrict: &openAIPlain, strict: &openAIStrict},
	toolspec.OpenAICompatible: {toolName: openAIName, maxTools: 128, nonStrict: &openAIPlain},
	toolspec.Anthropic:        {toolName: anthropicName, nonStrict: &claudePlain, strict: &claudeStrict, hasStrictBudget: true},
	toolspec.Gemini:           {toolName: geminiName, maxTools: 512, nonStrict: &geminiJSON},
	toolspec.GeminiOpenAPI:    {toolName: geminiName, maxTools: 512, nonStrict: &geminiOpenAPI},
	toolspec.Bedrock:          {toolName: bedrockName, nonStrict: &claudePlain, strict: &claudeStrict, hasStrictBudget: true},
	toolspec.BedrockNova:      {toolName: bedrockName, nonStrict: &nova},
	toolspec.MCP:              {toolName: mcpName, nonStrict: &rules{oneType: true}}, // clients forward it to Gemini
}

// MaxTools returns how many tools one request may contain, or 0 if no limit is published.
func MaxTools(d toolspec.Dialect) int { return providers[d].maxTools }

// A nameRule allows ASCII letters, digits and some symbols.
type nameRule struct {
	symbols   string
	length    int
	wordFirst bool // the first is a letter or an underscore
}

func (n *nameRule) allowsName(name string) bool {
	for i, c := range name {
		word := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_'
		other := '0' <= c && c <= '9' || strings.ContainsRune(n.symbols, c)
		if !word && (!other || i == 0 && n.wordFirst) {
			return false
		}
	}
	return name != "" && len(name) <= n.length
}

func (n *nameRule) String() string {
	text := fmt.Sprintf("1 to %d ASCII letters, digits or characters of %q", n.length, n.symbols)
	if n.wordFirst {
		text += ", starting with a letter or an underscore"
	}
	return text
}

// A patternRule restricts regular expressions. Every rule also rejects
// lookaround, flags, named groups and backreferences.
type patternRule struct {
	escapes   string // letters that may not follow a backslash
	maxRepeat int    // the largest count in {n,m}; 0 for any
}

func (p *patternRule) allowsPattern(pattern string) bool {
	counting, count := false, 0
	for i := 0; i < len(pattern); i++ {
		switch c, rest := pattern[i], pattern[i+1:]; {
		case c == '\\' && rest != "":
			if strings.IndexByte(p.escapes+"123456789", rest[0]) >= 0 {
				return false
			}
			i++
		case c == '(' && strings.HasPrefix(rest, "?") && !strings.HasPrefix(rest, "?:"):
			return false
		case counting && '0' <= c && c <= '9':
			count = count*10 + int(c-'0')
			if p.maxRepeat > 0 && count > p.maxRepeat {
				return false
			}
		default:
			counting, count = c == '{' || counting && c == ',', 0
		}
	}
	return true
}
