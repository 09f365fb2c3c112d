// Package search ranks a catalog's tools by relevance to a request.
//
// The score is BM25F over stems, letter 4-grams and word pairs, smoothed between similar tools
// so that a request also matches related tools.
package search

import (
	"math"
	"strings"
	"sync"
)

// maxQuery is the number of query bytes that are read. The request usually precedes or follows
// pasted text, so both ends are kept.
const maxQuery = 8 << 10

// An Index ranks one catalog. It is safe for concurrent use.
type Index struct {
	lexicon           *lexicon
	names             map[string]int32
	baseWeights       table   // each term's tools, without their examples
	exampleWeights    table   // the same with examples; empty if there are none
	examples          []int32 // the tools that have examples
	reverseNeighbours table   // for each tool, those that have it as a neighbour
	scratch           sync.Pool
}

type scratch struct {
	terms                 []int32
	seen                  accumulator
	scores, exampleScores []float32
	best                  []link
}

// New indexes docs.
func New(docs []Doc) *Index {
	c := newCorpus(docs)
	byTool := c.computeWeights(withoutExamples)
	ix := &Index{lexicon: c.lexicon, names: map[string]int32{}, baseWeights: byTool.buildTranspose(len(c.terms))}
	neighbours := c.findNeighbours(byTool, ix.baseWeights)
	ix.reverseNeighbours = neighbours.buildTranspose(len(docs))
	for i, doc := range docs {
		ix.names[doc.Name] = int32(i)
		if len(c.docs[i].fields[exampleField]) > 0 {
			ix.examples = append(ix.examples, int32(i))
		}
	}
	if len(ix.examples) > 0 {
		byTool = c.computeWeights(withExamples)
		ix.exampleWeights = byTool.buildTranspose(len(c.terms))
	}
	size := len(docs)
	ix.scratch.New = func() any {
		return &scratch{
			seen:          accumulator{sums: make([]float32, ix.baseWeights.countRows())},
			scores:        make([]float32, size),
			exampleScores: make([]float32, size),
		}
	}
	return ix
}

// A Match is a tool that matches a query.
type Match struct {
	Doc   int     // index in the docs passed to New
	Score float64 // 1 is about the score of a word unique to one tool
	Named bool    // the query contains the tool's exact name
}

// Top returns up to k eligible docs that match query, best first. Ties keep catalog order. A
// tool that shares no term with query, directly or through a similar tool, is omitted.
func (ix *Index) Top(query string, k int, eligible func(doc int) bool) []Match {
	if len(query) > maxQuery {
		query = query[:maxQuery/2] + " " + query[len(query)-maxQuery/2:]
	}
	s := ix.scratch.Get().(*scratch)
	defer ix.scratch.Put(s)
	ix.scoreQuery(s, query)
	scores := ix.smoothScores(s, eligible)
	ix.promoteNamed(scores, query)

	best := topK{size: k, links: s.best[:0]}
	var floor float32
	for doc, score := range scores {
		if score > floor && eligible(doc) {
			best.insertLink(link{int32(doc), score})
			floor = best.getThreshold()
		}
	}
	s.best = best.links
	top := make([]Match, len(best.links))
	for i, l := range best.links {
		top[i] = Match{int(l.to), float64(l.weight / computeIDF(1, len(scores))), l.weight >= nameMatchBonus}
	}
	return top
}

// scoreQuery writes each tool's unsmoothed score to s.scores. A repeated term counts once.
func (ix *Index) scoreQuery(s *scratch, query string) {
	clear(s.scores)
	clear(s.exampleScores)
	s.terms = ix.lexicon.appendTerms(s.terms[:0], query)
	for _, n := range s.terms {
		s.seen.addWeight(n, 1)
	}
	s.seen.drainSums(func(t link) {
		addLinks(s.scores, ix.baseWeights.getRow(t.to))
		if len(ix.examples) > 0 {
			addLinks(s.exampleScores, ix.exampleWeights.getRow(t.to))
		}
	})
	ix.applyExamples(s)
}

func addLinks(scores []float32, links []link) {
	for _, l := range links {
		scores[l.to] += l.weight
	}
}

// minExampleScale lets examples count where nothing else matches the request.
const minExampleScale = 0.5

// applyExamples rescores the tools that have examples. Examples raise all their scores, which
// would penalize the other tools, so the score vector is scaled to the norm that it has
// without examples.
func (ix *Index) applyExamples(s *scratch) {
	var without, with float32
	for _, doc := range ix.examples {
		without += s.scores[doc] * s.scores[doc]
		with += s.exampleScores[doc] * s.exampleScores[doc]
	}
	if with == 0 {
		return
	}
	scale := max(float32(math.Sqrt(float64(without/with))), minExampleScale)
	for _, doc := range ix.examples {
		s.scores[doc] = scale * s.exampleScores[doc]
	}
}

// smoothScores returns each score plus a fraction of the scores of its neighbours. Weak
// matches are skipped, because they cost time and have little effect. Ineligible tools are
// skipped, because the ranking would leak their terms.
func (ix *Index) smoothScores(s *scratch, eligible func(doc int) bool) []float32 {
	var best float32
	for doc, score := range s.scores {
		if score > best && eligible(doc) {
			best = score
		}
	}
	smoothed := s.exampleScores // reuses the buffer
	copy(smoothed, s.scores)
	threshold := minNeighbourScoreRatio * best
	for doc, score := range s.scores {
		if score > threshold && eligible(doc) {
			for _, l := range ix.reverseNeighbours.getRow(int32(doc)) {
				smoothed[l.to] += l.weight * score
			}
		}
	}
	return smoothed
}

// nameMatchBonus exceeds any term score that a query reaches in practice.
const nameMatchBonus = 1e4

// promoteNamed ranks first the tools whose names occur in query. A single-word name counts
// only if it is the entire query.
func (ix *Index) promoteNamed(scores []float32, query string) {
	promote := func(name string) {
		if doc, ok := ix.names[name]; ok && scores[doc] < nameMatchBonus {
			scores[doc] += nameMatchBonus
		}
	}
	promote(strings.TrimSpace(query))
	for i := 0; i < len(query); i++ {
		start, compound := i, false
		for ; i < len(query); i++ {
			if b := query[i]; b == '_' || b == '-' || i > start && 'A' <= b && b <= 'Z' {
				compound = true
			} else if !isAlphanumeric(rune(b)) {
				break
			}
		}
		if compound {
			promote(query[start:i])
		}
	}
}

// A topK keeps the size links with the highest weights, in descending order. Ties keep
// insertion order.
type topK struct {
	size  int
	links []link
}

// getThreshold returns the weight that a link must exceed to be inserted.
func (p *topK) getThreshold() float32 {
	if p.size == 0 || len(p.links) < p.size {
		return 0
	}
	return p.links[p.size-1].weight
}

func (p *topK) insertLink(l link) {
	if p.size == 0 || l.weight <= p.getThreshold() {
		return
	}
	if len(p.links) < p.size {
		p.links = append(p.links, l)
	}
	position := len(p.links) - 1
	for ; position > 0 && p.links[position-1].weight < l.weight; position-- {
		p.links[position] = p.links[position-1]
	}
	p.links[position] = l
}
