package tooltest

import (
	"context"
	"time"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/tooltest/internal/storesuite"
)

// TestStore checks that store implements the contract of [tool.Store], on which the
// guards rely, and returns every violation. It uses partitions of its
// own, and its keys expire within an hour.
//
// elapse advances the store's clock: it is time.Sleep, unless the store has a
// clock that a test can set. TestStore cannot fill a store, so how one behaves
// when it is full is left to that store's own tests.
func TestStore(ctx context.Context, store tool.Store, elapse func(time.Duration)) error {
	return storesuite.Run(ctx, store, elapse)
}
