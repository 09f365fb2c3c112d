// Package testtool has hand-written tools and a store that fails on demand, for
// the tests of the runtime, which must not depend on the generator.
package testtool

import (
	"context"
	"fmt"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/adapter"
	"github.com/toolgen/toolgen/tool/decode"
	"github.com/toolgen/toolgen/tool/encode"
)

// Args are the arguments of every tool here.
type Args struct {
	ID    string
	Cents int64
	Note  string
}

// Validate panics for the id "panic", as a user's method might.
func (a *Args) Validate() error {
	if a.ID == "panic" {
		panic("in Validate")
	}
	return nil
}

// Handler serves a tool.
type Handler func(context.Context, Args) (any, error)

const schema = `{"type":"object","properties":{"id":{"type":"string"},"cents":{"type":"integer","default":100},"note":{"type":"string"}},"required":["id"],"additionalProperties":false}`

var fields = decode.NewFieldSet([]decode.Field{{Name: "id", Required: true}, {Name: "cents", Default: "100"}, {Name: "note", AllowsEmptyString: true}})

func decodeArgs(d *decode.Decoder, v *Args) {
	errorCount := d.ErrorCount()
	for key := range d.Object(fields) {
		switch key {
		case "id":
			decode.String(d, &v.ID)
		case "cents":
			decode.Int(d, &v.Cents)
		case "note":
			decode.String(d, &v.Note)
		}
	}
	d.Validate(errorCount, v)
}

// New returns a tool that takes Args.
func New(name string, effect tool.Effect, handler Handler) tool.Tool {
	return tool.Tool{
		Name: name, Description: "A tool for tests.", Version: "1.0.0", Effect: effect,
		Schemas: &tool.Schemas{Canonical: schema},
		Adapter: adapter.New(decodeArgs, handler, encode.Any[any]),
	}
}

// All returns a tool of each kind, served by handler: the reads get_invoice and
// find_invoice (deprecated), the writes refund_invoice and tag_invoice
// (idempotent), and the destructive cancel_invoice and delete_invoice.
func All(handler Handler) []tool.Tool {
	find := New("find_invoice", tool.ReadOnly, handler)
	find.Deprecation = &tool.Deprecation{Since: "2020-01-01", Until: "2020-03-01", Use: "get_invoice"}
	tag := New("tag_invoice", tool.Mutating, handler)
	tag.Idempotent = true
	cancel := New("cancel_invoice", tool.Destructive, handler)
	cancel.Confirm = "Cancel {id} ({note})?"
	return []tool.Tool{
		New("get_invoice", tool.ReadOnly, handler), find,
		New("refund_invoice", tool.Mutating, handler), tag,
		cancel, New("delete_invoice", tool.Destructive, handler),
	}
}

// Refund returns a call to refund_invoice.
func Refund(id, key string) tool.Call {
	return tool.Call{Name: "refund_invoice", Args: fmt.Appendf(nil, `{"id":%q,"idempotency_key":%q}`, id, key)}
}

// Cancel returns a call to cancel_invoice.
func Cancel(id, key, token string) tool.Call {
	return tool.Call{Name: "cancel_invoice", Args: fmt.Appendf(nil, `{"id":%q,"idempotency_key":%q,"capability_token":%q}`, id, key, token)}
}

// Echo returns the tools of All with a typed handler that returns its
// arguments, as a generated tool's would be, for benchmarks.
func Echo() []tool.Tool {
	tools := All(nil)
	for i := range tools {
		tools[i].Adapter = adapter.New(decodeArgs, func(_ context.Context, args Args) (Args, error) { return args, nil }, encodeArgs)
	}
	return tools
}

func encodeArgs(e *encode.Encoder, v *Args) {
	object := e.Open()
	encode.String(e.Field("id"), &v.ID)
	encode.Int(e.Field("cents"), &v.Cents)
	encode.String(e.Field("note"), &v.Note)
	e.Close(object)
}
