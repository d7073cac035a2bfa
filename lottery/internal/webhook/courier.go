package webhook

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	idlePoll = 200 * time.Millisecond
	// breather lets outcomes gather into a batch, and leaves the database to draws.
	breather      = 2 * time.Millisecond
	stepTimeout   = 10 * time.Second
	shutdownGrace = 2 * time.Second
)

// courier serves one endpoint. One goroutine talks to the database, and each
// request has another, so that none waits for the rest of its batch.
type courier struct {
	Outbox
	endpoint Endpoint
	lease    lease
	picker   picker
	sender   *sender
	limiter  *rate.Limiter
	journal  *journal

	// busy are the orders that are being sent or whose outcome is not yet stored.
	busy       map[string]bool
	sending    sync.WaitGroup
	finished   chan outcome
	unrecorded []outcome
}

func newCourier(o Outbox, e Endpoint, node string, logger *slog.Logger) (*courier, error) {
	if err := e.Check(); err != nil {
		return nil, err
	}
	e.PerSecond, e.Concurrency = cmp.Or(e.PerSecond, defaultPerSecond), cmp.Or(e.Concurrency, defaultConcurrency)
	s, err := newSender(e)
	return &courier{
		Outbox: o, endpoint: e, sender: s, journal: newJournal(logger.With("endpoint", e.Name)),
		lease: lease{Outbox: o, endpoint: e.Name, node: node}, picker: picker{Outbox: o, endpoint: e.Name},
		limiter: rate.NewLimiter(rate.Limit(e.PerSecond), 1+e.PerSecond/10),
		busy:    map[string]bool{}, finished: make(chan outcome, e.Concurrency),
	}, err
}

func (c *courier) run(ctx context.Context) {
	requests, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	for ctx.Err() == nil {
		pause, err := c.step(ctx, requests)
		if err != nil && ctx.Err() == nil {
			c.journal.databaseFailed(err)
		}
		c.rest(ctx, pause)
	}
	grace := time.AfterFunc(shutdownGrace, abandon)
	defer grace.Stop()
	c.sending.Wait()
	c.leave(context.WithoutCancel(ctx))
}

// step stores what has ended, starts what it can, and says how long to rest.
func (c *courier) step(ctx, requests context.Context) (pause time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if err := c.flush(ctx); err != nil {
		return idlePoll, err
	}
	if err := c.lease.keep(ctx); err != nil || !c.lease.permitsSend() {
		return idlePoll, err
	}
	tokens := c.limiter.Tokens()
	if tokens < 1 {
		return min(idlePoll, time.Duration((1-tokens)/float64(c.endpoint.PerSecond)*float64(time.Second))), nil
	}
	room := min(int(tokens), c.endpoint.Concurrency-len(c.busy), rowsAtOnce)
	if room == 0 {
		return idlePoll, nil
	}
	picked, err := c.picker.pick(ctx, room, c.busy)
	c.start(requests, picked.letters)
	if err != nil || !picked.found {
		return idlePoll, err
	}
	return 0, nil
}

// start leaves the letters pending if picking them has used up the lease.
func (c *courier) start(requests context.Context, letters []letter) {
	if !c.lease.permitsSend() || !c.limiter.AllowN(time.Now(), len(letters)) {
		return
	}
	for _, l := range letters {
		c.busy[l.event.Award] = true
		c.sending.Go(func() {
			// A request abandoned at shutdown is no failure of the receiver's.
			if r := c.sender.send(requests, l); r.status != 0 || requests.Err() == nil {
				c.finished <- judge(l.event, r, c.Now())
			}
		})
	}
}

// rest ends early when a request does.
func (c *courier) rest(ctx context.Context, pause time.Duration) {
	select {
	case o := <-c.finished:
		c.unrecorded = append(c.unrecorded, o)
	case <-time.After(pause):
	case <-ctx.Done():
	}
	time.Sleep(breather)
}

// flush keeps what it cannot store, so an outage of the database repeats no request.
func (c *courier) flush(ctx context.Context) error {
	for range len(c.finished) {
		c.unrecorded = append(c.unrecorded, <-c.finished)
	}
	for len(c.unrecorded) > 0 {
		some := c.unrecorded[:min(len(c.unrecorded), rowsAtOnce)]
		if err := c.record(ctx, c.endpoint.Name, some); err != nil {
			return err
		}
		for _, o := range some {
			delete(c.busy, o.before.Award)
			c.journal.note(o)
		}
		c.unrecorded = c.unrecorded[len(some):]
	}
	return nil
}

func (c *courier) leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, shutdownGrace)
	defer cancel()
	c.sender.transport.CloseIdleConnections()
	if err := cmp.Or(c.flush(ctx), c.lease.release(ctx)); err != nil {
		c.journal.databaseFailed(err)
	}
}
