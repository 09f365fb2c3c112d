package typefixtures

import (
	"time"

	"github.com/toolgen/toolgen/tool"
)

// A Color is an enum by its constants.
type Color string

// The colors.
const (
	Red  Color = "red"
	Teal Color = "teal"
)

// A Tier is an enum by its directive.
//
//tool:enum
type Tier uint8

// The tiers.
const (
	Free Tier = iota + 1
	Paid
)

// Constrained has each key of the jsonschema tag.
type Constrained struct {
	Count  int               `json:"count" jsonschema:"minimum=1,maximum=100"`
	Share  *float64          `json:"share" jsonschema:"exclusiveMinimum=0,exclusiveMaximum=5,multipleOf=0.1"`
	Even   int64             `json:"even,omitempty" jsonschema:"multipleOf=2"`
	Name   *string           `json:"name" jsonschema:"minLength=1,maxLength=4"`
	Code   string            `json:"code,omitempty" jsonschema:"pattern=^[a-z]{1,3}$"`
	Day    string            `json:"day,omitempty" jsonschema:"format=date"`
	Color  *Color            `json:"color"`
	Red    Color             `json:"red,omitempty" jsonschema:"enum=red"`
	Size   *string           `json:"size" jsonschema:"enum=s,enum=l"`
	Step   float32           `json:"step,omitempty" jsonschema:"enum=0.5,enum=1"`
	Agreed bool              `json:"agreed,omitempty" jsonschema:"enum=true"`
	Tier   Tier              `json:"tier,omitempty"`
	Tags   []string          `json:"tags,omitempty" jsonschema:"minItems=1,maxItems=3,uniqueItems,maxLength=2"`
	Scores []float64         `json:"scores,omitempty" jsonschema:"uniqueItems,minimum=0"`
	Labels map[string]string `json:"labels,omitempty" jsonschema:"minProperties=1,maxProperties=2,minLength=1"`
	Either any               `json:"either,omitempty" jsonschema:"anyof_type=string;integer,maxLength=2,minimum=1"`
}

// Differing has the types that are toolgen's own idea.
type Differing struct {
	Wait    time.Duration         `json:"wait,omitempty" jsonschema:"minimum=1s"`
	Limit   int                   `json:"limit" jsonschema:"default=20"`
	Tiers   []Tier                `json:"tiers" jsonschema:"default=1"`
	Note    tool.Nullable[string] `json:"note" jsonschema:"minLength=1"`
	Owner   *Named                `json:"owner" jsonschema:"nullable"`
	Shape   Shape                 `json:"shape"`
	Amounts []Amount              `json:"amounts,omitempty"`
}

// A Shape is told apart by a field.
//
//tool:union kind
type Shape interface{ isShape() }

// An Amount is told apart by its JSON.
//
//tool:union
type Amount interface{ isAmount() }

// The members of the unions.
type (
	Dot   struct{}
	Group struct {
		Shapes []Shape `json:"shapes"`
	}
	Whole   int
	Percent struct {
		Percent float64 `json:"percent"`
	}
	Range struct {
		From int  `json:"from"`
		To   *int `json:"to"`
	}
)

func (Dot) isShape()      {}
func (*Group) isShape()   {}
func (Whole) isAmount()   {}
func (Color) isAmount()   {}
func (Percent) isAmount() {}
func (Range) isAmount()   {}
