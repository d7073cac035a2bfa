package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const (
	idlePoll = 200 * time.Millisecond
	// batchDelay lets outcomes gather into a batch, and leaves the database to draws.
	batchDelay    = 2 * time.Millisecond
	stepTimeout   = 10 * time.Second
	shutdownGrace = 2 * time.Second
)

const (
	// firstWarning leaves the other servers time to start.
	firstWarning = time.Minute
	warnEvery    = 15 * time.Minute
	maxUnserved  = 100
)

// Options say where a server delivers.
type Options struct {
	Endpoints []Endpoint
	// Node names this server. It must be unique among the live ones. If it is
	// the same after a crash, delivery goes on at once and not after 30 s.
	Node string
	// Logger is slog's default if nil.
	Logger *slog.Logger
}

// DeliverWebhooks sends events to their endpoints, each at least once, until
// ctx ends. It outlasts outages of the database. An endpoint that fails its
// Check is logged and left out.
func (o *Outbox) DeliverWebhooks(ctx context.Context, options Options) {
	node, logger := cmp.Or(strings.ToValidUTF8(options.Node, "?"), rand.Text()), cmp.Or(options.Logger, slog.Default())
	var workers sync.WaitGroup
	defer workers.Wait()
	served := map[string]bool{}
	for _, endpoint := range options.Endpoints {
		w, err := newWorker(o, endpoint, node, logger)
		if err == nil && served[endpoint.Name] {
			err = errors.New("there are two named " + endpoint.Name)
		}
		if err != nil {
			logger.Error("a webhook endpoint is left out", "error", err)
			continue
		}
		served[endpoint.Name] = true
		workers.Go(func() { w.run(ctx) })
	}
	o.watchUnserved(ctx, served, logger)
}

func (o *Outbox) watchUnserved(ctx context.Context, served map[string]bool, logger *slog.Logger) {
	for next := o.now().Add(firstWarning); limit.Sleep(ctx, idlePoll) == nil; {
		if o.now().Before(next) {
			continue
		}
		next = o.now().Add(warnEvery)
		if err := o.warnOfUnserved(ctx, served, logger); err != nil && ctx.Err() == nil {
			logger.Warn("cannot look for waiting webhooks", "error", err)
		}
	}
}

func (o *Outbox) warnOfUnserved(ctx context.Context, served map[string]bool, logger *slog.Logger) error {
	states, err := o.states(ctx)
	if err != nil {
		return err
	}
	names, err := o.endpointsWith(ctx, tables.Pending, maxUnserved)
	if err != nil {
		return err
	}
	for _, name := range names {
		if served[name] || states[name].Node != "" {
			continue
		}
		// Every event is kept for the default endpoint, also where nobody wants webhooks. Only cash needs one.
		if _, everServed := states[name]; name == orders.DefaultEndpoint && !everServed {
			why, err := o.WhyWaiting(ctx, name)
			if err != nil {
				return err
			}
			if why.Payments == 0 {
				continue
			}
		}
		logger.Warn("webhooks wait for an endpoint that no running server has in its settings", "endpoint", name)
	}
	return nil
}

// worker serves one endpoint. One goroutine talks to the database, and each
// request has another, so that none waits for the rest of its batch.
type worker struct {
	*Outbox
	endpoint Endpoint
	lease    lease
	picker   picker
	sender   *sender
	limiter  *rate.Limiter
	troubles *troubleLog

	// busy are the orders that are being sent or whose outcome is not yet stored.
	busy       map[string]bool
	sending    sync.WaitGroup
	finished   chan outcome
	unrecorded []outcome
}

func newWorker(o *Outbox, e Endpoint, node string, logger *slog.Logger) (*worker, error) {
	if err := e.Check(); err != nil {
		return nil, err
	}
	e.PerSecond, e.Concurrency = cmp.Or(e.PerSecond, defaultPerSecond), cmp.Or(e.Concurrency, defaultConcurrency)
	s, err := newSender(e)
	return &worker{
		Outbox: o, endpoint: e, sender: s, troubles: newTroubleLog(logger.With("endpoint", e.Name)),
		lease: lease{Outbox: o, endpoint: e.Name, node: node}, picker: picker{Outbox: o, endpoint: e.Name},
		limiter: rate.NewLimiter(rate.Limit(e.PerSecond), 1+e.PerSecond/10),
		busy:    map[string]bool{}, finished: make(chan outcome, e.Concurrency),
	}, err
}

func (w *worker) run(ctx context.Context) {
	requests, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	for ctx.Err() == nil {
		pause, err := w.step(ctx, requests)
		if err != nil && ctx.Err() == nil {
			w.troubles.databaseFailed(err)
		}
		w.wait(ctx, pause)
	}
	grace := time.AfterFunc(shutdownGrace, abandon)
	defer grace.Stop()
	w.sending.Wait()
	w.shutDown(context.WithoutCancel(ctx))
}

// step stores what has ended, starts what it can, and says how long to wait.
func (w *worker) step(ctx, requests context.Context) (pause time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if err := w.flush(ctx); err != nil {
		return idlePoll, err
	}
	if err := w.lease.keep(ctx); err != nil || !w.lease.permitsSend() {
		return idlePoll, err
	}
	tokens := w.limiter.Tokens()
	if tokens < 1 {
		return min(idlePoll, time.Duration((1-tokens)/float64(w.endpoint.PerSecond)*float64(time.Second))), nil
	}
	room := min(int(tokens), w.endpoint.Concurrency-len(w.busy), rowsAtOnce)
	if room == 0 {
		return idlePoll, nil
	}
	picked, err := w.picker.pick(ctx, room, w.busy)
	w.start(requests, picked.deliveries)
	if err != nil || !picked.found {
		return idlePoll, err
	}
	return 0, nil
}

// start leaves the deliveries pending if picking them has used up the lease.
func (w *worker) start(requests context.Context, deliveries []delivery) {
	if !w.lease.permitsSend() || !w.limiter.AllowN(time.Now(), len(deliveries)) {
		return
	}
	for _, d := range deliveries {
		w.busy[d.event.Award] = true
		w.sending.Go(func() {
			// A request abandoned at shutdown is no failure of the receiver's.
			if r := w.sender.send(requests, d); r.status != 0 || requests.Err() == nil {
				w.finished <- outcomeOf(d.event, r, w.now())
			}
		})
	}
}

// wait ends early when a request does.
func (w *worker) wait(ctx context.Context, pause time.Duration) {
	select {
	case o := <-w.finished:
		w.unrecorded = append(w.unrecorded, o)
	case <-time.After(pause):
	case <-ctx.Done():
	}
	time.Sleep(batchDelay)
}

// flush keeps what it cannot store, so an outage of the database repeats no request.
func (w *worker) flush(ctx context.Context) error {
	for range len(w.finished) {
		w.unrecorded = append(w.unrecorded, <-w.finished)
	}
	for len(w.unrecorded) > 0 {
		some := w.unrecorded[:min(len(w.unrecorded), rowsAtOnce)]
		if err := w.record(ctx, w.endpoint.Name, some); err != nil {
			return err
		}
		for _, o := range some {
			delete(w.busy, o.before.Award)
			w.troubles.note(o)
		}
		w.unrecorded = w.unrecorded[len(some):]
	}
	return nil
}

func (w *worker) shutDown(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, shutdownGrace)
	defer cancel()
	w.sender.transport.CloseIdleConnections()
	if err := cmp.Or(w.flush(ctx), w.lease.release(ctx)); err != nil {
		w.troubles.databaseFailed(err)
	}
}

// record stores outcomes, of which an order has at most one. It leaves alone an
// event that has changed meanwhile, as by a replay, so it is safe to repeat.
func (o *Outbox) record(ctx context.Context, endpoint string, outcomes []outcome) error {
	events, byAward := make([]tables.Event, len(outcomes)), make(map[string]*outcome, len(outcomes))
	for i := range outcomes {
		events[i], byAward[outcomes[i].before.Award] = outcomes[i].before, &outcomes[i]
	}
	return o.db.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := tables.Rewrite(ctx, tx, tables.Events, events, func(event *tables.Event) {
			if result := byAward[event.Award]; *event == result.before {
				*event = result.after
			}
		})
		if err == nil && slices.ContainsFunc(outcomes, func(result outcome) bool { return result.gone }) {
			_, err = tx.ExecContext(ctx, "UPDATE endpoints SET off_at = ? WHERE name = ? AND off_at = 0", rules.MillisOf(o.now()), endpoint)
		}
		return err
	})
}

// troubleLog logs each kind of trouble at most once a minute. The events' rows hold the rest.
type troubleLog struct {
	logger                          *slog.Logger
	database, failure, gaveUp, gone limit.Throttle
}

func newTroubleLog(logger *slog.Logger) *troubleLog {
	t := &troubleLog{logger: logger}
	for _, kind := range []*limit.Throttle{&t.database, &t.failure, &t.gaveUp, &t.gone} {
		kind.Interval = time.Minute
	}
	return t
}

func (t *troubleLog) databaseFailed(err error) {
	if t.database.Due(time.Now()) {
		t.logger.Warn("webhooks wait for the database", "error", err)
	}
}

func (t *troubleLog) note(o outcome) {
	switch event, now := o.after, time.Now(); {
	case o.gone && t.gone.Due(now):
		t.logger.Error("a webhook endpoint answered 410 and is off; turn it on with: redrain webhooks enable", "event", event.ID())
	case o.gone:
	case event.Delivery == tables.GaveUp && t.gaveUp.Due(now):
		t.logger.Error("a webhook gave up; see: redrain webhooks status", "event", event.ID(), "error", event.LastError)
	case event.Delivery == tables.Pending && t.failure.Due(now):
		t.logger.Warn("a webhook failed and will be sent again", "event", event.ID(), "error", event.LastError)
	}
}
