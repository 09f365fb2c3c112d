package model

import (
	"go/types"
	"strings"
)

const ruleProtoRules = "proto-rules"

// checkProtoRules rejects a message in the arguments whose .proto file uses a
// validation library, as the generated decoder would not enforce its rules.
func (g *graph) checkProtoRules(message types.Type, at typeUse) {
	if !g.decoding || !hasProtoField(message) {
		return
	}
	library := g.findUnenforcedLibrary(message)
	if library == "" || g.isSuppressed(ruleProtoRules, getTypeName(message), at.decl) {
		return
	}
	g.reportError(at, "the .proto file of %s uses %s, whose rules toolgen does not enforce; check them in the server, the handler or an interceptor, and add //tool:nolint %s to %s",
		g.formatType(message), library, ruleProtoRules, at.decl.Name())
}

// findUnenforcedLibrary returns the name of the validation library that the file
// of message imports, or "" if there is none or its generated Validate runs.
func (g *graph) findUnenforcedLibrary(message types.Type) string {
	for _, path := range g.ListFileImports(getTypeName(message)) {
		switch {
		case strings.HasSuffix(path, "/buf/validate"):
			return "protovalidate"
		case strings.HasSuffix(path, "/protoc-gen-validate/validate") && !declaresMethod(message, "Validate"):
			return "protoc-gen-validate"
		}
	}
	return ""
}

// hasProtoField reports whether message has a field that a rule could constrain.
func hasProtoField(message types.Type) bool {
	structType := message.Underlying().(*types.Struct)
	for i := range structType.NumFields() {
		if strings.HasPrefix(structType.Tag(i), "protobuf") {
			return true
		}
	}
	return false
}
