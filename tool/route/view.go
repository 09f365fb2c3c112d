package route

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/routing/search"
	"github.com/toolgen/toolgen/tool"
)

// A view is the part of the catalog that one caller may use. It never changes.
type view struct {
	router       *Router
	visible      []*tool.Tool // what it was made from
	routable     []bool       // by position: allowed, and neither pinned nor deprecated
	allowed      []bool       // by position
	activeCount  int          // how many of those are not deprecated
	allowedCount int
	tokens       int // in their definitions
	pinned       []string
	builtins     []string // the registry's own tools, such as read_result, which are always offered
}

func (r *Router) getView(visible []*tool.Tool) (*view, error) {
	if last := r.lastView.Load(); last != nil && slices.Equal(last.visible, visible) {
		return last, nil
	}
	v := &view{router: r, visible: visible, allowed: make([]bool, len(r.tools)), routable: make([]bool, len(r.tools))}
	searchable, next := false, 0
	for _, t := range visible {
		if t.Name == search.SearchName {
			searchable = true
			continue
		}
		// The registry preserves the order of r.tools, so a map lookup is needed only after a gap.
		i, known := next, next < len(r.tools) && r.tools[next].Name == t.Name
		if !known {
			i, known = r.positions[t.Name]
			if !known && t.Builtin {
				v.builtins = append(v.builtins, t.Name)
				continue
			}
			if !known {
				return nil, fmt.Errorf("route: %q is registered but was not given to route.New", t.Name)
			}
		}
		v.allowed[i], next = true, i+1
		v.routable[i] = !t.Pinned && t.Deprecation == nil
		v.allowedCount++
		v.tokens += r.tokens[i]
		if !isExcluded(t) {
			v.activeCount++
		}
		if t.Pinned {
			v.pinned = append(v.pinned, t.Name)
		}
	}
	if v.allowedCount == 0 {
		v.builtins = nil
	}
	v.pinned, v.activeCount = append(v.pinned, v.builtins...), v.activeCount+len(v.builtins)
	if v.allowedCount > 0 && !searchable {
		return nil, errors.New("route: the registry has no search_tools; give tool.NewRegistry what Router.Tools returns")
	}
	r.lastView.Store(v)
	return v, nil
}

// isAllowed reports whether the caller may be offered the named tool.
func (v *view) isAllowed(name string) bool {
	i, known := v.router.positions[name]
	return known && v.allowed[i] || name == search.SearchName && v.allowedCount > 0 || slices.Contains(v.builtins, name)
}

// filterAllowed returns the names that the caller may be offered. It never returns
// nil, which glue takes to mean every tool.
func (v *view) filterAllowed(names []string) []string {
	kept := make([]string, 0, len(names))
	for _, name := range names {
		if v.isAllowed(name) {
			kept = append(kept, name)
		}
	}
	return kept
}

func isExcluded(t *tool.Tool) bool { return t.Deprecation != nil && !t.Pinned }

// listActiveTools returns the caller's catalog in its own order, which every conversation shares.
func (v *view) listActiveTools() []string {
	names := make([]string, 0, v.allowedCount)
	for i, allowed := range v.allowed {
		if t := &v.router.tools[i]; allowed && !isExcluded(t) {
			names = append(names, t.Name)
		}
	}
	return append(names, v.builtins...)
}

// deprecatedAmong returns the elements of names that listActiveTools excludes.
func (v *view) deprecatedAmong(names []string) []string {
	var deprecated []string
	for _, name := range names {
		if i, known := v.router.positions[name]; known && isExcluded(&v.router.tools[i]) {
			deprecated = append(deprecated, name)
		}
	}
	return deprecated
}

// isRoutable reports whether the tool at position i may be picked for a request.
func (v *view) isRoutable(i int) bool { return v.routable[i] }

// listRoutableTools returns the tools that may be picked, in the catalog's order.
func (v *view) listRoutableTools() []*tool.Tool {
	var tools []*tool.Tool
	for i := range v.allowed {
		if v.isRoutable(i) {
			tools = append(tools, &v.router.tools[i])
		}
	}
	return tools
}

// minRelevantScore is the score below which a match is treated as noise, as when "go ahead"
// matches a parameter named head.
const minRelevantScore = 0.75

// pickTools returns up to limit tools for a request, best first, and whether the
// request seems to be about a tool at all.
func (v *view) pickTools(ctx context.Context, request string, limit int) (names []string, isRelevant bool) {
	r := v.router
	classifierRanking := v.rankWithClassifier(ctx, request)
	depth := limit
	if len(classifierRanking) > 0 {
		depth = 2 * limit
	}
	matches := r.index.Top(request, depth, v.isRoutable)
	names = make([]string, len(matches))
	named := 0 // these stay first, so that a search by name never misses
	for i, match := range matches {
		names[i] = r.tools[match.Doc].Name
		if match.Named {
			named++
		}
	}
	if len(classifierRanking) > 0 {
		fused := fuseRankings(classifierRanking[:min(len(classifierRanking), depth)], names)
		fused = slices.DeleteFunc(fused, func(name string) bool { return slices.Contains(names[:named], name) })
		names = append(names[:named], fused...)
		return names[:min(len(names), limit)], true
	}
	return names, len(matches) > 0 && matches[0].Score >= minRelevantScore
}
