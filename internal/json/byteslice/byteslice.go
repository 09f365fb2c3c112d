// Package byteslice converts between slices of byte types. encoding/json writes
// them all as base64, but Go converts only the elements.
package byteslice

// Convert returns s as a []To, copying it only if the types differ.
func Convert[To, From ~byte](s []From) []To {
	if same, ok := any(s).([]To); ok {
		return same
	}
	converted := make([]To, len(s))
	for i, b := range s {
		converted[i] = To(b)
	}
	return converted
}
