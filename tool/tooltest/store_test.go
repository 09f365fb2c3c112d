package tooltest_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/tooltest"
)

func ExampleTestStore() {
	err := tooltest.TestStore(context.Background(), tool.NewMemoryStore(), time.Sleep)
	fmt.Println(err)
	// Output: <nil>
}

type swapFunc func(context.Context, tool.Partition, []tool.Change) ([]string, error)

func (f swapFunc) Swap(ctx context.Context, p tool.Partition, changes []tool.Change) ([]string, error) {
	return f(ctx, p, changes)
}

// alteredStore modifies each change on its way to a correct store.
func alteredStore(alter func(*tool.Partition, *tool.Change)) tool.Store {
	correct := tool.NewMemoryStore()
	return swapFunc(func(ctx context.Context, p tool.Partition, changes []tool.Change) ([]string, error) {
		changes = slices.Clone(changes)
		for i := range changes {
			alter(&p, &changes[i])
		}
		return correct.Swap(ctx, p, changes)
	})
}

func keyByKeyStore() tool.Store {
	correct := tool.NewMemoryStore()
	return swapFunc(func(ctx context.Context, p tool.Partition, changes []tool.Change) (found []string, _ error) {
		for i := range changes {
			one, _ := correct.Swap(ctx, p, changes[i:i+1])
			found = append(found, one...)
		}
		return found, nil
	})
}

func readThenWriteStore() tool.Store {
	correct := tool.NewMemoryStore()
	return swapFunc(func(ctx context.Context, p tool.Partition, changes []tool.Change) ([]string, error) {
		reads := make([]tool.Change, len(changes))
		for i, change := range changes {
			reads[i].Key = change.Key
		}
		found, err := correct.Swap(ctx, p, reads)
		time.Sleep(time.Microsecond)
		_, _ = correct.Swap(ctx, p, changes)
		return found, err
	})
}

func TestStoreSuiteFindsFaultyStores(t *testing.T) {
	for _, test := range []struct {
		name, rule string
		store      tool.Store
	}{
		{"never expires", "keys expire", alteredStore(func(_ *tool.Partition, c *tool.Change) { c.TTL = time.Hour })},
		{"rounds down to seconds", "keys expire", alteredStore(func(_ *tool.Partition, c *tool.Change) { c.TTL = c.TTL.Truncate(time.Second) })},
		{"folds case", "kept exactly", alteredStore(func(_ *tool.Partition, c *tool.Change) { c.Key = strings.ToLower(c.Key) })},
		{"cuts keys", "kept exactly", alteredStore(func(_ *tool.Partition, c *tool.Change) { c.Key = c.Key[:min(64, len(c.Key))] })},
		{"cuts values", "kept exactly", alteredStore(func(_ *tool.Partition, c *tool.Change) { c.New = c.New[:min(1<<16, len(c.New))] })},
		{"goes by tenant", "partitions", alteredStore(func(p *tool.Partition, _ *tool.Change) { p.ID = p.Tenant })},
		{"applies key by key", "all of its changes or none", keyByKeyStore()},
		{"reads, then writes", "is atomic", readThenWriteStore()},
		{"returns nothing", "returned 0 values", swapFunc(func(context.Context, tool.Partition, []tool.Change) ([]string, error) { return nil, nil })},
	} {
		synctest.Test(t, func(t *testing.T) {
			if err := tooltest.TestStore(t.Context(), test.store, time.Sleep); err == nil || !strings.Contains(err.Error(), test.rule) {
				t.Errorf("a store that %s: got %v, expected a failure of %q", test.name, err, test.rule)
			}
		})
	}
}
