package model

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/annotations"
)

// A ContentField is a field of a result's struct that is sent as content, and so
// is in neither its JSON nor its schema.
type ContentField struct {
	Selector         Selector
	EmbeddedPointers []Selector // embedded pointers on the path to it
}

func isRuntimeType(t types.Type, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return isNamed(t, runtimePath, name) })
}

// isContent reports whether t is one of the types that package tool collects: Content
// or a part, a pointer to one, or a slice of parts.
func isContent(t types.Type) bool {
	if slice, ok := types.Unalias(t).(*types.Slice); ok {
		return isRuntimeType(slice.Elem(), "Part", "Text", "Media", "Link")
	}
	return isRuntimeType(t, "Part") || isRuntimeType(deref(t), "Content", "Text", "Media", "Link")
}

// resolveResult is resolveType for a handler's result, which may be content.
func (g *graph) resolveResult(goType types.Type, at typeUse) *Type {
	if !isContent(goType) {
		return g.resolveType(goType, at)
	}
	t := g.newType(goType, at)
	t.Kind = Content
	return t
}

// extractContentFields moves the content among a result's candidates to owner.ContentFields,
// and returns the other candidates.
func (g *graph) extractContentFields(owner *Type, candidates []candidate) []candidate {
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		if !isContent(c.Type()) {
			return false
		}
		selector := g.findSelector(owner.Go, c.index)
		pointers, reachable := g.findEmbeddedPointers(owner.Go, c.index[:len(c.index)-1])
		if !reachable || selector == nil {
			return false // newField reports it
		}
		g.checkHiddenResultField(c)
		owner.ContentFields = append(owner.ContentFields, ContentField{selector, pointers})
		return true
	})
}

// rejectContentMisuse reports goType if it holds content that cannot be collected, which
// would be lost or sent as base64 text.
func (g *graph) rejectContentMisuse(goType types.Type, at typeUse) (rejected bool) {
	isPart := isRuntimeType(goType, "Content", "Part", "Text", "Media", "Link")
	switch name := g.formatType(goType); {
	case isPart && g.decoding:
		g.reportError(at, "a %s is only for results; take a string or a []byte instead", name)
	case isPart:
		g.reportError(at, "a %s must be a handler's result or a field of a struct in it; collect the parts in one tool.Content there", name)
	case g.decoding:
		return false
	case isMCPResult(goType):
		g.reportError(at, "%s belongs to an MCP SDK, and would be sent as JSON text; return tool.Content, alone or as a field of a struct", name)
	case hasPartFields(goType, nil):
		g.reportError(at, "%s embeds or redefines tool.Media or tool.Link, so it would be sent as JSON; use a named field of that type or of tool.Content", name)
	case hasContentField(goType) && !g.hasDefaultEncoding(goType):
		g.reportError(at, "%s has its own marshal method, so its content would not be collected; move the tool.Content to a struct that has none", name)
	default:
		return false
	}
	return true
}

// hasPartFields reports whether t is a struct with the fields of tool.Media or tool.Link
// as its own or promoted fields. outer has the enclosing structs, and stops a cycle.
func hasPartFields(t types.Type, outer []*types.Struct) bool {
	structType, ok := t.Underlying().(*types.Struct)
	if !ok || slices.Contains(outer, structType) {
		return false
	}
	for field := range structType.Fields() {
		if field.Name() == "MIMEType" && field.Pkg().Path() == runtimePath ||
			field.Embedded() && hasPartFields(deref(field.Type()), append(outer, structType)) {
			return true
		}
	}
	return false
}

func hasContentField(t types.Type) bool {
	structType, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < structType.NumFields(); i++ {
		if field := structType.Field(i); field.Exported() && isContent(field.Type()) {
			if tag, _ := annotations.ParseTag(structType.Tag(i)); !tag.JSON.Skip { // an invalid tag skips nothing
				return true
			}
		}
	}
	return false
}

var (
	mcpModules = []string{
		"github.com/modelcontextprotocol/go-sdk", "github.com/mark3labs/mcp-go", "github.com/metoro-io/mcp-golang", "github.com/ThinkInAIXYZ/go-mcp",
	}
	mcpResultTypes = []string{
		"CallToolResult", "ToolResponse", "Content", "TextContent", "ImageContent", "AudioContent", "EmbeddedResource", "ResourceLink",
	}
)

// isMCPResult reports whether t is an MCP SDK's type for a tool's result or its content.
func isMCPResult(t types.Type) bool {
	name := getTypeName(t)
	return name != nil && slices.Contains(mcpResultTypes, name.Name()) &&
		slices.ContainsFunc(mcpModules, func(module string) bool { return strings.HasPrefix(name.Pkg().Path()+"/", module+"/") })
}
