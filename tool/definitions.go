package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
)

// A Definition is a tool as one provider takes it. Its text is compact, and
// the same in every process, which keeps a provider's prompt cache valid.
type Definition struct {
	Name   string
	JSON   string // the whole definition, an element of the provider's list of tools
	Schema string // the part of it that describes the arguments
	Strict bool   // whether it asks for constrained decoding
	Tool   *Tool  // the registry's; it must not be changed
}

// MarshalJSON returns d.JSON, so that a slice of definitions can be embedded
// in a request.
func (d Definition) MarshalJSON() ([]byte, error) { return []byte(d.JSON), nil }

// Definitions returns the tools that the turn's caller may see, in the order of
// registration. Given names, it returns only those, in that order.
//
// Anthropic and Bedrock limit the strict tools of a request. Earlier tools take
// precedence, and one that exceeds the limit is sent without strict.
func (t *Turn) Definitions(ctx context.Context, d Dialect, names ...string) ([]Definition, error) {
	tools, err := t.Tools(ctx)
	if err != nil {
		return nil, err
	}
	if len(names) > 0 {
		tools, err = t.registry.selectTools(tools, names)
		if err != nil {
			return nil, err
		}
	}
	return t.registry.buildDefinitions(d, tools)
}

// Definitions returns every tool, whoever may call it. What is sent to a model
// should come from [Turn.Definitions].
func (r *Registry) Definitions(d Dialect) ([]Definition, error) {
	return r.buildDefinitions(d, r.tools)
}

// selectTools returns those of the named tools that are visible, each once.
func (r *Registry) selectTools(visible []*Tool, names []string) ([]*Tool, error) {
	allVisible := len(visible) == len(r.tools)
	available := map[*Tool]bool{}
	if !allVisible {
		for _, t := range visible {
			available[t] = true
		}
	}
	picked := make([]*Tool, 0, len(names))
	for _, name := range names {
		t := r.byName[name]
		if t == nil {
			return nil, fmt.Errorf("tool: the registry has no tool named %q", name)
		}
		if open, known := available[t]; open || allVisible && !known {
			picked = append(picked, t)
			available[t] = false
		}
	}
	return picked, nil
}

func (r *Registry) buildDefinitions(d Dialect, tools []*Tool) ([]Definition, error) {
	if _, err := toolspec.ParseDialect(string(d)); err != nil {
		return nil, fmt.Errorf("tool: %w", err)
	}
	var budget dialect.Budget
	definitions := make([]Definition, len(tools))
	for i, t := range tools {
		p := r.definitions.getOrPrepare(t, d)
		if p.err != nil {
			return nil, fmt.Errorf("tool: %w", p.err)
		}
		definitions[i] = p.variants.Select(&budget)
	}
	return definitions, nil
}

// preparedDefinition is the cached definition of one tool in one dialect.
type preparedDefinition struct {
	variants dialect.Variants[Definition]
	err      error
}

// A definitionCache prepares each definition when it is first asked for, so
// that a registry costs nothing for the dialects and tools that go unused.
type definitionCache struct {
	mu      sync.RWMutex
	entries map[definitionKey]*preparedDefinition
}

type definitionKey struct {
	tool    *Tool
	dialect Dialect
}

func (c *definitionCache) getOrPrepare(t *Tool, d Dialect) *preparedDefinition {
	key := definitionKey{t, d}
	c.mu.RLock()
	p := c.entries[key]
	c.mu.RUnlock()
	if p != nil {
		return p
	}
	p = prepareDefinition(t, d)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[definitionKey]*preparedDefinition{}
	}
	c.entries[key] = p
	return p
}

func prepareDefinition(t *Tool, d Dialect) *preparedDefinition {
	var errs []error
	parse := func(text string) *jsontree.Value {
		if text == "" {
			return nil
		}
		value, err := jsontree.Parse(text)
		errs = append(errs, err)
		return value
	}
	schema, strict := t.Schemas.ForDialect(d)
	providerSchema := dialect.ProviderSchema{Schema: parse(schema), Strict: strict}
	src := dialect.Source{
		Name: t.Name, Title: t.Title, Description: t.Description,
		Schema: parse(cmp.Or(t.Schemas.Canonical, `{"type":"object","additionalProperties":false}`)),
		Output: parse(t.Schemas.Output),
		Strict: t.Schemas.StrictAnthropic, Idempotent: t.Idempotent,
		ReadOnly: t.Effect == ReadOnly, Destructive: t.Effect == Destructive,
		ClosedWorld: t.ClosedWorld, Meta: parse(t.Meta),
	}
	for _, example := range t.Examples {
		src.Examples = append(src.Examples, parse(example))
	}
	if err := errors.Join(errs...); err != nil {
		return &preparedDefinition{err: fmt.Errorf("a schema, an example or the Meta of %s is not JSON; run go generate: %w", t.Name, err)}
	}
	if providerSchema.Schema == nil {
		providerSchema = dialect.Convert(d, src)
	}

	define := func(providerSchema dialect.ProviderSchema) Definition {
		wire := dialect.Define(d, src, providerSchema)
		return Definition{Name: t.Name, JSON: wire.String(), Schema: providerSchema.Schema.String(), Strict: providerSchema.Strict, Tool: t}
	}
	return &preparedDefinition{variants: dialect.NewVariants(d, src, providerSchema, define), err: dialect.CheckSendable(d, t.Name, src.Schema)}
}
