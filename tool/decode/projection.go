package decode

import "slices"

// AcceptFields accepts the top-level parameter of //tool:fields, a list of the given
// names. It applies until the next Reset.
func (d *Decoder) AcceptFields(names []string) { d.projection = &projection{allowed: names} }

// SelectedFields returns the distinct names in that parameter.
func (d *Decoder) SelectedFields() []string {
	if d.projection == nil {
		return nil
	}
	slices.Sort(d.projection.selected)
	return slices.Compact(d.projection.selected)
}

type projection struct{ allowed, selected []string }

func (d *Decoder) readSelectedFields() {
	editCount := len(d.edits)
	if !d.Null() {
		List(d, &d.projection.selected, func(d *Decoder, name *string) { Enum(d, name, d.projection.allowed...) })
	}
	d.edits = d.edits[:editCount] // the whole member is omitted from the normalized arguments
}
