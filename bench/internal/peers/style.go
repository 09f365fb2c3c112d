package peers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// These functions reformat JSON as models do.

// Spaced puts a space after each colon and comma.
func Spaced(text string) string { return formatWithSpaces(jsontree.MustParse(text)) }

func formatWithSpaces(v *jsontree.Value) string {
	var parts []string
	switch v.Kind {
	case jsontree.Array:
		for _, item := range v.Items {
			parts = append(parts, formatWithSpaces(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case jsontree.Object:
		for _, m := range v.Members {
			parts = append(parts, jsonscan.Quote(m.Key)+": "+formatWithSpaces(m.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return v.String()
}

// Indented puts each value on a line of its own.
func Indented(text string) string {
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(text), "", "  "); err != nil {
		panic(err)
	}
	return out.String()
}

// Shuffled gives each object's keys an order of their own, the same on every run.
func Shuffled(text string) string {
	v := jsontree.MustParse(text)
	shuffleKeys(rand.New(rand.NewPCG(1, 2)), v)
	return v.String()
}

func shuffleKeys(r *rand.Rand, v *jsontree.Value) {
	r.Shuffle(len(v.Members), func(i, j int) { v.Members[i], v.Members[j] = v.Members[j], v.Members[i] })
	for _, m := range v.Members {
		shuffleKeys(r, m.Value)
	}
	for _, item := range v.Items {
		shuffleKeys(r, item)
	}
}

// Escaped writes all that is not ASCII as \u escapes.
func Escaped(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
