package route

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/tool"
)

// An Embedder returns one vector for each text, all of one length. It is given
// at most 64 texts at a time, and may be called concurrently.
type Embedder func(ctx context.Context, texts []string) ([][]float32, error)

const embedBatch = 64

// embeddings caches the tools' vectors. Successful batches are kept, so a catalog too large
// for one timeout is embedded over several calls.
type embeddings struct {
	embed   Embedder
	lock    chan struct{} // a mutex that can be waited for with a context
	vectors map[*tool.Tool][]float32
}

func newEmbeddings(embed Embedder) *embeddings {
	return &embeddings{embed: embed, lock: make(chan struct{}, 1), vectors: map[*tool.Tool][]float32{}}
}

func (e *embeddings) rankByCosine(ctx context.Context, request string, candidates []*tool.Tool) ([]string, error) {
	vectors, err := e.getToolVectors(ctx, candidates)
	if err != nil {
		return nil, err
	}
	requestVectors, err := e.unitVectors(ctx, []string{request})
	if err != nil {
		return nil, err
	}
	cosines := make(map[string]float64, len(candidates))
	for i, vector := range vectors {
		if len(vector) != len(requestVectors[0]) {
			return nil, fmt.Errorf("the embedder returned vectors of %d and %d numbers", len(vector), len(requestVectors[0]))
		}
		if cosine := computeDotProduct(vector, requestVectors[0]); cosine > 0 {
			cosines[candidates[i].Name] = cosine
		}
	}
	return sortByScore(cosines), nil
}

func (e *embeddings) getToolVectors(ctx context.Context, tools []*tool.Tool) ([][]float32, error) {
	select {
	case e.lock <- struct{}{}:
		defer func() { <-e.lock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	missing := slices.DeleteFunc(slices.Clone(tools), func(t *tool.Tool) bool { return e.vectors[t] != nil })
	for batch := range slices.Chunk(missing, embedBatch) {
		texts := make([]string, len(batch))
		for i, t := range batch {
			texts[i] = strings.Join(append([]string{t.Name, t.Description}, t.When...), "\n")
		}
		vectors, err := e.unitVectors(ctx, texts)
		if err != nil {
			return nil, err
		}
		for i, t := range batch {
			e.vectors[t] = vectors[i]
		}
	}
	vectors := make([][]float32, len(tools))
	for i, t := range tools {
		vectors[i] = e.vectors[t]
	}
	return vectors, nil
}

// unitVectors embeds texts and returns copies of their vectors, of length one.
func (e *embeddings) unitVectors(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := e.embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	if len(vectors) != len(texts) {
		return nil, fmt.Errorf("the embedder returned %d vectors for %d texts", len(vectors), len(texts))
	}
	units := make([][]float32, len(vectors))
	for i, vector := range vectors {
		length := math.Sqrt(computeDotProduct(vector, vector))
		if len(vector) == 0 || math.IsNaN(length) || math.IsInf(length, 0) {
			return nil, errors.New("the embedder returned a vector that is empty or not finite")
		}
		units[i] = make([]float32, len(vector))
		for j, x := range vector {
			if length > 0 {
				units[i][j] = x / float32(length)
			}
		}
	}
	return units, nil
}

func computeDotProduct(a, b []float32) float64 {
	var sum float32
	for i, x := range a {
		sum += x * b[i]
	}
	return float64(sum)
}
