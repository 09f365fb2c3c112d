package lint

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/catalog/verbs"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/normalize"
)

// A quantity is a kind of number that means nothing without its unit.
type quantity struct {
	names   string // the last word of a parameter that contains one
	units   string // words that name a unit, without a plural s
	symbols string // characters that name a unit
	suffix  string // the unit to suggest
}

const (
	timeUnits   = "ns ms milli msec sec second millisecond microsecond nanosecond min minute hr hour day night week month year unix epoch"
	timeSymbols = "秒分时時天日周月年"
	lengthUnits = "mm cm km meter metre millimeter centimeter kilometer kilometre mile foot feet ft inch inches px pixel pt point"
)

// Width and height are omitted: in real catalogs they are evidently in pixels.
var quantities = []quantity{
	{"amount price cost fee budget salary balance subtotal",
		"cent dollar euro pound pence yen yuan rupee usd eur gbp jpy cny inr minor micro satoshi wei percent percentage", "$€£¥%元分", "cents"},
	{"timeout duration delay interval ttl wait time timestamp deadline expiry retention", timeUnits, timeSymbols, "seconds"},
	{"size", "byte bit kb mb gb tb kib mib gib kilobyte megabyte gigabyte character token row page batch item result " +
		timeUnits + " " + lengthUnits, "字素条量" + timeSymbols, "bytes"},
	{"distance radius", lengthUnits, "米素里", "meters"},
	{"weight", "mg kg gram kilogram lb pound oz ounce ton tonne relative", "克斤", "grams"},
}

func checkUnits(_ *linter, t *lintTarget, report reporter) {
	for _, p := range t.parameters {
		name := verbs.Words(p.name)
		if !p.isNonEnum(jsontree.Number) || len(name) == 0 || slices.Contains(name, "font") {
			continue
		}
		for _, q := range quantities {
			if hasWord(q.names, name[len(name)-1]) && !q.isUnitStated(p) {
				report(p.path, "does not name its unit; put it in the name, as in %s_%s, or in the description", strings.Join(name, "_"), q.suffix)
			}
		}
	}
}

func hasWord(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func (q quantity) isUnitStated(p parameter) bool {
	// In a name, min means minimum, not minutes.
	name := slices.DeleteFunc(verbs.Words(p.name), func(word string) bool { return word == "min" })
	named := slices.ContainsFunc(slices.Concat(name, verbs.Words(p.description)), func(word string) bool {
		word = strings.TrimLeft(word, "0123456789")
		return word == "units" || hasWord(q.units, word) || hasWord(q.units, strings.TrimSuffix(word, "s"))
	})
	counted := strings.Contains(strings.ToLower(p.description), "number of")
	return named || counted || strings.ContainsAny(p.description, q.symbols) || slices.ContainsFunc(p.parent.Properties, func(other normalize.Property) bool {
		// A currency does not say whether an integer amount is in major or minor units.
		key := strings.ToLower(other.Name)
		return strings.HasSuffix(strings.TrimSuffix(key, "s"), "unit") || strings.Contains(key, "currency") && !p.value.Integer
	})
}
