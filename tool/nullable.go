package tool

// A Nullable is a field that tells absent from null, for updates that can
// keep a value, clear it or set it. The zero Nullable is absent.
type Nullable[T any] struct {
	Value   T    // what was sent, unless it was null
	Present bool // the key was sent
	Null    bool // its value was null
}

// Some returns a Nullable that holds value.
func Some[T any](value T) Nullable[T] { return Nullable[T]{Value: value, Present: true} }

// Null returns a Nullable that is null.
func Null[T any]() Nullable[T] { return Nullable[T]{Present: true, Null: true} }

// Get returns the value, and whether there is one: n is neither absent nor null.
func (n Nullable[T]) Get() (T, bool) { return n.Value, n.Present && !n.Null }

// IsZero reports whether n is absent.
func (n Nullable[T]) IsZero() bool { return !n.Present }
