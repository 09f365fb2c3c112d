package annotations_test

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/annotations"
)

func TestSuggestFormat(t *testing.T) {
	for expected, names := range map[string]string{
		"uri":       "url URL URI",
		"email":     "emial e-mail Email mail",
		"date-time": "datetime date_time dateTime DateTime date-tme rfc3339",
		"date":      "Date dtae",
		"uuid":      "UUID guid uuid4 uuuid",
		"hostname":  "host-name hostnmae",
		"ipv4":      "IPv4 ip4",
		"ipv6":      "ip-v6 ip6",
		"duration":  "duraton",
		"": `date-time date time uri uuid uri-reference uri-template iri idn-email idn-hostname json-pointer regex byte binary
			password int32 int64 uint uint32 float double decimal ulid cuid urn ip cidr phone color timestamp unix-time google-duration`,
	} {
		for name := range strings.FieldsSeq(names) {
			if actual := annotations.SuggestFormat(name); actual != expected {
				t.Errorf("SuggestFormat(%q) = %q, expected %q", name, actual, expected)
			}
		}
	}
}
