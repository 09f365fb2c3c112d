package decode

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// A Source is a field of the caller that //tool:bind can name. It is also the
// key under which a call's context has that field, as a *string.
type Source uint8

// The sources.
const (
	Tenant Source = iota
	User
	Conversation
)

func (s Source) String() string { return [...]string{"Tenant", "User", "Conversation"}[s] }

// A BindError says that the caller has no usable value for a bound parameter or field.
type BindError struct {
	Source Source
	Err    error
}

func (e *BindError) Error() string {
	return fmt.Sprintf("//tool:bind cannot use Caller.%s: %v", e.Source, e.Err)
}

// Unwrap returns the cause.
func (e *BindError) Unwrap() error { return e.Err }

// Bind returns the caller's value for source, decoded by read as a JSON value of
// the given kind. If that fails, it stops d with a problem whose Err is a *BindError.
func Bind[T any](d *Decoder, source Source, kind Kind, read func(*Decoder, *T)) T {
	ctx := d.Context()
	value, err := readCallerValue(ctx, source, kind, read)
	if err != nil && ctx.Value(sampleCallerKey{}) != nil {
		return findSampleValue(ctx, kind, read)
	}
	if err != nil {
		d.problems = append(d.problems, Problem{Text: "cannot be bound", Err: err})
		d.haltDecoding()
	}
	return value
}

// GetBound returns the value that Bind has accepted for the call of ctx. It panics
// if an interceptor has replaced the call's context with an unrelated one.
func GetBound[T any](ctx context.Context, source Source, kind Kind, read func(*Decoder, *T)) T {
	value, err := readCallerValue(ctx, source, kind, read)
	if err != nil {
		panic(fmt.Errorf("a bound value has changed since the arguments were decoded; an interceptor must derive its context from the call's: %w", err))
	}
	return value
}

func readCallerValue[T any](ctx context.Context, source Source, kind Kind, read func(*Decoder, *T)) (value T, err error) {
	if text, _ := ctx.Value(source).(*string); text == nil || strings.TrimSpace(*text) == "" {
		err = errors.New("it is empty")
	} else {
		value, err = readBoundText(ctx, *text, kind, read)
	}
	if err != nil {
		return value, &BindError{source, err}
	}
	return value, nil
}

var boundDecoders = sync.Pool{New: func() any { return new(Decoder) }}

// readBoundText applies the checks of an argument to text, with none of the coercions.
func readBoundText[T any](ctx context.Context, text string, kind Kind, read func(*Decoder, *T)) (value T, err error) {
	switch {
	case kind == KindNumber && strings.Trim(text, "-0123456789") != "":
		return value, errors.New("it is not an integer")
	case !utf8.ValidString(text):
		return value, errors.New("it is not valid UTF-8")
	case kind == KindString:
		text = jsonscan.Quote(text)
	}
	d := boundDecoders.Get().(*Decoder)
	defer boundDecoders.Put(d)
	defer d.Release()
	d.Reset([]byte(text), Options{MaxDepth: 1, MaxProblems: 1})
	d.SetContext(ctx)
	read(d, &value)
	if problems := d.Finish(); len(problems) > 0 {
		return value, errors.Join(errors.New("it "+problems[0].Text), problems[0].Err)
	}
	if kind == KindString && d.coercions > 0 {
		return value, errors.New("it is not an exact value of the bound type")
	}
	return value, nil
}

type sampleCallerKey struct{}

// UseSampleCaller makes Bind substitute a sample for a value that it cannot use.
// It is for a call whose handler is a stub, as a test cannot know the format of ids.
func (d *Decoder) UseSampleCaller() {
	d.SetContext(context.WithValue(d.Context(), sampleCallerKey{}, true))
}

// findSampleValue returns the first sample that read accepts, or the zero value.
func findSampleValue[T any](ctx context.Context, kind Kind, read func(*Decoder, *T)) (zero T) {
	for _, text := range []string{"test", "1", "123e4567-e89b-42d3-a456-426614174000"} {
		if value, err := readBoundText(ctx, text, kind, read); err == nil {
			return value
		}
	}
	return zero
}
