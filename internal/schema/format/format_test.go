package format

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/testing/shareddata"
)

func TestSamplesAreValidAndMutatedSamplesAreNot(t *testing.T) {
	for name, sample := range samples {
		if !Valid(name, sample) {
			t.Errorf("%s: %q is rejected", name, sample)
		}
		for _, bad := range []string{"", " " + sample, sample + "\n", sample + "é"} {
			if Valid(name, bad) {
				t.Errorf("%s: %q is accepted", name, bad)
			}
		}
	}
}

func TestOfficialSuite(t *testing.T) {
	var agreed, excepted int
	for name := range samples {
		var groups []struct {
			Tests []struct {
				Description string
				Data        any
				Valid       bool
			}
		}
		if err := json.Unmarshal(shareddata.Read(t, "formats/"+name+".json"), &groups); err != nil {
			t.Fatal(err)
		}
		for _, group := range groups {
			for _, c := range group.Tests {
				text, ok := c.Data.(string)
				switch {
				case !ok:
				case Valid(name, text) == c.Valid:
					agreed++
				case name == "hostname" && !c.Valid && strings.HasPrefix(strings.ToLower(text), "xn--"):
					excepted++ // see isHostname
				default:
					t.Errorf("%s: %s: %q: expected valid=%v", name, c.Description, text, c.Valid)
				}
			}
		}
	}
	t.Logf("%d cases agree; %d need IDNA's tables", agreed, excepted)
}
