package route

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/routing/search"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/internal/toolspec/searchresult"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/glue"
)

const (
	// maxOffered is the largest tool count that every provider accepts in one request.
	maxOffered = 128
	// maxKept is the number of most recently used tools that remain after a reset.
	maxKept = 32
)

// A Selection is the tools on offer during one turn. It updates the State that
// it was made from, and is not safe for concurrent use.
type Selection struct {
	view     *view
	state    *State
	strategy Strategy
	// deferred reports whether the provider loads search results into the message history, so that
	// the cached prefix is unchanged.
	deferred bool
	// isCompatible is set for the dialect openai-compatible.
	isCompatible bool
}

// Select adds to state the tools that a user's message needs, among those that
// the turn's caller may use. Pass an empty message to go on with the tools
// already offered, as after a confirmation. If it fails, state is unchanged.
func (r *Router) Select(ctx context.Context, turn *tool.Turn, state *State, d tool.Dialect, message string) (*Selection, error) {
	if state == nil {
		return nil, errors.New("route: Select needs the conversation's State; a new one starts from new(route.State)")
	}
	if _, err := toolspec.ParseDialect(string(d)); err != nil {
		return nil, fmt.Errorf("route: %w", err)
	}
	visible, err := turn.Tools(ctx)
	if err != nil {
		return nil, err
	}
	v, err := r.getView(visible)
	if err != nil {
		return nil, err
	}
	s := &Selection{view: v, state: state, strategy: v.resolveStrategy(d), isCompatible: d == tool.OpenAICompatible}
	s.deferred = s.strategy == Hold && d == tool.Anthropic
	if s.strategy != Whole {
		s.routeMessage(ctx, message)
	}
	return s, nil
}

// listPinnedTools returns the tools that are always offered. They come first, so that
// conversations share a cache prefix.
func (s *Selection) listPinnedTools() []string {
	return append([]string{search.SearchName}, s.view.pinned...)
}

func (s *Selection) routeMessage(ctx context.Context, message string) {
	state := s.state
	grew := s.addTools(s.listPinnedTools())
	// A change to Claude's loaded tools invalidates the cache and the thinking blocks.
	if isPrefixFrozen := s.deferred && state.prefix > 0; !isPrefixFrozen {
		s.updateForMessage(ctx, message)
	}
	if grew || !s.keepsPrefix() {
		state.prefix = len(state.tools)
	}
}

// keepsPrefix reports whether tools that are added stay out of the cached prefix.
func (s *Selection) keepsPrefix() bool {
	return (s.deferred || s.strategy == Defer) && s.state.prefix > 0
}

// updateForMessage updates the tools if message justifies it.
func (s *Selection) updateForMessage(ctx context.Context, message string) {
	picks, isRelevant := s.view.pickTools(ctx, message, s.view.router.limit)
	switch {
	case len(picks) == 0:
	case !s.hasPicks():
		s.addTools(picks) // low-scoring matches are better than no tools
	case !isRelevant:
	case s.strategy == Fresh:
		s.resetTools(picks)
	case s.strategy == Hold && !s.deferred:
		s.addTools(picks) // allowing more tools does not invalidate the cache
	case !s.state.hasTool(picks[0]):
		s.addTools(picks)
	}
}

// hasPicks reports whether any tool other than the pinned ones is offered.
func (s *Selection) hasPicks() bool {
	return slices.ContainsFunc(s.state.tools, func(name string) bool {
		return name != search.SearchName && s.view.isAllowed(name) && !slices.Contains(s.view.pinned, name)
	})
}

// addTools appends tools to the state, and reports whether any was new.
func (s *Selection) addTools(names []string) bool {
	widen := s.strategy == Widen && s.hasPicks()
	grew := s.state.addTools(names...)
	switch {
	case grew && widen && len(s.state.tools)*widenShare > s.view.activeCount:
		s.state.addTools(s.view.listActiveTools()...)
	case len(s.state.tools) > maxOffered && (s.strategy == Grow || s.strategy == Fresh || s.strategy == Defer):
		s.resetTools(names)
	}
	return grew
}

// resetTools keeps only the pinned tools, the recently called or found tools, and names.
func (s *Selection) resetTools(names []string) {
	s.state.tools, s.state.prefix = nil, 0
	s.state.addTools(slices.Concat(s.listPinnedTools(), s.state.kept, names)...)
}

// Observe records a batch's results: called tools remain offered, and tools that search_tools
// found are added.
func (s *Selection) Observe(results []tool.Result) {
	for _, result := range results {
		names := []string{result.Name}
		if result.Name == search.SearchName {
			names = searchresult.ParseToolNames(result.JSON)
		}
		names = s.view.filterAllowed(names)
		s.state.markRecent(names)
		s.addTools(names)
	}
	if !s.keepsPrefix() {
		s.state.prefix = len(s.state.tools)
	}
}

// Offer returns what to give the SDK glue for the next request.
func (s *Selection) Offer() glue.Offer {
	names := s.state.tools
	if s.deferred {
		names = names[:s.state.prefix]
	}
	names = s.view.filterAllowed(names)
	// With the full catalog search_tools is unnecessary, and catalog order shares a cache prefix
	// with other conversations.
	if s.strategy == Whole || s.strategy == Widen && len(names) > s.view.activeCount {
		names = append(s.view.listActiveTools(), s.view.deprecatedAmong(names)...)
	}
	offer := glue.Offer{Tools: names, Hold: s.strategy == Hold, Compatible: s.isCompatible, PrefixDigest: &s.state.prefixDigest}
	if s.strategy == Defer {
		offer.Preloaded = len(s.view.filterAllowed(s.state.tools[:s.state.prefix]))
	}
	return offer
}
