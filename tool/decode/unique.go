package decode

import "github.com/toolgen/toolgen/internal/json/jsonscan"

// UniqueItems requires that no two items of the last array are the same JSON.
func (d *Decoder) UniqueItems() {
	if d.isValueRejected() || d.count < 2 {
		return
	}
	items := splitArray(d.buildNormalized(d.start), d.count)
	peers := map[int]int{}
	for _, item := range items {
		peers[item.commas]++
	}
	seen := make(map[string]int, len(items))
	for i, item := range items {
		// An item with a unique size is not parsed. Otherwise a
		// recursive type would have its largest item parsed again at every level.
		if peers[item.commas] == 1 {
			continue
		}
		text := jsonscan.Canonical(string(item.text))
		if first, ok := seen[text]; ok {
			d.reportViolation("must not repeat an item, but items %d and %d are the same", first, i)
			return
		}
		seen[text] = i
	}
}

// An arrayItem is JSON text and a measure of its size that is independent of formatting.
type arrayItem struct {
	text   []byte
	commas int // outside strings
}

// splitArray returns the count items of a well-formed array that is not empty.
func splitArray(text []byte, count int) []arrayItem {
	items := make([]arrayItem, 0, count)
	var start, depth, commas int
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			i = jsonscan.ClosingQuote(text, i)
		case c == '[' || c == '{':
			depth++
			if depth == 1 {
				start = i + 1
			}
		case depth == 1 && (c == ',' || c == ']'):
			items = append(items, arrayItem{text[start:i], commas})
			start, commas = i+1, 0
		case c == ']' || c == '}':
			depth--
		case c == ',':
			commas++
		}
	}
	return items
}
