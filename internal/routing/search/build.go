package search

import "math"

// Ranking parameters, the same for every catalog.
const (
	saturation             = 2 // BM25's k1
	fillerWeight           = 0.4
	numNeighbours          = 10
	smoothing              = 0.6 // how much of its neighbours' mean score a tool gains
	minNeighbourScoreRatio = 0.3 // the share of the best score that a neighbour needs to count
	// Only terms that occur in at most this many tools count towards similarity, which also keeps
	// the neighbour search linear.
	maxNeighbourTermFrequency = 16
)

// A weighting has the BM25F parameters of each field.
type weighting [numFields]fieldWeighting

type fieldWeighting struct {
	weight       float32 // 0 excludes the field
	lengthEffect float32 // b
}

var (
	kindWeights = [numKinds]float32{wordKind: 1, gramKind: 0.1, pairKind: 0.2}

	withoutExamples = weighting{
		nameField: {3, 0.75}, descriptionField: {1, 0.75}, labelField: {1, 0.75}, detailField: {0.75, 0.75},
	}
	// Examples use the same words as requests, so parameter descriptions count for less beside them.
	withExamples = weighting{
		nameField: {3, 0.75}, descriptionField: {1, 0.75}, labelField: {1, 0.75}, detailField: {0.4, 0.75}, exampleField: {0.9, 1},
	}
)

// A link is a weighted edge to the term or tool with the ID to.
type link struct {
	to     int32
	weight float32
}

// A table is a sparse matrix in compressed row format.
type table struct {
	starts []int32
	links  []link
}

func newTable(rows int) table { return table{starts: make([]int32, 1, rows+1)} }

func (t *table) endRow() { t.starts = append(t.starts, int32(len(t.links))) }

func (t *table) countRows() int { return len(t.starts) - 1 }

func (t *table) getRow(i int32) []link { return t.links[t.starts[i]:t.starts[i+1]] }

// buildTranspose returns the table with every link reversed.
func (t *table) buildTranspose(columns int) table {
	starts := make([]int32, columns+2)
	for _, l := range t.links {
		starts[l.to+2]++
	}
	for i := range columns {
		starts[i+2] += starts[i+1]
	}
	links := make([]link, len(t.links))
	for from := range int32(t.countRows()) {
		for _, l := range t.getRow(from) {
			links[starts[l.to+1]] = link{from, l.weight}
			starts[l.to+1]++
		}
	}
	return table{starts[:columns+1], links}
}

// An accumulator sums weights by ID. A reset takes time proportional to the IDs used.
type accumulator struct {
	sums    []float32
	touched []int32
}

func (t *accumulator) addWeight(i int32, weight float32) {
	if t.sums[i] == 0 {
		t.touched = append(t.touched, i)
	}
	t.sums[i] += weight
}

// drainSums visits each sum and resets it.
func (t *accumulator) drainSums(visit func(link)) {
	for _, i := range t.touched {
		visit(link{i, t.sums[i]})
		t.sums[i] = 0
	}
	t.touched = t.touched[:0]
}

// A corpus is a tokenized catalog.
type corpus struct {
	*lexicon
	docs []docTerms
	mean [numFields][numKinds]float32 // length, among the tools that have the field
}

type docTerms struct {
	fields  [numFields][]int32
	lengths [numFields][numKinds]float32
}

func newCorpus(docs []Doc) *corpus {
	c := &corpus{lexicon: newLexicon(), docs: make([]docTerms, len(docs))}
	for i, doc := range docs {
		d := &c.docs[i]
		doc.eachText(func(f field, text string) {
			before := len(d.fields[f])
			d.fields[f] = c.appendTerms(d.fields[f], text)
			for _, n := range d.fields[f][before:] {
				d.lengths[f][c.terms[n].getKind()]++
			}
		})
	}
	c.frozen = true
	for f := range numFields {
		for k := range numKinds {
			var total, count float32
			for i := range c.docs {
				total += c.docs[i].lengths[f][k]
				count += min(c.docs[i].lengths[f][k], 1)
			}
			c.mean[f][k] = total / max(count, 1)
		}
	}
	return c
}

// computeWeights returns each tool's terms with their BM25F scores.
func (c *corpus) computeWeights(w weighting) table {
	byTool := newTable(len(c.docs))
	frequencies := accumulator{sums: make([]float32, len(c.terms))}
	documentFrequency := make([]float32, len(c.terms))
	for _, d := range c.docs {
		for f, field := range w {
			if field.weight == 0 {
				continue
			}
			for _, n := range d.fields[f] {
				k := c.terms[n].getKind()
				frequencies.addWeight(n, field.weight/(1-field.lengthEffect+field.lengthEffect*d.lengths[f][k]/c.mean[f][k]))
			}
		}
		frequencies.drainSums(func(l link) {
			documentFrequency[l.to]++
			byTool.links = append(byTool.links, link{l.to, l.weight * (saturation + 1) / (l.weight + saturation)})
		})
		byTool.endRow()
	}
	weights := make([]float32, len(c.terms))
	for n, t := range c.terms {
		weights[n] = kindWeights[t.getKind()] * computeIDF(documentFrequency[n], len(c.docs))
		if c.filler[t] {
			weights[n] *= fillerWeight
		}
	}
	for i, l := range byTool.links {
		byTool.links[i].weight *= weights[l.to]
	}
	return byTool
}

// computeIDF is BM25's inverse document frequency.
func computeIDF(documentFrequency float32, tools int) float32 {
	return float32(math.Log(float64(tools+1) / float64(documentFrequency+0.5)))
}

// findNeighbours links each tool to those most like it, by the cosine of their
// words. The weights in a row add up to the smoothing constant.
func (c *corpus) findNeighbours(byTool, byTerm table) table {
	norms := make([]float32, len(c.docs))
	for i := range int32(len(c.docs)) {
		for _, l := range byTool.getRow(i) {
			if c.terms[l.to].getKind() == wordKind {
				norms[i] += l.weight * l.weight
			}
		}
		norms[i] = float32(math.Sqrt(float64(norms[i])))
	}
	near := newTable(len(c.docs))
	products := accumulator{sums: make([]float32, len(c.docs))}
	best := topK{size: numNeighbours}
	for i := range int32(len(c.docs)) {
		for _, l := range byTool.getRow(i) {
			if documentFrequency := byTerm.getRow(l.to); c.terms[l.to].getKind() == wordKind && len(documentFrequency) <= maxNeighbourTermFrequency {
				for _, other := range documentFrequency {
					if other.to != i {
						products.addWeight(other.to, l.weight*other.weight/norms[other.to])
					}
				}
			}
		}
		best.links = best.links[:0]
		products.drainSums(best.insertLink)
		var total float32
		for _, l := range best.links {
			total += l.weight
		}
		for _, l := range best.links {
			near.links = append(near.links, link{l.to, smoothing * l.weight / total})
		}
		near.endRow()
	}
	return near
}
