package jsonscan

import "encoding/binary"

// UTF-8 is checked by a DFA whose states are offsets of six bits into a
// word: the word of each byte holds the next state for every current state, so a
// step is one shift and no branch. On text that is not ASCII this is a few
// times faster than package utf8.
const (
	broken = 6 * iota // zero, so that it is the default transition
	between
	need1
	need2
	need3
	afterE0
	afterED
	afterF0
	afterF4
)

// transitions follows the table of well-formed sequences in section 4 of RFC 3629.
var transitions = func() (steps [256]uint64) {
	for _, step := range []struct{ from, first, last, to uint64 }{
		{between, 0x00, 0x7F, between},
		{between, 0xC2, 0xDF, need1},
		{between, 0xE0, 0xE0, afterE0},
		{between, 0xE1, 0xEC, need2},
		{between, 0xED, 0xED, afterED},
		{between, 0xEE, 0xEF, need2},
		{between, 0xF0, 0xF0, afterF0},
		{between, 0xF1, 0xF3, need3},
		{between, 0xF4, 0xF4, afterF4},
		{afterE0, 0xA0, 0xBF, need1},
		{afterED, 0x80, 0x9F, need1},
		{afterF0, 0x90, 0xBF, need2},
		{afterF4, 0x80, 0x8F, need2},
		{need3, 0x80, 0xBF, need2},
		{need2, 0x80, 0xBF, need1},
		{need1, 0x80, 0xBF, between},
	} {
		for c := step.first; c <= step.last; c++ {
			steps[c] |= step.to << step.from
		}
	}
	return steps
}()

// ValidUTF8 reports whether text is UTF-8. It does not keep or change text.
func ValidUTF8(text []byte) bool {
	state, rest := uint64(between), text
	for ; len(rest) > 32; rest = rest[32:] {
		block := (*[32]byte)(rest)
		if isASCII(block) {
			state = nextState(state, 0) // one ASCII byte is equivalent to a run of them
			continue
		}
		for i := 0; i <= 24; i += 8 {
			state = nextState(nextState(nextState(nextState(state, block[i]), block[i+1]), block[i+2]), block[i+3])
			state = nextState(nextState(nextState(nextState(state, block[i+4]), block[i+5]), block[i+6]), block[i+7])
		}
	}
	if len(text) >= 32 && isASCII((*[32]byte)(text[len(text)-32:])) {
		return nextState(state, 0)&63 == between
	}
	for _, c := range rest {
		state = nextState(state, c)
	}
	return state&63 == between
}

func isASCII(b *[32]byte) bool {
	order := binary.LittleEndian
	return (order.Uint64(b[:])|order.Uint64(b[8:])|order.Uint64(b[16:])|order.Uint64(b[24:]))&highBits == 0
}

func nextState(state uint64, c byte) uint64 { return transitions[c] >> (state & 63) }
