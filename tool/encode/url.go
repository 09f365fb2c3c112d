package encode

import "net/url"

// URL writes a URL as a string, with any password replaced by "xxxxx".
func URL(e *Encoder, v *url.URL) { e.writeString(v.Redacted()) }
