package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// A term is the hash of a piece of text, with its kind in the two low bits.
type term uint64

type kind uint8

const (
	wordKind kind = iota // a stem, or two characters of a script without spaces
	gramKind             // a letter 4-gram, which tolerates typos and compounds
	pairKind             // two adjacent words
	numKinds
)

func newTerm(k kind, hash uint64) term { return term(hash<<2) | term(k) }

func (t term) getKind() kind { return kind(t & 3) }

// hashMultiplier is odd, and propagates every input bit to the high bits.
const hashMultiplier = 0x9e3779b97f4a7c15

// mixHash folds x into a hash, so that order matters.
func mixHash(hash, x uint64) uint64 { return (hash ^ hash>>29 ^ x) * hashMultiplier }

// wordTerm hashes a word, whatever its case.
func wordTerm(word string) term {
	var hash uint64
	for _, r := range word {
		hash = mixHash(hash, uint64(toLower(r)))
	}
	return newTerm(wordKind, hash)
}

func toLower(letter rune) rune {
	if letter < utf8.RuneSelf {
		return letter | ('a' - 'A')
	}
	return unicode.ToLower(letter)
}

// stopWords are not indexed.
const stopWords = `a an the and or but if then so as of at by for from in into on onto to with
	about is am are was were be been being do does did have has had having i me my mine myself we us
	our you your he him his she her it its they them their this that these those there here what which
	who whom whose how can could would should will shall may might must s t d ll m re ve please also
	any some very just than too such`

// fillerWords are common in requests but rare in catalogs, so IDF alone would overweight them.
// They are down-weighted, not dropped, because some occur in tool names.
const fillerWords = `help need want like provide give tell know look use specific specifically
	information detailed get find make able possible thank hi hello hey let try sure kindly assist
	really well including regarding related based various currently all each every both either other
	another more most much many few several own same no not nor only again once now when where why
	while because until during before after above below between through over under up down out off
	within without across along around among per via whether however though although even ever still
	already yet always often maybe perhaps actually something anything everything someone anyone thing
	way kind sort lot bit one good great best better nice new different certain particular especially
	relevant appropriate suitable comprehensive available additional furthermore wonder interested
	wish hope think see show go come take say ask appreciate grateful yes okay ok don doesn didn isn
	etc e g`

// A lexicon assigns IDs, from 1, to a catalog's terms and converts text to IDs. It caches the
// terms of each catalog word, because stemming is the slowest step and most query words occur
// in the catalog.
type lexicon struct {
	numbers termMap
	terms   []term // by number
	filler  map[term]bool

	known   termMap // maps a word to its 1-based index in entries
	entries []entry
	pool    []int32

	frozen bool // read-only, and therefore safe for concurrent use
}

// An entry is a word's stem, and where in the pool its terms' numbers are. A
// stop word has the zero entry.
type entry struct {
	stem       term
	start, end int32
}

func newLexicon() *lexicon {
	l := &lexicon{
		numbers: newTermMap(256), terms: make([]term, 1), filler: map[term]bool{},
		known: newTermMap(256), entries: make([]entry, 1),
	}
	for word := range strings.FieldsSeq(stopWords) {
		l.known.putValue(wordTerm(word), 1)
	}
	for word := range strings.FieldsSeq(fillerWords) {
		l.filler[stemWord(word)] = true
	}
	return l
}

func stemWord(word string) term {
	env := snowballstem.NewEnv(strings.ToLower(word))
	english.Stem(env)
	return wordTerm(env.Current())
}

// appendTerms appends the numbers of text's terms, repeats included.
func (l *lexicon) appendTerms(numbers []int32, text string) []int32 {
	var lastWord term
	var lastChar rune
	for word, class := range splitWords(normalizeText(text)) {
		if class == unspaced {
			char, _ := utf8.DecodeRuneInString(word)
			numbers = l.appendTerm(numbers, newTerm(gramKind, uint64(char)))
			if lastChar != 0 {
				numbers = l.appendTerm(numbers, newTerm(wordKind, uint64(lastChar)<<32|uint64(char)))
			}
			lastWord, lastChar = 0, char
			continue
		}
		lastChar = 0
		var stem term
		numbers, stem = l.appendWord(numbers, word)
		if stem == 0 {
			continue
		}
		if lastWord != 0 {
			numbers = l.appendTerm(numbers, newTerm(pairKind, mixHash(mixHash(0, uint64(lastWord)), uint64(stem))))
		}
		lastWord = stem
	}
	return numbers
}

// appendTerm appends the ID of t. An unknown term is skipped if l is frozen.
func (l *lexicon) appendTerm(numbers []int32, t term) []int32 {
	n := l.numbers.getValue(t)
	if n == 0 {
		if l.frozen {
			return numbers
		}
		n = int32(len(l.terms))
		l.numbers.putValue(t, n)
		l.terms = append(l.terms, t)
	}
	return append(numbers, n)
}

// appendWord appends a word's own terms and returns its stem, or zero for a stop word.
func (l *lexicon) appendWord(numbers []int32, word string) ([]int32, term) {
	key := wordTerm(word)
	if position := l.known.getValue(key); position != 0 {
		e := l.entries[position-1]
		return append(numbers, l.pool[e.start:e.end]...), e.stem
	}
	before, stem := len(numbers), stemWord(word)
	numbers = l.appendTerm(numbers, stem)
	if !l.filler[stem] {
		numbers = l.appendGrams(numbers, word)
	}
	if !l.frozen {
		start := len(l.pool)
		l.pool = append(l.pool, numbers[before:]...)
		l.entries = append(l.entries, entry{stem, int32(start), int32(len(l.pool))})
		l.known.putValue(key, int32(len(l.entries)))
	}
	return numbers, stem
}

// appendGrams appends every run of four characters in "^word$".
func (l *lexicon) appendGrams(numbers []int32, word string) []int32 {
	window, size := uint64('^'), 1
	push := func(r rune) {
		window = window<<16 | uint64(uint16(r))
		size++
		if size >= 4 {
			numbers = l.appendTerm(numbers, newTerm(gramKind, mixHash(0, window)>>2))
		}
	}
	for _, r := range word {
		push(toLower(r))
	}
	push('$')
	return numbers
}
