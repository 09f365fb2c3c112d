package model

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// resolveWellKnown sets t.Kind for the standard types that have dedicated decoders and encoders.
func (g *graph) resolveWellKnown(t *Type) bool {
	switch {
	case isNamed(t.Go, "time", "Time"):
		t.Kind = Time
	case isNamed(t.Go, "time", "Duration"):
		t.Kind = Duration
	case isNamed(t.Go, "encoding/json", "Number"):
		t.Kind = Number
	case isNamed(t.Go, "net/url", "URL"): // it has no text methods
		t.Kind, t.Codec = Text, "URL"
	}
	return t.Kind != Invalid
}

// standardSchemas describes the JSON of the standard library's marshal methods.
var standardSchemas = map[string]string{
	"time.Time":      `{"type":"string","format":"date-time"}`,
	"math/big.Int":   `{"type":"integer"}`,
	"uuid.UUID":      `{"type":"string","format":"uuid"}`,
	"log/slog.Level": `{"type":"string","examples":["INFO"]}`,
}

// resolveMarshaler sets t.Kind if marshal methods take precedence over the underlying type.
func (g *graph) resolveMarshaler(t *Type, at typeUse) bool {
	if isNamed(t.Go, runtimePath, "Nullable") {
		t.Kind = Nullable
		t.Elem = g.resolveType(types.Unalias(t.Go).(*types.Named).TypeArgs().At(0), at)
		return true
	}
	kind, fn, index := g.findMarshaler(t.Go)
	if kind == Invalid {
		return false
	}
	embedded := getFieldsOnPath(t.Go, index)
	if i := slices.IndexFunc(embedded, mayBeNil); g.decoding && i >= 0 {
		fix := "embed a value, or name the field"
		if !g.canEdit(embedded[i]) {
			fix = g.suggestFieldFix(at, "use another type")
		}
		g.reportError(at, "%s gets %s from the embedded %s, which would be nil; %s", g.formatType(t.Go), fn.Name(), embedded[i].Name(), fix)
		return true
	}
	t.Kind = kind
	owner := types.Unalias(deref(fn.Signature().Recv().Type()))
	for _, declarer := range []types.Type{owner, t.Go} {
		if text := g.getDirectives(declarer).Argument(annotations.Schema); g.decoding && text != "" {
			t.Schema = jsontree.MustParse(text)
		}
	}
	if text := standardSchemas[owner.String()]; text != "" && t.Schema == nil && !slices.ContainsFunc(embedded, mayBeNil) {
		t.Schema = jsontree.MustParse(text)
	}
	return true
}

// findMarshaler finds the method that decodes or encodes t, if there is one.
func (g *graph) findMarshaler(t types.Type) (kind Kind, fn *types.Func, index []int) {
	if isType[*types.Pointer](t.Underlying()) || types.IsInterface(t) {
		return Invalid, nil, nil // their values have the methods
	}
	fn, index = g.findStreamingMethod(t)
	if fn != nil {
		return JSON, fn, index
	}
	methods := encodingMethods
	if g.decoding {
		methods = decodingMethods
	}
	for _, m := range methods {
		fn, index = findMethod(t, m.name, m.sig)
		if fn != nil {
			return m.kind, fn, index
		}
	}
	return Invalid, nil, nil
}

// hasDefaultEncoding reports whether no method of t overrides the encoding of its underlying type.
func (g *graph) hasDefaultEncoding(t types.Type) bool {
	kind, _, _ := g.findMarshaler(t)
	return kind == Invalid
}

type marshalerMethod struct {
	name string
	sig  *types.Signature
	kind Kind
}

// The methods that encoding/json tries after the streaming one, in its order.
var (
	decodingMethods = []marshalerMethod{{"UnmarshalJSON", unmarshalMethod, JSON}, {"UnmarshalText", unmarshalMethod, Text}}
	encodingMethods = []marshalerMethod{{"MarshalJSON", marshalMethod, JSON}, {"AppendText", appendMethod, Text}, {"MarshalText", marshalMethod, Text}}
)

// findStreamingMethod finds t's MarshalJSONTo or UnmarshalJSONFrom. Its parameter is
// matched by name, as package jsontext is loaded only where a type uses it.
func (g *graph) findStreamingMethod(t types.Type) (*types.Func, []int) {
	name, coder := "MarshalJSONTo", "Encoder"
	if g.decoding {
		name, coder = "UnmarshalJSONFrom", "Decoder"
	}
	fn, _ := lookupMethod(t, name)
	if fn == nil || fn.Signature().Params().Len() != 1 {
		return nil, nil
	}
	param := fn.Signature().Params().At(0).Type()
	if !isPointer(param) || !isNamed(deref(param), "encoding/json/jsontext", coder) {
		return nil, nil
	}
	return findMethod(t, name, newSignature(param, errorType))
}
