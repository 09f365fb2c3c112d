package typefixtures

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"math/big"

	"github.com/toolgen/toolgen/tool"
)

// Bounded has the fields whose cost needs a limit.
type Bounded struct {
	Handle   string         `json:"handle,omitempty" jsonschema:"pattern=[a-z]{1,500}@x,maxLength=100"`
	Text     string         `json:"text,omitempty" jsonschema:"pattern=[a-z]{1,500}@x"`
	Rows     []Row          `json:"rows,omitempty" jsonschema:"uniqueItems,maxItems=10"`
	ByName   map[string]Row `json:"by_name,omitempty" jsonschema:"maxProperties=10"`
	Integer  *big.Int       `json:"integer"`
	Float    *big.Float     `json:"float"`
	Fraction *big.Rat       `json:"fraction"`
}

// A Row has only defaults.
type Row struct {
	Region string `json:"region" jsonschema:"default=europe-west"`
	Action string `json:"action" jsonschema:"default=archive"`
}

// Failing has an unmarshaler of each kind that fails.
type Failing struct {
	Text   *TextDSN        `json:"text"`
	JSON   *JSONDSN        `json:"json"`
	Stream *StreamDSN      `json:"stream"`
	Keys   map[TextDSN]int `json:"keys,omitempty"`
}

// The unmarshalers that fail.
type (
	TextDSN   struct{ Host string }
	JSONDSN   struct{ Host string }
	StreamDSN struct{ Host string }
)

// ErrDial is an error whose text the model must not see.
var ErrDial = errors.New("dial postgres://app:hunter2@db")

func buildDialError(input string) error {
	if input == "declared" || input == `"declared"` {
		return fmt.Errorf("%w: %w", ErrDial, &tool.Error{Hint: "Name a replica."})
	}
	return ErrDial
}

// UnmarshalText always fails.
func (*TextDSN) UnmarshalText(text []byte) error { return buildDialError(string(text)) }

// UnmarshalJSON always fails.
func (*JSONDSN) UnmarshalJSON(data []byte) error { return buildDialError(string(data)) }

// UnmarshalJSONFrom always fails.
func (*StreamDSN) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, _ := d.ReadValue()
	return buildDialError(string(value))
}

// Purge has writeOnly fields in each kind of container.
type Purge struct {
	PIN     string           `json:"pin,omitempty" jsonschema:"writeOnly,pattern=^[a-z0-9]+$"`
	Rows    []Row            `json:"rows,omitempty"`
	Logins  []Login          `json:"logins,omitempty"`
	ByHost  map[string]Login `json:"by_host,omitempty"`
	Sources []Source         `json:"sources,omitempty"`
}

// A Login is recursive, so its schema is a reference.
type Login struct {
	User     string `json:"user,omitempty"`
	Password string `json:"password" jsonschema:"writeOnly,default=changeme"`
	Proxy    *Login `json:"proxy"`
}

// A Source has a value that only one of its members hides.
//
//tool:union kind
type Source interface{ isSource() }

// The members of Source.
type (
	Vault struct {
		Value []string `json:"value" jsonschema:"writeOnly"`
	}
	Path struct {
		Value string `json:"value"`
	}
)

func (Vault) isSource() {}
func (Path) isSource()  {}

// CheckBounded takes fields with limits.
//
//tool:readonly
func CheckBounded(Bounded) error { return nil }

// CheckFailing takes types that cannot be unmarshaled.
//
//tool:readonly
func CheckFailing(Failing) error { return nil }

// PurgeRows needs a confirmation.
//
//tool:destructive
//tool:confirm Purge with {pin}?
func PurgeRows(Purge) error { return nil }
