package typefixtures

import (
	"encoding/json"
	"time"
)

// Scalars has each kind of single value.
type Scalars struct {
	String  string
	Bool    bool        `json:"bool,omitempty"`
	Int     int         `json:"int"`
	Int8    int8        `json:"int8,omitempty"`
	Int32   rune        `json:"int32,omitempty"`
	Uint8   byte        `json:"uint8,omitempty"`
	Uint64  uint64      `json:"uint64,omitempty"`
	Float32 float32     `json:"float32,omitempty"`
	Float64 float64     `json:"float64,omitempty"`
	Number  json.Number `json:"number,omitempty"`
	Time    time.Time   `json:"time,omitzero"`
	Bytes   []byte      `json:"bytes,omitempty"`
	Octets  []octet     `json:"octets,omitempty"`
	Any     any         `json:"any,omitempty"` //tool:nolint hidden-result
	Twice   **int       `json:"twice"`
	Dash    int         `json:"-,"` //nolint:staticcheck // the key is meant to be a dash
	Skipped chan int    `json:"-"`

	QuotedInt    int64    `json:"quoted_int,string,omitempty"`
	QuotedUint   *uint16  `json:"quoted_uint,string"`
	QuotedFloat  *float64 `json:"quoted_float,string"`
	QuotedBool   bool     `json:"quoted_bool,string,omitempty"`
	QuotedString string   `json:"quoted_string,string,omitempty"`
}

type octet byte

// Collections has each way to hold several values.
type Collections struct {
	List     []string                   `json:"list"`
	Grid     [][]int                    `json:"grid,omitempty"`
	Pair     [2]float64                 `json:"pair,omitzero"`
	Digest   *[3]byte                   `json:"digest"`
	Gaps     []*int                     `json:"gaps,omitempty"`
	ByName   map[string]*Node           `json:"by_name,omitempty"`
	ByNumber map[int8][]bool            `json:"by_number,omitempty"`
	ByColor  map[Color]int              `json:"by_color,omitempty"`
	Loose    map[string]any             `json:"loose,omitempty"` //tool:nolint hidden-result
	Raws     []json.RawMessage          `json:"raws,omitempty"`
	Tree     Tree                       `json:"tree,omitempty"`
	Page     *Page[Page[Alias]]         `json:"page"`
	Inline   []struct{ X, Y int16 }     `json:"inline,omitempty"`
	Set      map[string]struct{}        `json:"set,omitempty"`
	Nested   map[string]map[uint]string `json:"nested,omitempty"`
}

// A Node holds itself through a pointer and a list.
type Node struct {
	Next     *Node  `json:"next"`
	Children []Node `json:"children,omitempty"`
}

// A Tree holds itself with no struct between.
type Tree map[string]Tree

// A Page is generic.
type Page[T any] struct {
	Items []T `json:"items"`
}

// Alias is another name for a Node.
type Alias = Node

// Embedding has fields that hide each other.
type Embedding struct {
	left
	*Right
	Named `json:"named,omitzero"`
	Color
	Shallow string `json:"shallow"`
	ByTag   *byTag `json:",embed"`
}

type byTag struct {
	Prices struct {
		Euros int `json:"€"`
	} `json:"prices,omitzero,case:strict"`
}

type left struct {
	deep
	Both    int `json:",omitempty"`
	Tagged  int `json:"Won"`
	Shallow int `json:"shallow"`
}

type deep struct {
	Depth int `json:"depth,omitempty"`
	Only  int `json:"only,omitempty"`
}

// Right is embedded through a pointer, and embeds itself.
type Right struct {
	*Right
	Won   string
	Depth string `json:"depth,omitempty"`
	Only  bool   `json:"other_only,omitempty"`
}

// Named has a key of its own, so its fields are not promoted.
type Named struct {
	Value int `json:"value"`
}

// Omissions has omitempty and omitzero on each kind of type.
type Omissions struct {
	EmptyStruct  Named          `json:",omitempty"`
	EmptyArray   [0]int         `json:",omitempty"`
	EmptyFloat   float64        `json:",omitempty"`
	ZeroFloat    float32        `json:",omitzero"`
	ZeroList     []int          `json:",omitzero"`
	ZeroMap      map[string]int `json:",omitzero"`
	ZeroArray    [2]int8        `json:",omitzero"`
	ZeroStruct   Named          `json:",omitzero"`
	ZeroMixed    Node           `json:",omitzero"`
	ZeroAny      any            `json:",omitzero"` //tool:nolint hidden-result
	ZeroTime     *time.Time     `json:",omitzero"`
	ZeroByMethod Odd            `json:",omitzero"`
	Both         Odd            `json:",omitempty,omitzero"`
	BothList     []string       `json:",omitempty,omitzero"`
	Wait         time.Duration  `json:",omitempty"`
	Waits        []time.Duration
	Error        error //tool:nolint error-result
}

// An Odd counts as zero unless it is odd.
type Odd int

// IsZero has a pointer receiver, which encoding/json honours too.
func (o *Odd) IsZero() bool { return *o%2 == 0 }
