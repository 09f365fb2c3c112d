// Package rejected has the Go types for which other libraries wrote a schema
// that a provider or a client rejected.
package rejected

type Order string

const (
	Ascending  Order = "asc"
	Descending Order = "desc"
)

//tool:enum
type Tier int

const (
	Basic   Tier = 1
	Premium Tier = 2
)

type Address struct {
	City string `json:"city"`
	Sort Order  `json:"sort,omitempty"`
}

type Rule struct {
	Any []Rule `json:"any"`
}

type Row struct {
	Extra any `json:"extra"`
}

// Loose takes and gives anything.
//
//tool:readonly
func Loose(Row) []Row { return nil }

// Ping takes nothing.
//
//tool:readonly
func Ping() error { return nil }

type SearchArgs struct {
	Tags  []string `json:"tags,omitempty"`
	Opt   struct{} `json:"opt"`
	Owner string   `json:"owner,omitempty"`
	// Where they live.
	Home  Address `json:"home"`
	Link  string  `json:"link" jsonschema:"format=uri"`
	Stars int     `json:"stars" jsonschema:"minimum=1,maximum=5"`
	Tier  Tier    `json:"tier"`
}

// Search has a `backquote` in its description.
//
//tool:readonly
//tool:strict
//tool:example {"opt":{},"home":{"city":"Leeds"},"link":"https://example.com/","stars":5,"tier":2}
func Search(SearchArgs) error { return nil }

type MatchArgs struct {
	// The rule to match.
	Rule Rule `json:"rule"`
	// Counts by `label`.
	Counts map[string]int `json:"counts,omitempty"`
}

// Match takes a recursive rule and a map.
//
//tool:destructive
//tool:strict
func Match(MatchArgs) error { return nil }

type FindArgs struct {
	SKU     string `json:"sku,omitempty" jsonschema:"oneof_required=sku"`
	Barcode string `json:"barcode,omitempty" jsonschema:"oneof_required=barcode"`
}

// Find finds a product.
//
//tool:readonly
func Find(FindArgs) error { return nil }

type Twelve struct {
	A, B, C, D, E, F, G, H, I, J, K, L *bool
}

// Wide1 and Wide2 would each fit Anthropic's budget, but not both beside Search.
//
//tool:readonly
//tool:strict
func Wide1(Twelve) error { return nil }

// Wide2 is the one that comes too late.
//
//tool:readonly
//tool:strict
func Wide2(Twelve) error { return nil }
