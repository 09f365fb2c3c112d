package search

import "math/bits"

// A termMap maps terms to numbers that are not zero. Terms are hashes already,
// so it finds one several times faster than a Go map does.
type termMap struct {
	slots []termSlot // a power of two, at most half of them in use
	size  int
}

type termSlot struct {
	key   term
	value int32
}

func newTermMap(slots int) termMap { return termMap{slots: make([]termSlot, slots)} }

// findSlot returns the slot that holds key, or the empty one where it belongs.
func (m *termMap) findSlot(key term) *termSlot {
	mask := uint64(len(m.slots) - 1)
	for i := uint64(key) * hashMultiplier >> bits.LeadingZeros64(mask); ; i++ {
		if s := &m.slots[i&mask]; s.key == key || s.value == 0 {
			return s
		}
	}
}

// getValue returns the value of key, or zero.
func (m *termMap) getValue(key term) int32 { return m.findSlot(key).value }

func (m *termMap) putValue(key term, value int32) {
	m.size++
	if 2*m.size > len(m.slots) {
		old := m.slots
		m.slots = make([]termSlot, 2*len(old))
		for _, s := range old {
			if s.value != 0 {
				*m.findSlot(s.key) = s
			}
		}
	}
	*m.findSlot(key) = termSlot{key, value}
}
