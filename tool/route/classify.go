package route

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/tool"
)

// A Classifier names the candidates that fit a request, best first. It sees
// only tools that the caller may use, and must not change them; any other name
// that it returns is ignored. It may be called concurrently.
type Classifier func(ctx context.Context, request string, candidates []*tool.Tool) (names []string, err error)

// rankWithClassifier returns the classifier's ranking, or nil if there is no classifier or it
// fails.
func (v *view) rankWithClassifier(ctx context.Context, request string) []string {
	r := v.router
	if r.classifier == nil || strings.TrimSpace(request) == "" {
		return nil
	}
	names, err := r.callClassifier(ctx, request, v.listRoutableTools())
	if err != nil {
		cmp.Or(r.logger, slog.Default()).WarnContext(ctx, "tool classifier failed; routing without it", "error", err)
		return nil
	}
	var ranking []string
	seen := map[string]bool{}
	for _, name := range names {
		if i, known := r.positions[name]; known && v.isRoutable(i) && !seen[name] {
			seen[name] = true
			ranking = append(ranking, name)
		}
	}
	return ranking
}

// callClassifier runs the classifier in a goroutine, so that the timeout applies even if it
// ignores ctx.
func (r *Router) callClassifier(ctx context.Context, request string, candidates []*tool.Tool) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	var names []string
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
			done <- err
		}()
		names, err = r.classifier(ctx, request, candidates)
	}()
	select {
	case err := <-done:
		return names, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// fuseRankings merges rankings by reciprocal rank fusion, which needs no common scale. The
// offset is small so that a tool ranked first in only one ranking stays near the top.
func fuseRankings(rankings ...[]string) []string {
	const offset = 5
	scores := map[string]float64{}
	for _, ranking := range rankings {
		for rank, name := range ranking {
			scores[name] += 1 / float64(offset+rank)
		}
	}
	return sortByScore(scores)
}

func sortByScore(scores map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
}
