package route

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

const stateFormat = 1

// State records the tools offered in one conversation. The zero State starts a conversation.
// It contains only tool names and a digest, and any replica can read its JSON, even with a newer catalog.
// It grants no access: the allow-list is applied each turn.
//
// A State is not safe for concurrent use. A copy is independent of the original.
type State struct {
	tools  []string // in the order first offered
	prefix int      // with deferred loading, the number of leading tools in the cached prefix
	kept   []string // called or found by a search, the latest last

	prefixDigest string // see glue.Offer.PrefixDigest
}

func (s *State) hasTool(name string) bool { return slices.Contains(s.tools, name) }

// addTools appends the names that are new, and reports whether there were any.
func (s *State) addTools(names ...string) bool {
	before := len(s.tools)
	for _, name := range names {
		if !s.hasTool(name) {
			if len(s.tools) == before {
				s.tools = slices.Grow(slices.Clip(s.tools), len(names)) // a copy of the state shares the array
			}
			s.tools = append(s.tools, name)
		}
	}
	return len(s.tools) > before
}

func (s *State) markRecent(names []string) {
	earlier := slices.DeleteFunc(slices.Clone(s.kept), func(name string) bool { return slices.Contains(names, name) })
	s.kept = append(earlier, names...)
	s.kept = s.kept[max(len(s.kept)-maxKept, 0):]
}

// HistoryCut records that earlier tool results will no longer be sent, because the host has
// truncated or summarised the history. Call it before the next Select. With deferred loading a search
// result loads the tools that it found, and HistoryCut moves them to the tool definitions. The
// glue then removes Claude's thinking blocks, which are bound to the earlier history.
func (s *State) HistoryCut() {
	s.prefix = 0
	if s.prefixDigest != "" {
		s.prefixDigest = "cut" // matches no request
	}
}

// MarshalJSON writes the state with its format version.
func (s State) MarshalJSON() ([]byte, error) {
	stored := jsontree.NewObject().
		Set("format", jsontree.NewInt(stateFormat)).
		Set("tools", jsontree.NewStrings(s.tools...)).
		Set("prefix", jsontree.NewInt(s.prefix)).
		Set("kept", jsontree.NewStrings(s.kept...))
	if s.prefixDigest != "" {
		stored.Set("prefix_digest", jsontree.NewString(s.prefixDigest))
	}
	return stored.MarshalJSON()
}

// UnmarshalJSON reads the output of MarshalJSON. On an error s is unchanged.
func (s *State) UnmarshalJSON(data []byte) error {
	stored, err := jsontree.Parse(string(data))
	if err != nil {
		return fmt.Errorf("route: reading a state: %w", err)
	}
	if stored.Is(jsontree.Null) {
		return nil
	}
	format, versioned := stored.Get("format").Int()
	if versioned && format != stateFormat {
		return fmt.Errorf("route: the state has format %d, and this version reads format %d", format, stateFormat)
	}
	tools := stored.Get("tools").Strings()
	prefix, ok := stored.Get("prefix").Int()
	kept := stored.Get("kept").Strings()
	repeats := len(slices.Compact(slices.Sorted(slices.Values(tools)))) < len(tools)
	if !versioned || !ok || prefix < 0 || prefix > len(tools) || repeats || len(kept) > maxKept {
		return errors.New("route: the state is damaged; start again from the zero State")
	}
	*s = State{tools: tools, prefix: prefix, kept: kept, prefixDigest: stored.Get("prefix_digest").Str()}
	return nil
}
