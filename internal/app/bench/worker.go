package bench

import (
	"context"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	// lookMeters is how far from their next packet a player looks around.
	lookMeters = 100
	// failurePause keeps a flat-out run from spinning on a server that has gone.
	failurePause = 100 * time.Millisecond
)

// worker is one connection and the players who share it, so nothing of theirs needs a lock.
type worker struct {
	*run
	connection    connection
	random        *rand.Rand
	players       []player
	doubts        []doubt
	draws         int64
	request, body []byte
	timer         *time.Timer
}

func (r *run) newWorker(number int) *worker {
	o := r.options
	w := &worker{run: r, connection: connection{site: r.site}, random: rand.New(rand.NewPCG(o.Seed, uint64(number)+1)), timer: time.NewTimer(0)}
	for i := number; i < o.Players; i += o.Connections {
		w.players = append(w.players, r.town.newcomer(w.random))
	}
	return w
}

// work takes requests until the run or ctx ends. Those in hand go on until sockets ends.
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
	w.settleDoubts(sockets)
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
		w.request = w.site.appendGetAt(w.request[:0], "/v1/nearby", within(p.packet().at, lookMeters, w.random), "")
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
	packet := p.packet()
	w.draws++
	w.body = appendDrawBody(w.body[:0], packet, within(packet.at, min(strayMeters, w.campaign.ClaimRadiusMeters/2), w.random))
	w.request = w.site.appendPost(w.request[:0], "/v1/draws", p.bearer, strconv.FormatInt(w.draws, 10), w.body)
	if r := w.send(ctx, a, w.request); a.outcome.unknown() {
		w.doubt(a, w.request, a.sent, r)
	}
	if !p.useTry() || a.outcome.Code == "limit_reached" {
		*p = w.town.newcomer(w.random)
	}
}

func (w *worker) send(ctx context.Context, a *attempt, request []byte) response {
	r, err := w.connection.exchange(ctx, request)
	a.outcome = outcomeOf(ctx, a.kind, r, err)
	return r
}
