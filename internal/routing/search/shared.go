package search

// The router's defaults, which its evaluator must share.
const (
	// DefaultLimit is how many tools are picked for a request.
	DefaultLimit = 10
	// SmallCatalog is the largest number of tools that is sent without routing.
	SmallCatalog = 20
)

// The definition of the tool through which a model asks for more tools.
const (
	SearchName        = "search_tools"
	SearchDescription = "Finds more tools and makes them available to you. Only some tools are offered at first, " +
		"so search before you say that something cannot be done or make do with a tool that does not fit."
	SearchSchema = `{
  "type": "object",
  "properties": {
    "query": {
      "type": "string",
      "description": "One action, in a few keywords of the language that the tools are described in, or a tool's exact name."
    }
  },
  "required": ["query"],
  "additionalProperties": false
}`
)
