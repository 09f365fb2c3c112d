package route_test

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
)

func TestClassifierIsFusedAndCannotWidenAccess(t *testing.T) {
	var seen []string
	classify := func(_ context.Context, _ string, candidates []*tool.Tool) ([]string, error) {
		for _, t := range candidates {
			seen = append(seen, t.Name)
		}
		return []string{"invented", "feed_cat", "reverse_payment", "roll_dice", "roll_dice"}, nil
	}
	c := newChat(t, tool.OpenAI, shopTools(), route.WithClassifier(classify), route.WithSmallCatalog(0))
	c.allowed = []string{"whoami", "reverse_payment", "order_pizza", "roll_dice"}
	c.assertOffered(c.sendMessage("pizza"), "order_pizza", "roll_dice")
	if expected := []string{"order_pizza", "roll_dice"}; !slices.Equal(seen, expected) {
		t.Errorf("the candidates were %q, expected %q", seen, expected)
	}
}

func TestFailingPlugInsFallBack(t *testing.T) {
	classifier := func(do func() error) route.Option {
		return route.WithClassifier(func(context.Context, string, []*tool.Tool) ([]string, error) { return []string{"feed_cat"}, do() })
	}
	embedder := func(vectors func(n int) [][]float32) route.Option {
		return route.WithEmbedder(func(_ context.Context, texts []string) ([][]float32, error) { return vectors(len(texts)), nil })
	}
	for cause, options := range map[string][]route.Option{
		"503":                   {classifier(func() error { return errors.New("503") })},
		"panic: oops":           {classifier(func() error { panic("oops") })},
		"deadline":              {classifier(func() error { <-t.Context().Done(); return nil }), route.WithClassifierTimeout(time.Millisecond)},
		"0 vectors for 22":      {embedder(func(int) [][]float32 { return nil })},
		"not finite":            {embedder(func(n int) [][]float32 { return slices.Repeat([][]float32{{float32(math.NaN())}}, n) })},
		"vectors of 22 and 1 n": {embedder(func(n int) [][]float32 { return slices.Repeat([][]float32{make([]float32, n)}, n) })},
	} {
		var log strings.Builder
		c := newChat(t, tool.OpenAI, shopTools(), append(options, route.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))...)
		c.assertOffered(c.sendMessage("pizza"), "order_pizza")
		if !strings.Contains(log.String(), cause) {
			t.Errorf("the log has no %q: %s", cause, &log)
		}
	}
}

// weatherEmbedder knows one topic, and finds all else somewhat alike.
func weatherEmbedder(embedded *int) route.Option {
	return route.WithEmbedder(func(_ context.Context, texts []string) ([][]float32, error) {
		*embedded += len(texts)
		vectors := make([][]float32, len(texts))
		for i, text := range texts {
			vectors[i] = []float32{0.1, 5}
			if strings.Contains(text, "umbrella") || strings.Contains(text, "forecast") {
				vectors[i] = []float32{1, 0}
			}
		}
		return vectors, nil
	})
}

func TestEmbedderFindsWhatWordsMissAndEmbedsToolsOnce(t *testing.T) {
	embedded := 0
	c := newChat(t, tool.OpenAI, shopTools(), one, weatherEmbedder(&embedded))
	c.assertOffered(c.sendMessage("Should I bring an umbrella?"), "get_weather")
	c.sendMessage("And an umbrella tomorrow?")
	if embedded != 22+2 {
		t.Errorf("embedded %d texts for 22 tools and 2 requests", embedded)
	}
}

func TestExactNameTakesPrecedenceOverClassifier(t *testing.T) {
	c := newChat(t, tool.OpenAI, shopTools(), one, weatherEmbedder(new(int)))
	c.assertOffered(c.sendMessage("refund_payment"), "refund_payment")
}
