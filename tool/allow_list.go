package tool

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Tools returns the tools that the turn's caller may see and call, in the order
// of registration. They belong to the registry and must not be changed. If the
// allow-list fails, there are none.
func (t *Turn) Tools(ctx context.Context) ([]*Tool, error) {
	allowed, err := t.loadAllowList(ctx)
	if err != nil {
		return nil, err
	}
	return allowed.filterTools(t.registry.tools), nil
}

// allowList is the set of tools that one caller may use.
type allowList struct {
	enabled bool
	names   []string
}

func (t *Turn) loadAllowList(ctx context.Context) (allowed allowList, err error) {
	if t.registry.allow == nil {
		return allowList{}, nil
	}
	allowed.enabled = true
	defer recoverTo(&err)
	names, err := t.registry.allow(ctx, t.caller)
	if err != nil {
		return allowed, fmt.Errorf("tool: reading the allow-list: %w", err)
	}
	allowed.names = names
	t.registry.logUnknownNames(ctx, t.caller.Tenant, names)
	return allowed, nil
}

// logUnknownNames logs each name of an allow-list that matches no tool, once. It
// is no error: one list may serve several registries, or outlive a tool.
func (r *Registry) logUnknownNames(ctx context.Context, tenant string, names []string) {
	for _, name := range names {
		if r.byName[name] == nil && r.unknownAllowed.addName(name) {
			r.getLogger().WarnContext(ctx, "tool allow-list names a tool that the registry does not have", "name", name, "tenant", tenant)
		}
	}
}

// maxNameSetSize bounds the memory and the log lines that allow-lists can cause.
const maxNameSetSize = 1024

// nameSet is a bounded set that is safe for concurrent use.
type nameSet struct {
	mu    sync.Mutex
	names map[string]bool
}

// addName reports whether name was added: it is new, and the set is not full.
func (s *nameSet) addName(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.names[name] || len(s.names) == maxNameSetSize {
		return false
	}
	if s.names == nil {
		s.names = map[string]bool{}
	}
	s.names[strings.Clone(name)] = true
	return true
}

// isExempt reports whether t is allowed without being named.
func (a allowList) isExempt(t *Tool) bool { return !a.enabled || t.Builtin && len(a.names) > 0 }

func (a allowList) filterTools(tools []*Tool) []*Tool {
	if !a.enabled {
		return slices.Clone(tools)
	}
	named := make(map[string]bool, len(a.names))
	for _, name := range a.names {
		named[name] = true
	}
	allowed := make([]*Tool, 0, len(tools))
	for _, t := range tools {
		if named[t.Name] || a.isExempt(t) {
			allowed = append(allowed, t)
		}
	}
	return allowed
}
