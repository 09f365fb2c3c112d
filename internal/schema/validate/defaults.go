package validate

import (
	"cmp"
	"math"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/subschema"
)

// WithDefaults returns a copy of value with the defaults of schema applied at every depth, as
// a decoder would. It returns false if a default is recursive.
func WithDefaults(schema, value *jsontree.Value) (*jsontree.Value, bool) {
	value = value.Clone()
	return value, FillDefaults(schema, value, math.MaxInt)
}

// FillDefaults is [WithDefaults] in place. It also stops and returns false once
// the defaults have added more than maxBytes of JSON.
func FillDefaults(schema, value *jsontree.Value, maxBytes int) bool {
	// Union members differ at the top level, and a deep check at every level would be quadratic.
	f := filler{root: schema, shallow: true, bytesLeft: maxBytes}
	f.fillValue(schema, value)
	return !f.hasCycle && f.bytesLeft >= 0
}

type filler struct {
	checker
	activeDefaults []*jsontree.Value // the defaults being expanded, for cycle detection
	hasCycle       bool
	bytesLeft      int
}

func (f *filler) fillValue(schema, v *jsontree.Value) {
	if schema == nil || f.hasCycle || f.bytesLeft < 0 || f.depth > 4*jsontree.MaxDepth || !isContainer(v) {
		return
	}
	f.depth++
	if ref := schema.Get("$ref").Str(); ref != "" {
		f.fillValue(subschema.Resolve(f.root, ref), v)
	}
	for _, alternative := range slices.Concat(schema.Get("anyOf").List(), schema.Get("oneOf").List()) {
		if f.countMatches([]*jsontree.Value{alternative}, v) == 1 {
			f.fillValue(alternative, v)
			break
		}
	}
	for _, item := range v.Items {
		f.fillValue(schema.Get("items"), item)
	}
	if v.Is(jsontree.Object) {
		f.fillObject(schema, v)
	}
	f.depth--
}

func (f *filler) fillObject(schema, v *jsontree.Value) {
	properties := schema.Get("properties")
	for _, m := range v.Members {
		f.fillValue(cmp.Or(properties.Get(m.Key), schema.Get("additionalProperties")), m.Value)
	}
	for _, p := range properties.Pairs() {
		fallback := p.Value.Get("default")
		if fallback == nil || v.Get(p.Key) != nil {
			continue
		}
		f.hasCycle = f.hasCycle || slices.Contains(f.activeDefaults, fallback)
		f.bytesLeft -= len(p.Key) + len(`"":`) + len(fallback.String())
		value := fallback.Clone()
		f.activeDefaults = append(f.activeDefaults, fallback)
		f.fillValue(p.Value, value)
		f.activeDefaults = f.activeDefaults[:len(f.activeDefaults)-1]
		v.Set(p.Key, value)
	}
}
