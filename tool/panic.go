package tool

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// errExited is the error of a handler that ended through runtime.Goexit.
var errExited = errors.New("the handler ended its goroutine without returning")

// panicError is a recovered panic. It does not wrap the value, so that a panic
// is never treated as a declared error.
type panicError struct {
	value any
	stack []byte
}

func (p *panicError) Error() string { return fmt.Sprint("panic: ", p.value) }

// recoverTo, when deferred, turns a panic into an error.
func recoverTo(err *error) {
	if value := recover(); value != nil {
		*err = &panicError{value, debug.Stack()}
	}
}
