package glue

import "github.com/toolgen/toolgen/tool"

// BedrockPlaceholder returns the tool that is sent to Bedrock when an offer
// selects none. Converse rejects a history that contains calls unless the request
// has a tool.
func BedrockPlaceholder() tool.Definition {
	t := &tool.Tool{Name: "no_tools", Description: "No tools are available now. Do not call this."}
	return tool.Definition{Name: t.Name, Schema: `{"type":"object","properties":{}}`, Tool: t}
}
