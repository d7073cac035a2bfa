package limit

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAGateBoundsItsLineAndItsWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, start := NewGate(1, 3, time.Second), time.Now()
		enter := func(ctx context.Context) <-chan error {
			entered := make(chan error, 1)
			go func() { entered <- g.Enter(ctx) }()
			synctest.Wait()
			return entered
		}
		want := func(who string, entered <-chan error, want error, after time.Duration) {
			if err := <-entered; !errors.Is(err, want) || time.Since(start) != after {
				t.Errorf("the %s got %v after %s, want %v after %s", who, err, time.Since(start), want, after)
			}
		}
		leaving, leave := context.WithCancel(t.Context())
		want("first", enter(t.Context()), nil, 0)
		second, third, fourth := enter(t.Context()), enter(t.Context()), enter(leaving)
		want("fifth", enter(t.Context()), ErrBusy, 0)
		leave()
		want("fourth", fourth, context.Canceled, 0)
		g.Leave()
		want("second", second, nil, 0)
		want("third", third, ErrBusy, time.Second)
		if g.Leave(); g.Waiting() != 0 || !g.TryEnter() || g.TryEnter() {
			t.Error("the gate has lost count")
		}
	})
}
