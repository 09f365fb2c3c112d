package typefixtures

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"log/slog"
	"math/big"
	"net/netip"
	"strconv"
	"strings"
	"time"
	"uuid"
)

// Marshalers has types whose methods outrank their layout.
type Marshalers struct {
	Addr   netip.Addr         `json:"addr,omitzero"`
	ByAddr map[netip.Addr]int `json:"by_addr,omitempty"`
	Level  slog.Level         `json:"level,omitempty"`
	Big    *big.Int           `json:"big" jsonschema:"minimum=0"`
	Raw    json.RawMessage    `json:"raw,omitempty" jsonschema:"oneof_type=object;string"`
	Cents  Cents              `json:"cents,omitempty"`
	Shouts []Shout            `json:"shouts,omitempty" jsonschema:"maxLength=3"`
	ID     uuid.UUID          `json:"id,omitzero"`
	Secret Secret             `json:"secret,omitzero"`
	ByCode map[Code]Code      `json:"by_code,omitempty"`
	Stamp  *Stamp             `json:"stamp"`
}

// Cents is money, as text with two decimals.
//
//tool:schema {"type":"string","pattern":"^[0-9]{1,6}[.][0-9]{2}$"}
type Cents uint16

// MarshalJSON has spaces to be taken out.
func (c *Cents) MarshalJSON() ([]byte, error) {
	return []byte(` "` + strconv.FormatFloat(float64(*c)/100, 'f', 2, 64) + `" `), nil
}

// UnmarshalJSON relies on its schema.
func (c *Cents) UnmarshalJSON(data []byte) error {
	n, err := strconv.ParseUint(strings.NewReplacer(`"`, "", ".", "").Replace(string(data)), 10, 16)
	*c = Cents(n)
	return err
}

// A Shout is a byte with text methods, so a list of them is not base64.
type Shout byte

// MarshalText writes the byte in capitals.
func (s Shout) MarshalText() ([]byte, error) {
	return []byte(strings.ToUpper(strconv.FormatUint(uint64(s), 36))), nil
}

// UnmarshalText reads the length of the text.
func (s *Shout) UnmarshalText(text []byte) error {
	*s = Shout(len(text))
	return nil
}

// A Stamp gets its methods from the time that it embeds.
type Stamp struct {
	time.Time
	Ignored int
}

// A Secret has only the streaming methods, and its layout must never be sent.
//
//tool:schema {"type":"string"}
type Secret struct{ Value string }

// MarshalJSONTo writes no more than the length.
func (s Secret) MarshalJSONTo(e *jsontext.Encoder) error {
	return e.WriteToken(jsontext.String("<" + strconv.Itoa(len(s.Value)) + " bytes>"))
}

// UnmarshalJSONFrom reads the value from a bare string.
func (s *Secret) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	return jsonv2.UnmarshalDecode(d, &s.Value)
}

// A Code is read as a number, and written through AppendText alone.
type Code uint8

// AppendText writes the code in hexadecimal.
func (c Code) AppendText(text []byte) ([]byte, error) {
	return strconv.AppendUint(append(text, "0x"...), uint64(c), 16), nil
}
