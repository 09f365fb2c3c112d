package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/verbs"
)

// Two tools are similar if the Jaccard similarity of their words reaches
// similarityThreshold, or sameNameThreshold if their names are synonymous.
const (
	similarityThreshold = 0.85
	sameNameThreshold   = 0.5
)

// A tool is compared only with the last candidatesPerWord tools that contain each of
// its rareWordCount rarest words, which keeps the cost linear.
const (
	rareWordCount     = 4
	candidatesPerWord = 20
)

var (
	stopWords = strings.Fields(`a an the of for to from in on by with and or that this it its is are be as at given specified specific tool`)
	synonyms  = map[string]string{
		"fetch": "get", "retrieve": "get", "return": "get", "read": "get", "obtain": "get", "lookup": "get",
		"find": "search", "query": "search", "remove": "delete", "modify": "update", "edit": "update", "change": "update",
	}
)

// A wordProfile contains the normalized words of a tool's name and description.
type wordProfile struct {
	tool, verb        string
	name, description string
	words             []string // sorted
}

type profileIndex struct {
	frequency map[string]int
	byKey     map[string][]*wordProfile
}

func newProfileIndex(tools []catalog.Tool) profileIndex {
	seen := profileIndex{map[string]int{}, map[string][]*wordProfile{}}
	for _, t := range tools {
		for _, word := range normalizeWords(t.Name + " " + t.Description) {
			seen.frequency[word]++
		}
	}
	return seen
}

// normalizeWords returns the sorted, distinct words of text, without stop words and
// with synonyms and inflections normalized.
func normalizeWords(text string) []string {
	words := slices.DeleteFunc(verbs.Words(text), func(word string) bool { return slices.Contains(stopWords, word) })
	for i, word := range words {
		word = cmp.Or(verbs.BaseForm(word), strings.TrimSuffix(word, "s"))
		words[i] = cmp.Or(synonyms[word], word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func checkSimilar(l *linter, t *lintTarget, report reporter) {
	if t.Meta.Deprecated != nil { // it is meant to resemble its successor
		return
	}
	this := &wordProfile{
		tool:        t.Name,
		name:        strings.Join(normalizeWords(t.Name), " "),
		description: strings.Join(verbs.Words(t.Description), " "),
		words:       normalizeWords(t.Name + " " + t.Description),
	}
	if words := verbs.Words(t.Name); len(words) > 0 {
		this.verb = strings.Join(normalizeWords(words[0]), "")
	}
	rarest := slices.SortedStableFunc(slices.Values(this.words), func(a, b string) int { return l.profiles.frequency[a] - l.profiles.frequency[b] })
	var similar *wordProfile
	for _, key := range append([]string{"name " + this.name, "description " + this.description}, rarest[:min(rareWordCount, len(rarest))]...) {
		others := l.profiles.byKey[key]
		for _, other := range others[max(0, len(others)-candidatesPerWord):] {
			if similar == nil && this.isSimilarTo(other) {
				similar = other
			}
		}
		l.profiles.byKey[key] = append(others, this)
	}
	if similar != nil {
		report("", "is too similar to %s for a model to choose between them; merge them, or say in each description when to use the other", similar.tool)
	}
}

func (a *wordProfile) isSimilarTo(b *wordProfile) bool {
	shared := 0
	for _, word := range a.words {
		if _, found := slices.BinarySearch(b.words, word); found {
			shared++
		}
	}
	similarity := float64(shared) / float64(len(a.words)+len(b.words)-shared)
	return a.description != "" && a.description == b.description ||
		similarity >= similarityThreshold && (!a.hasDistinctNoun(b) || !b.hasDistinctNoun(a)) || a.name == b.name && similarity >= sameNameThreshold
}

// hasDistinctNoun reports whether a's name has a noun that b never uses.
func (a *wordProfile) hasDistinctNoun(b *wordProfile) bool {
	for word := range strings.FieldsSeq(a.name) {
		if _, found := slices.BinarySearch(b.words, word); !found && word != a.verb {
			return true
		}
	}
	return false
}
