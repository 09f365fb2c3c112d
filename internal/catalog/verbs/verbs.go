// Package verbs recognizes the English verbs in tool names.
package verbs

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/text/naming"
)

//go:embed verbs.txt
var verbList string

var knownVerbs = strings.Fields(verbList) // sorted

// Words returns the words of a name or a text, in lower case.
func Words(text string) []string {
	words := naming.Words(text)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// IsVerb reports whether word is the base form of a verb.
func IsVerb(word string) bool {
	for _, prefix := range []string{"", "un", "re", "de", "dis", "pre"} {
		base, ok := strings.CutPrefix(word, prefix)
		if _, found := slices.BinarySearch(knownVerbs, base); ok && found {
			return true
		}
	}
	return len(word) > 5 && (strings.HasSuffix(word, "ize") || strings.HasSuffix(word, "ify"))
}

// BaseForm returns "search" for "searches", and "" unless word is a verb in the third person.
func BaseForm(word string) string {
	for _, ending := range [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}} {
		if base, ok := strings.CutSuffix(word, ending[0]); ok && IsVerb(base+ending[1]) {
			return base + ending[1]
		}
	}
	return ""
}

// An Effect is the side effect that a verb implies.
type Effect int

// The effects. Most verbs are Unclear.
const (
	Unclear Effect = iota
	Reads
	Writes
	Destroys
)

var effects = map[Effect][]string{
	Reads: strings.Fields(`get list search find read describe show count lookup view retrieve inspect`),
	Writes: strings.Fields(`create update add set send write insert remove cancel edit modify rename upload publish
		refund charge pay transfer save submit approve assign revoke close archive upsert`),
	Destroys: strings.Fields(`delete destroy drop purge wipe erase`),
}

// EffectOf returns the verb of a tool name and the effect that it implies. A compound
// name such as get_or_create_user is Unclear.
func EffectOf(name string) (verb string, effect Effect) {
	words := Words(name)
	if len(words) == 0 || slices.Contains(words, "or") || slices.Contains(words, "and") {
		return "", Unclear
	}
	if !IsVerb(words[0]) && len(words) > 1 && slices.Contains(effects[Destroys], words[1]) { // after a namespace
		return words[1], Destroys
	}
	for effect, verbs := range effects {
		if slices.Contains(verbs, words[0]) {
			return words[0], effect
		}
	}
	return words[0], Unclear
}
