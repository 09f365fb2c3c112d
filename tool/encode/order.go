package encode

import (
	"encoding/binary"
	"slices"
	"strings"
)

// Map entries are sorted by a uint64 sort key. Its low half is the entry's index.
// Its high half is the first 4 bytes of the name, so few strings are compared.

func makeSortKey(key string, index int) uint64 {
	var head [4]byte
	if len(key) >= len(head) {
		head = [4]byte([]byte(key[:4]))
	} else {
		copy(head[:], key)
	}
	return uint64(binary.BigEndian.Uint32(head[:]))<<32 | uint64(index)
}

// maxStackEntries is the size of the largest map whose sort keys are on the stack.
const maxStackEntries = 16

func sortKeys(keys []uint64, key func(index uint32) string) {
	if len(keys) > maxStackEntries {
		slices.Sort(keys)
	} else {
		sortByInsertion(keys)
	}
	for rest := keys; len(rest) > 1; {
		n := 1
		for n < len(rest) && rest[n]>>32 == rest[0]>>32 {
			n++
		}
		if n > 1 {
			slices.SortFunc(rest[:n], func(a, b uint64) int { return strings.Compare(key(uint32(a)), key(uint32(b))) })
		}
		rest = rest[n:]
	}
}

// sortByInsertion is an insertion sort with no branch that depends on the order. A map
// gives its keys in a new order each time, so such a branch is often mispredicted.
func sortByInsertion(keys []uint64) {
	for i, carried := range keys {
		for j, other := range keys[:i] {
			keys[j], carried = min(other, carried), max(other, carried)
		}
		keys[i] = carried
	}
}
