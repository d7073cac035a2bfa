package cache

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Guard runs code that reads mapped bytes which may be damaged, and turns a
// panic, or the fault of a truncated file, into an error. A part's Build and
// [Options.Load] run under it already; a goroutine that they start needs its own.
func Guard(run func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = &panicError{cause: fmt.Sprint(cause), stack: string(debug.Stack())}
		}
	}()
	return run()
}

// panicError keeps the stack out of the message, which operators see.
type panicError struct{ cause, stack string }

func (e *panicError) Error() string { return "panic: " + e.cause }

// LogValue gives a log the stack too.
func (e *panicError) LogValue() slog.Value { return slog.StringValue(e.Error() + "\n" + e.stack) }
