package route

import (
	"errors"
	"fmt"
	"log/slog"
	"time"
)

// An Option configures a Router.
type Option func(*settings) error

type settings struct {
	limit            int
	smallCatalogSize int
	strategy         Strategy
	classifier       Classifier
	timeout          time.Duration
	logger           *slog.Logger
}

// WithLimit sets how many tools are picked for a message, beside the pinned
// ones. The default is 10.
func WithLimit(n int) Option {
	return func(s *settings) error {
		s.limit = n
		return checkOption(n >= 1 && n <= maxOffered/2, fmt.Sprintf("WithLimit needs a number from 1 to %d", maxOffered/2))
	}
}

// WithSmallCatalog disables routing for a caller with at most n tools. The default is 20.
func WithSmallCatalog(n int) Option {
	return func(s *settings) error {
		s.smallCatalogSize = n
		return checkOption(n >= 0, "WithSmallCatalog needs a number that is not negative")
	}
}

// WithStrategy sets how tools are offered. The default is [Cheapest].
func WithStrategy(strategy Strategy) Option {
	return func(s *settings) error {
		s.strategy = strategy
		return checkOption(strategy <= Defer, "WithStrategy needs one of the Strategy constants")
	}
}

// WithClassifier fuses a classifier's ranking with the router's own, which is used alone if
// the classifier fails, panics or times out.
func WithClassifier(classifier Classifier) Option {
	return func(s *settings) error {
		if s.classifier != nil {
			return errors.New("two classifiers or embedders were given; a router takes one")
		}
		s.classifier = classifier
		return checkOption(classifier != nil, "WithClassifier was given nil")
	}
}

// WithEmbedder is [WithClassifier] for a ranking by the cosine of embeddings.
// Each tool is embedded once, when it is first a candidate.
func WithEmbedder(embed Embedder) Option {
	return func(s *settings) error {
		if embed == nil {
			return errors.New("WithEmbedder was given nil")
		}
		return WithClassifier(newEmbeddings(embed).rankByCosine)(s)
	}
}

// WithClassifierTimeout sets how long a classifier or embedder is waited for.
// The default is 2 seconds.
func WithClassifierTimeout(d time.Duration) Option {
	return func(s *settings) error {
		s.timeout = d
		return checkOption(d > 0, "WithClassifierTimeout needs a positive duration")
	}
}

// WithLogger sets where a classifier's failures are logged. The default is
// slog.Default.
func WithLogger(logger *slog.Logger) Option {
	return func(s *settings) error {
		s.logger = logger
		return checkOption(logger != nil, "WithLogger was given nil")
	}
}

func checkOption(ok bool, problem string) error {
	if ok {
		return nil
	}
	return errors.New(problem)
}
