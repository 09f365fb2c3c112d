// Package oteltool traces and measures tool calls with OpenTelemetry:
//
//	reg, err := tool.NewRegistry(tools, tool.WithObserver(oteltool.New()))
//
// Every call gets a span, rejections included, named and attributed by the GenAI
// semantic conventions. Arguments, results, idempotency keys, tokens and
// the text of errors reach no span or metric, and a tool name that a model invented
// never becomes a span's name or a metric's label.
package oteltool

import (
	"errors"
	"sync"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"
)

const scope = "github.com/toolgen/toolgen/tool/oteltool"

// Telemetry is a [tool.Observer] that also opens the spans around a turn's
// calls. It is safe for concurrent use, and registries may share one.
type Telemetry struct {
	tracer   trace.Tracer
	spanName string // "" for the conventions' own

	calls         metric.Int64Counter
	callDuration  metric.Float64Histogram
	batchDuration metric.Float64Histogram
	batchWork     metric.Float64Counter
	labels        sync.Map // from series to *labels
}

// Option configures a Telemetry.
type Option func(*settings)

type settings struct {
	tracers  trace.TracerProvider
	meters   metric.MeterProvider
	spanName string
}

// WithTracerProvider sends spans to provider instead of the global one.
func WithTracerProvider(provider trace.TracerProvider) Option {
	return func(s *settings) { s.tracers = provider }
}

// WithMeterProvider sends metrics to provider instead of the global one.
func WithMeterProvider(provider metric.MeterProvider) Option {
	return func(s *settings) { s.meters = provider }
}

// WithFixedSpanName names every call's span "gen_ai.tool.call", for dashboards
// that expect it. The conventions' name is "execute_tool" and the tool's name.
func WithFixedSpanName() Option {
	return func(s *settings) { s.spanName = "gen_ai.tool.call" }
}

// New returns telemetry on the global providers, which may be set later.
func New(options ...Option) *Telemetry {
	s := settings{tracers: otel.GetTracerProvider(), meters: otel.GetMeterProvider()}
	for _, option := range options {
		option(&s)
	}
	t := &Telemetry{tracer: s.tracers.Tracer(scope), spanName: s.spanName}
	meter, seconds := s.meters.Meter(scope), metric.WithUnit("s")
	buckets := metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92)

	var errs [4]error
	t.calls, errs[0] = meter.Int64Counter("toolgen.calls", metric.WithUnit("{call}"),
		metric.WithDescription("Tool calls, rejections included."))
	t.callDuration, errs[1] = meter.Float64Histogram("gen_ai.execute_tool.duration", seconds, buckets,
		metric.WithDescription("How long a tool call took."))
	t.batchDuration, errs[2] = meter.Float64Histogram("toolgen.batch.duration", seconds, buckets,
		metric.WithDescription("How long a batch of several calls took."))
	t.batchWork, errs[3] = meter.Float64Counter("toolgen.batch.work", seconds,
		metric.WithDescription("How long the calls of such batches would have taken one after another."))
	if err := errors.Join(errs[:]...); err != nil {
		otel.Handle(err)
	}
	return t
}
