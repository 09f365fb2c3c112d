package jsonscan_test

import (
	"encoding/json/jsontext"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// Each fast path is compared with the standard library function that it replaces.

func randomText(r *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range r.IntN(most) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func TestValidUTF8AgreesWithPackageUTF8(t *testing.T) {
	edges := []byte{0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xec, 0xed, 0xee, 0xef, 0xf0, 0xf1, 0xf3, 0xf4, 0xf5, 0xff}
	r := rand.New(rand.NewPCG(1, 1))
	ascii := strings.Repeat("a", 80)
	for _, a := range edges {
		for _, b := range edges {
			for _, c := range edges {
				for _, d := range edges {
					sequence := string([]byte{a, b, c, d})
					cut := r.IntN(5)
					for _, s := range []string{
						sequence,
						ascii[:r.IntN(80)] + sequence + ascii[:r.IntN(80)],
						ascii[:32-cut] + sequence[:cut] + ascii[:8*r.IntN(5)] + sequence[cut:] + ascii[:r.IntN(40)],
					} {
						if got := jsonscan.ValidUTF8([]byte(s)); got != utf8.ValidString(s) {
							t.Fatalf("%q: got %t", s, got)
						}
					}
				}
			}
		}
	}
}

func checkString(t *testing.T, s string, capacity int) {
	expected, _ := jsontext.AppendQuote([]byte("x"), s) // replaces invalid UTF-8 and returns an error
	got := jsonscan.AppendQuote(append(make([]byte, 0, capacity), 'x'), s)
	if string(got) != string(expected) {
		t.Fatalf("%q was written %s, not %s", s, got, expected)
	}
	var short [jsonscan.ShortQuoteCapacity]byte
	plain := len(expected) == len(`x""`)+len(s) && !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
	if ok := jsonscan.QuoteShort(&short, s); ok != (plain && len(s)+2 <= len(short)) || ok && string(short[:len(s)+2]) != string(expected[1:]) {
		t.Fatalf("%q was written %q (%t), not %s", s, short, ok, expected[1:])
	}
	var scratch []byte
	if text, end, err := jsonscan.String(string(got), 1, &scratch); err != nil || end != len(got) || text != string([]rune(s)) {
		t.Fatalf("%s was read as %q up to %d (%v)", got, text, end, err)
	}
}

func TestStringsAgreeWithJSONText(t *testing.T) {
	pieces := []string{"a", "eight by", " ", "!", "#", "[", "]", `"`, `\`, "\n", "\x00", "\x1f", "\x7f", "é", "返", "🙂", "\xff", "\xe2\x82", strings.Repeat("\x01", 30)}
	r := rand.New(rand.NewPCG(2, 2))
	for range 100_000 {
		checkString(t, randomText(r, pieces[:1+r.IntN(len(pieces))], 20), r.IntN(100))
	}
}

func FuzzStrings(f *testing.F) {
	f.Add("a \"quoted\" line\nand é", uint8(30))
	f.Fuzz(func(t *testing.T, s string, capacity uint8) { checkString(t, s, int(capacity)) })
}

func TestFloatsAgreeWithStrconv(t *testing.T) {
	pieces := []string{"0", "0", "00000", "1", "5", "9", "9999999", "37", "482", ".", ".", "-", "e"}
	r := rand.New(rand.NewPCG(4, 4))
	read, written := 0, 0
	for range 300_000 {
		text := randomText(r, pieces, 9)
		expected, _ := strconv.ParseFloat(text, 64)
		if f, end := jsonscan.ReadShortFloat(text, 0); end > 0 {
			read++
			exact, _ := strconv.ParseFloat(text[:end], 64)
			if whole, err := jsonscan.Number(text, 0); err != nil || whole != end || math.Float64bits(f) != math.Float64bits(exact) {
				t.Fatalf("%s was read as %v up to %d", text, f, end)
			}
		}
		for _, f := range []float64{expected, math.Nextafter(expected, 1), expected / 1e6, float64(r.Int64N(2e15)) / 1e8, math.Float64frombits(r.Uint64())} {
			if got, ok := jsonscan.AppendShortFloat(nil, f); ok {
				if written++; string(got) != strconv.FormatFloat(f, 'f', -1, 64) {
					t.Fatalf("%v was written %s", f, got)
				}
			}
		}
	}
	if read < 50_000 || written < 50_000 {
		t.Errorf("%d were read and %d written, too few for useful coverage", read, written)
	}
}

// Long numbers are hardest to round when they fall halfway between two float64s.
func TestLongFloatsAgreeWithStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	read := 0
	for range 100_000 {
		tie := new(big.Float).SetUint64(r.Uint64()>>10 | 1<<53 | 1)
		tie.SetMantExp(tie, 10-r.IntN(70))
		digits := strconv.FormatUint(r.Uint64()>>r.IntN(16), 10)
		point := 1 + r.IntN(len(digits)-1)
		for _, text := range []string{
			tie.Text('f', r.IntN(4)), tie.Text('f', r.IntN(21)), digits, "-" + digits[:point] + "." + digits[point:],
			"0." + digits, "0." + strings.Repeat("0", r.IntN(21)) + digits[point:],
		} {
			if f, end := jsonscan.ReadShortFloat(text, 0); end > 0 {
				expected, _ := strconv.ParseFloat(text, 64)
				read++
				if end != len(text) || math.Float64bits(f) != math.Float64bits(expected) {
					t.Fatalf("%s was read as %v up to %d", text, f, end)
				}
			}
		}
	}
	if read < 300_000 {
		t.Errorf("%d were read, too few for useful coverage", read)
	}
}
