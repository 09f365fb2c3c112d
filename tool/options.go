package tool

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"
)

// Option configures a Registry.
type Option func(*settings) error

type settings struct {
	store        Store
	allow        func(context.Context, Caller) ([]string, error)
	approver     Approver
	policy       func(context.Context, Invocation) (bool, error)
	interceptors []Interceptor
	mappers      []func(error) *Error
	observer     Observer
	logger       *slog.Logger

	fanOut     fanOut
	maxRetries int
	maxBatches int

	maxArgumentBytes int
	maxDepth         int
	maxProblems      int
	maxResultBytes   int
	hasPaging        bool
	maxPromptBytes   int
	maxContentBytes  int
	ignoredKeys      []string

	timeout         time.Duration
	gracePeriod     time.Duration
	storeTimeout    time.Duration
	keyTTL          time.Duration
	tokenTTL        time.Duration
	confirmationTTL time.Duration
}

var defaults = settings{
	fanOut:     fanOut{readOnly: 8, mutating: 3, destructive: 1},
	maxRetries: 1,
	maxBatches: 50,

	maxArgumentBytes: 4 << 20,
	maxDepth:         64,
	maxProblems:      20,
	maxResultBytes:   64 << 10,
	maxPromptBytes:   256 << 10,
	maxContentBytes:  10 << 20,

	gracePeriod:     time.Second,
	storeTimeout:    5 * time.Second,
	keyTTL:          24 * time.Hour,
	tokenTTL:        5 * time.Minute,
	confirmationTTL: time.Hour,
}

// WithStore chooses where idempotency records, confirmations and tokens are
// kept. A registry with a tool that writes needs one.
func WithStore(store Store) Option {
	return func(s *settings) error {
		s.store = store
		return requireNonNil("WithStore", store != nil)
	}
}

// WithAllowList limits each tenant to the named tools. A tenant that is not in
// the map has none, so an empty or nil map denies everything.
func WithAllowList(toolsByTenant map[string][]string) Option {
	lists := make(map[string][]string, len(toolsByTenant))
	for tenant, names := range toolsByTenant {
		lists[tenant] = slices.Clone(names)
	}
	return WithAllowFunc(func(_ context.Context, caller Caller) ([]string, error) {
		return lists[caller.Tenant], nil
	})
}

// WithAllowFunc limits a caller to the tools that allow names. It is called once
// for each batch and each listing; when it fails, nothing is allowed.
func WithAllowFunc(allow func(ctx context.Context, caller Caller) (names []string, err error)) Option {
	return func(s *settings) error {
		if s.allow != nil {
			return errors.New("two allow-lists were given; join them in one WithAllowFunc")
		}
		s.allow = allow
		return requireNonNil("WithAllowFunc", allow != nil)
	}
}

// WithApprover has destructive calls confirmed synchronously, instead of through
// Result.Confirmation.
func WithApprover(approver Approver) Option {
	return func(s *settings) error {
		s.approver = approver
		return requireNonNil("WithApprover", approver != nil)
	}
}

// WithInterceptor adds an interceptor. The first one added is the outermost.
func WithInterceptor(interceptor Interceptor) Option {
	return func(s *settings) error {
		s.interceptors = append(s.interceptors, interceptor)
		return requireNonNil("WithInterceptor", interceptor != nil)
	}
}

// WithErrorMapper adds a function that declares the meaning of handlers'
// errors, such as sql.ErrNoRows, and returns nil for those it does not know.
// Like any declared error, one that it maps guarantees that a write changed
// nothing, unless its code is Timeout, UpstreamFailed or Internal.
func WithErrorMapper(mapper func(error) *Error) Option {
	return func(s *settings) error {
		s.mappers = append(s.mappers, mapper)
		return requireNonNil("WithErrorMapper", mapper != nil)
	}
}

// WithObserver reports every batch and call to observer.
func WithObserver(observer Observer) Option {
	return func(s *settings) error {
		if s.observer != nil {
			return errors.New("two observers were given; a registry takes one")
		}
		s.observer = observer
		return requireNonNil("WithObserver", observer != nil)
	}
}

// WithLogger sets where the causes of internal errors, store errors and uses of
// deprecated tools are logged. The default is slog.Default.
func WithLogger(logger *slog.Logger) Option {
	return func(s *settings) error {
		s.logger = logger
		return requireNonNil("WithLogger", logger != nil)
	}
}

// WithFanOut sets how many calls of each effect one batch may hold. The
// defaults are 8, 3 and 1.
func WithFanOut(readOnly, mutating, destructive int) Option {
	return func(s *settings) error {
		s.fanOut = fanOut{readOnly, mutating, destructive}
		return requireAtLeast("WithFanOut", min(readOnly, mutating, destructive), 0)
	}
}

// WithMaxRetries sets how often a failing tool may be tried again in one turn.
// The default is 1.
func WithMaxRetries(n int) Option {
	return func(s *settings) error { s.maxRetries = n; return requireAtLeast("WithMaxRetries", n, 0) }
}

// WithMaxBatches sets how many batches one turn may run. The default is 50.
func WithMaxBatches(n int) Option {
	return func(s *settings) error { s.maxBatches = n; return requireAtLeast("WithMaxBatches", n, 1) }
}

// WithMaxArgumentBytes limits the size of a call's arguments. The default is 4 MiB.
func WithMaxArgumentBytes(n int) Option {
	return func(s *settings) error { s.maxArgumentBytes = n; return requireAtLeast("WithMaxArgumentBytes", n, 1) }
}

// WithMaxDepth limits how deeply arguments may nest. The default is 64.
func WithMaxDepth(n int) Option {
	return func(s *settings) error { s.maxDepth = n; return requireAtLeast("WithMaxDepth", n, 1) }
}

// WithMaxProblems limits how many problems one envelope lists. The default is 20.
func WithMaxProblems(n int) Option {
	return func(s *settings) error { s.maxProblems = n; return requireAtLeast("WithMaxProblems", n, 1) }
}

// WithMaxResultBytes sets the budget of a success envelope. A larger result is
// shortened, and its envelope says where. The default is 64 KiB.
func WithMaxResultBytes(n int) Option {
	return func(s *settings) error { s.maxResultBytes = n; return requireAtLeast("WithMaxResultBytes", n, 1) }
}

// WithMaxPromptBytes limits the size of a confirmation prompt. A destructive call
// that needs a longer one is rejected. The default is 256 KiB.
func WithMaxPromptBytes(n int) Option {
	return func(s *settings) error { s.maxPromptBytes = n; return requireAtLeast("WithMaxPromptBytes", n, 1) }
}

// WithIgnoredKeys drops top-level keys that a client adds to every call, such as
// "toolCallId". They reach no handler, prompt or idempotency digest. A tool that
// has a parameter of the same name still receives it.
func WithIgnoredKeys(keys ...string) Option {
	return func(s *settings) error { s.ignoredKeys = append(s.ignoredKeys, keys...); return nil }
}

// WithTimeout limits handlers that have no //tool:timeout. By default only the
// caller's context does.
func WithTimeout(d time.Duration) Option {
	return func(s *settings) error { s.timeout = d; return requireAtLeast("WithTimeout", d, 0) }
}

// WithGracePeriod sets how long a running write is waited for once the caller's
// context has ended, before its outcome is reported as unknown. The default is one
// second.
func WithGracePeriod(d time.Duration) Option {
	return func(s *settings) error { s.gracePeriod = d; return requireAtLeast("WithGracePeriod", d, 0) }
}

// WithStoreTimeout limits each request to the store. The default is 5 seconds.
func WithStoreTimeout(d time.Duration) Option {
	return func(s *settings) error {
		s.storeTimeout = d
		return requireAtLeast("WithStoreTimeout", d, time.Millisecond)
	}
}

// WithKeyTTL sets how long the outcome of a write is kept under its idempotency
// key. The default is 24 hours.
func WithKeyTTL(d time.Duration) Option {
	return func(s *settings) error { s.keyTTL = d; return requireAtLeast("WithKeyTTL", d, time.Millisecond) }
}

// WithTokenTTL sets how long a capability token is valid. The default is 5 minutes.
func WithTokenTTL(d time.Duration) Option {
	return func(s *settings) error { s.tokenTTL = d; return requireAtLeast("WithTokenTTL", d, time.Millisecond) }
}

// WithConfirmationTTL sets how long a confirmation waits for its decision. The
// default is one hour.
func WithConfirmationTTL(d time.Duration) Option {
	return func(s *settings) error {
		s.confirmationTTL = d
		return requireAtLeast("WithConfirmationTTL", d, time.Millisecond)
	}
}

func requireNonNil(option string, ok bool) error {
	if !ok {
		return fmt.Errorf("%s was given nil", option)
	}
	return nil
}

func requireAtLeast[N int | time.Duration](option string, value, minimum N) error {
	if value < minimum {
		return fmt.Errorf("%s was given %v; it needs at least %v", option, value, minimum)
	}
	return nil
}

func (s *settings) getLogger() *slog.Logger {
	if s.logger != nil {
		return s.logger
	}
	return slog.Default()
}
