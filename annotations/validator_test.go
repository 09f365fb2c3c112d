package annotations

import (
	"strings"
	"testing"
)

func FuzzParseValidatorRules(f *testing.F) {
	for _, seed := range []string{"", "required,min=1", "oneof='a b' c|len=0", "dive,keys,excludesall=0x2C,endkeys", ",|="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		var texts []string
		for _, rule := range ParseValidatorRules(value) {
			texts = append(texts, rule.Text)
		}
		if joined := strings.Join(texts, ","); joined != value {
			t.Errorf("the rules of %q join to %q", value, joined)
		}
	})
}
