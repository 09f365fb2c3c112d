package subschema

import (
	"net/url"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Resolve returns the schema in root that ref names by JSON Pointer, anchor or
// $id. It returns nil if there is none, or if ref names another document.
func Resolve(root *jsontree.Value, ref string) *jsontree.Value {
	resolver := Resolver{root: root}
	return resolver.Resolve(ref)
}

// ResolveRef returns the schema that the $ref of schema names, or nil.
func ResolveRef(root, schema *jsontree.Value) *jsontree.Value {
	return Resolve(root, schema.Get("$ref").Str())
}

// A Resolver resolves many references into one root, which must not change. It
// indexes the objects that pointers pass through, so that n references into
// $defs take linear time.
type Resolver struct {
	root    *jsontree.Value
	members map[*jsontree.Value]map[string]*jsontree.Value // by pointer token; nil turns indexing off
	named   map[string]*jsontree.Value                     // by $id, and by "#" and anchor
}

// NewResolver returns a resolver of references into root.
func NewResolver(root *jsontree.Value) *Resolver {
	return &Resolver{root: root, members: map[*jsontree.Value]map[string]*jsontree.Value{}}
}

// Resolve is [Resolve] in the resolver's root.
func (r *Resolver) Resolve(ref string) *jsontree.Value {
	if ref == "" {
		return nil
	}
	document, fragment, _ := strings.Cut(ref, "#")
	if document != "" {
		if target := r.findNamed(ref); target != nil { // TypeBox refers to a bare $id
			return target
		}
		if document != r.root.Get("$id").Str() {
			return nil
		}
	}
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	if fragment != "" && fragment[0] != '/' {
		return r.findNamed("#" + fragment)
	}
	return r.followPointer(fragment)
}

func (r *Resolver) followPointer(pointer string) *jsontree.Value {
	if r.members == nil || pointer == "" {
		return r.root.At(pointer)
	}
	value := r.root
	for token := range strings.SplitSeq(pointer[1:], "/") {
		if !value.Is(jsontree.Object) {
			value = value.At("/" + token)
			continue
		}
		if r.members[value] == nil {
			r.members[value] = make(map[string]*jsontree.Value, len(value.Members))
			for _, member := range value.Members {
				r.members[value][jsontree.PointerToken(member.Key)] = member.Value
			}
		}
		value = r.members[value]["/"+token]
	}
	return value
}

func (r *Resolver) findNamed(name string) *jsontree.Value {
	if r.named == nil {
		r.named = map[string]*jsontree.Value{}
		for _, schema := range Walk(r.root) {
			for _, key := range []string{schema.Get("$id").Str(), "#" + schema.Get("$anchor").Str(), "#" + schema.Get("$dynamicAnchor").Str()} {
				if r.named[key] == nil {
					r.named[key] = schema
				}
			}
		}
	}
	return r.named[name]
}
