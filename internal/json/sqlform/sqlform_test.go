package sqlform

import (
	"math"
	"regexp"
	"testing"
)

func TestParseInterval(t *testing.T) {
	for text, expected := range map[string]Interval{
		"PT0S":                      {},
		"P1Y2M3DT4H5M6.5S":          {4*hour + 5*minute + 6*second + second/2, 3, 14},
		"P-1Y-2M3DT-0.000001S":      {-1, 3, -14},
		"P178956970Y7M":             {0, 0, math.MaxInt32},
		"PT-2562047788H-54.775808S": {math.MinInt64, 0, 0},
	} {
		if got, ok := ParseInterval(text); !ok || got != expected || got.String() != text {
			t.Errorf("%s is parsed as %#v (ok is %t) and formatted as %s", text, got, ok, got)
		}
	}
	if got, _ := ParseInterval("P010WT090M"); got != (Interval{90 * minute, 70, 0}) {
		t.Errorf("leading zeros give %#v", got)
	}
	for _, text := range []string{"", "1 day", "P1.5D", "P178956970Y8M", "P2147483648D", "PT2562047789H", "PT0.0000001S"} {
		if got, ok := ParseInterval(text); ok {
			t.Errorf("%q is accepted as %#v", text, got)
		}
	}
}

func FuzzParsers(f *testing.F) {
	for _, seed := range []string{"P1Y-2M3W4DT5H6M-7.08S", "08:09:09.00012", "24:00:00", "24:00:01", "-12.50", "1.", "-", ".5", "1e3"} {
		f.Add(seed)
	}
	decimal := regexp.MustCompile(DecimalPattern)
	f.Fuzz(func(t *testing.T, text string) {
		if IsDecimal(text) != decimal.MatchString(text) {
			t.Errorf("IsDecimal and DecimalPattern disagree on %q", text)
		}
		if parsed, ok := ParseInterval(text); ok {
			if again, _ := ParseInterval(parsed.String()); again != parsed {
				t.Errorf("%q becomes %s, then %s", text, parsed, again)
			}
		}
		if parsed, ok := ParseTime(text); ok {
			if again, _ := ParseTime(FormatTime(parsed)); again != parsed || FormatTime(parsed)[:8] != text[:8] {
				t.Errorf("%q becomes %s", text, FormatTime(parsed))
			}
		}
	})
}
