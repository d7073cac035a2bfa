package bench

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const (
	// lookMeters is how far from their next point a player looks around.
	lookMeters = 100
	// failurePause keeps a run without a rate from spinning on a server that has gone.
	failurePause = 100 * time.Millisecond

	// maxPending bounds the draws that wait to be resent, over all connections.
	maxPending = 1 << 16
	// resendFor is how long a draw with an unknown outcome is sent again.
	resendFor                      = 30 * time.Second
	minResendPause, maxResendPause = time.Second, 5 * time.Second
)

// worker is one connection and the players who share it, so their state needs no lock.
type worker struct {
	*run
	connection    connection
	random        *rand.Rand
	players       []player
	pending       []pendingDraw
	draws         int64
	request, body []byte
	timer         *time.Timer
}

// pendingDraw is a draw whose outcome is unknown. It waits without holding its connection.
type pendingDraw struct {
	request                  []byte
	due, firstSent, resendAt time.Time
}

func (r *run) newWorker(number int) *worker {
	o := r.options
	w := &worker{run: r, connection: connection{site: r.site}, random: rand.New(rand.NewPCG(o.Seed, uint64(number)+1)), timer: time.NewTimer(0)}
	for i := number; i < o.Players; i += o.Connections {
		w.players = append(w.players, r.town.newPlayer(w.random))
	}
	return w
}

// work takes requests until the run or ctx ends. Open ones continue until sockets ends.
func (w *worker) work(ctx, sockets context.Context) {
	defer w.connection.close()
	for ctx.Err() == nil {
		w.resendDue(ctx, sockets, time.Now())
		due, ok := w.nextDue(time.Now())
		if !ok {
			break
		}
		w.resendDue(ctx, sockets, due)
		free := time.Now()
		if !w.sleepUntil(ctx, due) {
			break
		}
		a := attempt{kind: w.Mix.pick(w.random), due: due, free: free, sent: time.Now()}
		if w.play(sockets, &a); a.outcome.Status == 0 && w.options.Rate == 0 {
			w.sleepUntil(ctx, time.Now().Add(failurePause))
		}
	}
	w.resendRest(sockets)
}

func (w *worker) sleepUntil(ctx context.Context, moment time.Time) bool {
	wait := time.Until(moment)
	if wait <= 0 {
		return true
	}
	w.timer.Reset(wait)
	select {
	case <-w.timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}

func (w *worker) play(ctx context.Context, a *attempt) {
	p := &w.players[w.random.IntN(len(w.players))]
	switch a.kind {
	case Nearby:
		w.request = w.site.appendGetAt(w.request[:0], "/v1/nearby", within(p.point().at, lookMeters, w.random), "")
		w.send(ctx, a, w.request)
	case District:
		w.request = w.site.appendGetAt(w.request[:0], "/v1/district", p.home.at, p.etag)
		if r := w.send(ctx, a, w.request); r.status == http.StatusOK {
			p.etag = r.header.Get("Etag")
		}
	case Draw:
		w.draw(ctx, a, p)
	}
	w.tally.count(a)
}

func (w *worker) draw(ctx context.Context, a *attempt, p *player) {
	if p.bearer == "" {
		var err error
		if p.bearer, err = w.signIn(ctx, &w.connection); err != nil {
			a.outcome = Outcome{Code: "no_token"}
			return
		}
		a.newPlayer = true
	}
	target := p.point()
	w.draws++
	w.body = appendDrawBody(w.body[:0], target, within(target.at, min(strayMeters, target.reachMeters/2), w.random))
	w.request = w.site.appendPost(w.request[:0], "/v1/draws", p.bearer, strconv.FormatInt(w.draws, 10), w.body)
	if r := w.send(ctx, a, w.request); a.outcome.unknown() {
		w.resendLater(a, w.request, a.sent, r)
	}
	if !p.useTry() || a.outcome.Code == "limit_reached" {
		*p = w.town.newPlayer(w.random)
	}
}

func (w *worker) send(ctx context.Context, a *attempt, request []byte) response {
	r, err := w.connection.exchange(ctx, request)
	a.outcome = outcomeOf(ctx, a.kind, r, err)
	return r
}

// resendLater queues a draw to be sent again, byte for byte, or gives it up.
func (w *worker) resendLater(a *attempt, request []byte, firstSent time.Time, r response) {
	if len(w.pending) >= maxPending/w.options.Connections || time.Since(firstSent) > resendFor {
		a.givenUp = true
		return
	}
	seconds, _ := strconv.ParseInt(r.header.Get("Retry-After"), 10, 16) // without one, the shortest pause
	pause := min(max(time.Duration(seconds)*time.Second, minResendPause), maxResendPause)
	a.pending, w.pending = true, append(w.pending, pendingDraw{slices.Clone(request), a.due, firstSent, time.Now().Add(pause)})
}

// resendDue sends the pending draws that are due by a time. It stops waiting when ctx ends.
func (w *worker) resendDue(ctx, sockets context.Context, by time.Time) {
	for len(w.pending) > 0 && !w.pending[0].resendAt.After(by) && w.sleepUntil(ctx, w.pending[0].resendAt) && sockets.Err() == nil {
		d := w.pending[0]
		w.pending = w.pending[1:]
		a := attempt{kind: Draw, due: d.due, sent: time.Now(), resent: true}
		// A 429 says nothing of what the first request did.
		if r := w.send(sockets, &a, d.request); a.outcome.unknown() || r.status == http.StatusTooManyRequests {
			w.resendLater(&a, d.request, d.firstSent, r)
		}
		w.tally.count(&a)
	}
}

// resendRest keeps resending after the run's end, until its sockets are closed.
func (w *worker) resendRest(sockets context.Context) {
	for len(w.pending) > 0 && sockets.Err() == nil {
		w.resendDue(sockets, sockets, w.pending[0].resendAt)
	}
	for _, d := range w.pending {
		w.tally.abandon(time.Since(d.due))
	}
}
