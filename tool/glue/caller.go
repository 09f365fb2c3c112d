package glue

import (
	"context"
	"errors"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/internal/turncontext"
)

// ErrNoCaller is returned by a framework's glue for a context that is not from [WithCaller].
var ErrNoCaller = errors.New("glue: the context has no caller; pass the result of glue.WithCaller to the agent")

// WithCaller returns a context in which the tools of an agent framework run on behalf of
// caller. It starts a turn, so call it once for each user message.
func WithCaller(ctx context.Context, caller tool.Caller) context.Context {
	return turncontext.WithCaller(ctx, caller)
}
