package importer

import (
	"fmt"
	"go/token"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/text/naming"
)

// A nameScope allocates unique names.
type nameScope struct {
	taken    map[string]bool
	numbered map[string]int
}

func newNameScope(taken ...string) *nameScope {
	n := &nameScope{map[string]bool{}, map[string]int{}}
	n.reserveNames(taken...)
	return n
}

func (n *nameScope) reserveNames(taken ...string) {
	for _, name := range taken {
		n.taken[name] = true
	}
}

// uniqueName reserves and returns the first unused name in choices, or else the last
// one with a numeric suffix.
func (n *nameScope) uniqueName(choices ...string) string {
	name := ""
	for _, name = range choices {
		if !n.taken[name] {
			break
		}
	}
	for baseName := name; n.taken[name]; {
		n.numbered[baseName]++
		name = fmt.Sprint(baseName, n.numbered[baseName]+1)
	}
	n.taken[name] = true
	return name
}

// toCamelCase returns the letters and digits of text as part of a Go name.
func toCamelCase(text string) string {
	words := naming.Words(fmt.Sprintf("%.80s", text))
	for i, word := range words {
		if word == strings.ToUpper(word) {
			words[i] = strings.ToLower(word)
		}
	}
	return naming.Camel(strings.Join(words, "_"))
}

// toExportedName returns an exported Go name for text, after prefix if it needs one.
func toExportedName(text, prefix string) string {
	if name := toCamelCase(text); token.IsExported(name) {
		return name
	}
	return prefix + toCamelCase(text)
}

var (
	accents    = regexp.MustCompile(`\pM+`)
	unportable = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
)

// toPortableName returns a name that every provider accepts, short enough for a numeric suffix.
func toPortableName(name, prefix string) string {
	name = unportable.ReplaceAllString(accents.ReplaceAllString(norm.NFD.String(name), ""), "_")
	name = strings.Trim(name, "_-")
	if name == "" || name[0] <= '9' {
		name = strings.TrimSuffix(prefix+"_"+name, "_")
	}
	return name[:min(len(name), 59)]
}

// toolNames contains the name that models see and the name of the Go handler.
type toolNames struct {
	toolName, handler string
}

var (
	// generatedNames are the names that toolgen declares, and those that have a special
	// meaning as the first word of a comment.
	generatedNames = strings.Fields(`Tools Tool Toolgen Deprecated TestToolContract
		AddMCPTools MCPHandler MCPIdentify TestMCPRoundTrip BedrockInput BedrockAccumulator`)
	sdkNames       = strings.Fields(`OpenAI OpenAIResponses Anthropic Gemini Bedrock`)
	schemaSuffixes = append(strings.Fields(`OpenAICompatible GeminiOpenAPI BedrockNova MCP Output`), append(sdkNames, "")...)
)

// nameTools names all tools before any type, so that handlers take precedence in a name collision.
func nameTools(tools []catalog.Tool, scope *nameScope) []toolNames {
	scope.reserveNames(generatedNames...)
	for _, sdk := range sdkNames {
		scope.reserveNames(sdk+"Tools", sdk+"Calls", sdk+"Append", sdk+"Accumulate", "Test"+sdk+"RoundTrip")
	}
	wires := newNameScope()
	for _, t := range tools {
		wires.reserveNames(t.Name)
	}
	named := make([]toolNames, len(tools))
	for i, t := range tools {
		named[i].toolName = t.Name
		if dialect.CheckNames(t.Name, nil) != nil {
			named[i].toolName = wires.uniqueName(toPortableName(t.Name, "tool"))
		}
		reserveConstants(scope, naming.Camel(named[i].toolName))
		reserveConstants(scope, toExportedName(named[i].toolName, "Tool"))
	}
	for i := range named {
		name := toExportedName(named[i].toolName, "Tool")
		named[i].handler = scope.uniqueName(name, name+"Tool")
		reserveConstants(scope, named[i].handler)
	}
	return named
}

// reserveConstants reserves the names of a tool's schema constants. They derive from
// the tool name or, if two tools would collide, from the handler name.
func reserveConstants(scope *nameScope, baseName string) {
	for _, suffix := range schemaSuffixes {
		scope.reserveNames(baseName + "Schema" + suffix)
	}
}
