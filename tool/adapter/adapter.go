// Package adapter connects a handler to the generated code that decodes its
// arguments and encodes its result. Services do not need to import it.
package adapter

import (
	"context"

	"github.com/toolgen/toolgen/tool/decode"
	"github.com/toolgen/toolgen/tool/encode"
)

// An Adapter is a type-erased handler. It decodes the arguments, calls the
// handler and encodes the result, each only if the Call requests that step.
// One function performs all three, so the arguments and result stay on its stack.
type Adapter func(*Call)

// A Call holds the input and output of an Adapter. It is reused between calls.
type Call struct {
	Decoder decode.Decoder
	// Encoder is called only after the handler has succeeded, so that a slow
	// handler holds no buffer.
	Encoder func() *encode.Encoder
	// Err is the handler's error. The Adapter sets it.
	Err error

	steps steps
	ctx   context.Context
	args  any // the decoded arguments, between Read and Run
}

// steps is the set of steps that an Adapter performs.
type steps uint8

const (
	decodeStep steps = 1 << iota
	runStep
	encodeStep
)

// Context returns the context for the handler.
func (c *Call) Context() context.Context { return c.ctx }

// ShouldDecode reports whether the Adapter must decode the arguments.
func (c *Call) ShouldDecode() bool { return c.steps&decodeStep != 0 }

// PrepareRun ends the decode step and reports whether the Adapter must call the
// handler. When decoding and running are separate calls, it stores *args in c
// in the first and loads *args from c in the second.
func PrepareRun[A any](c *Call, args *A) bool {
	c.Err = nil
	switch {
	case !c.ShouldDecode():
		*args, _ = c.args.(A)
	case c.finishDecoding():
		c.steps = 0
	case c.steps == decodeStep:
		c.args = *args
	}
	return c.steps&runStep != 0
}

// ShouldEncode reports whether the Adapter must encode the result.
func (c *Call) ShouldEncode() bool { return c.steps&encodeStep != 0 && c.Err == nil }

// New returns the adapter of a handler that has no generated one.
func New[A, R any](
	decodeArgs func(*decode.Decoder, *A),
	handler func(context.Context, A) (R, error),
	encodeResult func(*encode.Encoder, *R),
) Adapter {
	return func(c *Call) {
		var args A
		var result R
		if c.ShouldDecode() {
			decodeArgs(&c.Decoder, &args)
		}
		if PrepareRun(c, &args) {
			result, c.Err = handler(c.ctx, args)
		}
		if c.ShouldEncode() {
			encodeResult(c.Encoder(), &result)
		}
	}
}

func (c *Call) finishDecoding() (hasProblems bool) { return len(c.Decoder.Finish()) > 0 }

// Release clears the references of one call, before c returns to a pool.
func (c *Call) Release() {
	c.Decoder.Release()
	c.ctx, c.args, c.Err = nil, nil, nil
}

// Read returns the arguments as the handler takes them, or nil if the Decoder
// finishes with problems.
func (a Adapter) Read(c *Call) (args any) {
	c.steps, c.args = decodeStep, nil
	a(c)
	return c.args
}

// Run calls the handler with the args that Read returned, and encodes its result.
func (a Adapter) Run(ctx context.Context, c *Call, args any) error {
	c.steps, c.ctx, c.args = runStep|encodeStep, ctx, args
	a(c)
	return c.Err
}

// ReadAndRun does Read and then, unless the Decoder has problems, Run.
func (a Adapter) ReadAndRun(ctx context.Context, c *Call) error {
	c.steps, c.ctx = decodeStep|runStep|encodeStep, ctx
	a(c)
	return c.Err
}

// Stub returns an adapter that decodes the same arguments, passes them to
// handler instead of the real handler, and encodes the zero result.
func (a Adapter) Stub(handler func(ctx context.Context, args any) error) Adapter {
	return func(c *Call) {
		requested := c.steps
		if requested&decodeStep != 0 {
			c.Decoder.UseSampleCaller()
			a.Read(c)
			if requested == decodeStep || c.finishDecoding() {
				return
			}
		}
		if requested&runStep != 0 {
			c.Err = handler(c.ctx, c.args)
			if c.Err != nil {
				return
			}
		}
		c.steps = encodeStep
		a(c)
	}
}
