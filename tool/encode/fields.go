package encode

import (
	"bytes"
	"encoding/json/jsontext"
	"slices"
)

// SelectFields sets the names for which IsSelected is true, until the next Reset.
// No names selects every field.
func (e *Encoder) SelectFields(names []string) { e.selected = names }

// IsSelected reports whether the call's fields parameter selects the field name.
func (e *Encoder) IsSelected(name string) bool {
	return len(e.selected) == 0 || slices.Contains(e.selected, name)
}

// OmitKeys writes v, then removes the object members with the given names at any depth.
// It covers the keys that are unknown when generating: those of a map, of an
// interface's value and of a marshal method's output.
func OmitKeys[T any](e *Encoder, v *T, write func(*Encoder, *T), names ...string) {
	start := len(e.buf)
	write(e, v)
	if !e.canContinue() {
		return
	}
	text := bytes.Clone(e.buf[start:])
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	e.buf = e.buf[:start]
	for end := 0; end < len(text); end = int(tokens.InputOffset()) {
		container, length := tokens.StackIndex(tokens.StackDepth())
		token, err := tokens.ReadToken()
		isOmitted := err == nil && container == '{' && length%2 == 0 && token.Kind() == '"' && slices.Contains(names, token.String())
		if isOmitted {
			err = tokens.SkipValue()
		}
		if err != nil {
			e.setError(err)
			return
		}
		if !isOmitted {
			kept := text[end:tokens.InputOffset()] // the token and the separator before it
			if kept[0] == ',' && e.buf[len(e.buf)-1] == '{' {
				kept = kept[1:]
			}
			e.buf = append(e.buf, kept...)
		}
	}
}
