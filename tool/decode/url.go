package decode

import "net/url"

// URL reads a string as url.Parse does.
func URL(d *Decoder, v *url.URL) {
	text := d.readString("a string")
	if d.isValueRejected() {
		return
	}
	if parsed, err := url.Parse(text); err != nil {
		d.reportOverflow("must be a URL") // the schema says only that it is a string
	} else {
		*v = *parsed
	}
}
