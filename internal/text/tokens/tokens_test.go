package tokens

import "testing"

func TestEstimate(t *testing.T) {
	for text, expected := range map[string]int{
		"":                     0,
		"find the invoice":     3,
		"internationalization": 2,
		"1234567":              3,
		`{"type":"string"}`:    5,
		"获取天气":                 3,
	} {
		if got := Estimate(text); got != expected || Estimate([]byte(text)) != expected {
			t.Errorf("Estimate(%q) = %d, expected %d", text, got, expected)
		}
	}
}
