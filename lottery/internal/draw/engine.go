// Package draw is all that a draw passes through. It waits in the [Engine]'s queue,
// joins a batch that reads its rows and lets package rules decide, and is answered
// once the batch has committed. docs/architecture.md says why that is safe without locks.
package draw

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/activity"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/nodes"
	"github.com/redrain/redrain/lottery/internal/redisstore"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const queueLength = 4096

var (
	// ErrOverloaded says that the queue was full, or too slow. The draw was not made.
	ErrOverloaded = errors.New("too many draws are waiting")
	// ErrBehind says that the caller's catalog is too old to draw from.
	ErrBehind = errors.New("this node's catalog is behind the published campaign")
	// ErrNoOpenID says that the task pays through WeChat, and the player has no id there.
	ErrNoOpenID = errors.New("this task pays through WeChat, so the player's token needs an openid claim")

	// ErrNoPOI says that the task has points, and the request names none.
	ErrNoPOI = errors.New("this task needs the id of a point")
	// ErrNoPosition says that the task needs a position, and the request has none.
	ErrNoPosition = errors.New("this task needs the player's position")

	errClosed = errors.New("the ledger is closed")
)

// Request is one player's attempt to open one point.
type Request struct {
	Player, Key         string
	Campaign, Task, POI string
	Fix                 rules.Fix
	// OpenID is the player's id at WeChat, if their token holds one.
	OpenID string
	// AppID is the app that it belongs to, or empty for the merchant's main one.
	AppID string

	// Revision is the campaign's in the caller's catalog, or 0 if it has none.
	Revision int64
	// Set is where the caller looked for the POI, or "" if it could not.
	Set string
	// Place is what it found. If that is nil and the task has points, the key can only be replayed.
	Place *Place

	// NoFix says that the player has sent no position.
	NoFix bool
	// Code is the point's, as the player has scanned or typed it.
	Code   string
	Groups config.Groups
	// Guest says that the player has no account.
	Guest bool
	// Grant says that the operator draws for the player. Its keys are apart from the player's own.
	Grant bool
}

// Place says where a POI lies.
type Place struct {
	// District is the smallest that holds it.
	District string
	Point    geo.Point
	// Districts holds all of them. It may be empty where districts do not nest.
	Districts geo.DistrictChain
}

func (p *Place) districts() geo.DistrictChain {
	return cmp.Or(p.Districts, geo.DistrictChain(p.District))
}

// Result is the answer to one key, and is the same however often it is asked for.
type Result struct {
	ID string
	// Award is nil for a miss.
	Award *tables.Award
}

// Options are what an Engine works with.
type Options struct {
	DB    *sqldb.DB
	Redis *redisstore.Store // nil without Redis
	Nodes *nodes.Registry
	Tally *activity.Tally
	Now   func() time.Time
	// Source is cryptographic if nil.
	Source rand.Source
	// MaxWait, if set, is how long a draw may wait for its batch to begin.
	MaxWait time.Duration
}

// Engine queues draws and commits them. It is safe for concurrent use.
type Engine struct {
	Options

	queue chan *call
	// lastTaken is when the last draw to leave the queue had entered it.
	lastTaken atomic.Pointer[time.Time]
	stop      context.CancelFunc
	stopped   chan struct{}

	config configCache
	damage damage
	// lockingBatch is locked by the one batch that may hold rows over a round trip.
	lockingBatch sync.Mutex

	mu       sync.Mutex
	ids      ids.Sequence
	failures Failures
}

// call is a draw that waits for its answer.
type call struct {
	Request
	arrived time.Time
	// claimed is set once: by the batch that makes the draw, or by the caller who gives it up.
	claimed  atomic.Bool
	answered chan struct{}
	// answer is set before answered is closed.
	answer outcome

	// Only the draw's batch uses these.
	random keptSource
	done   bool
}

// outcome is what becomes of a draw.
type outcome struct {
	result   Result
	err      error
	replayed bool
	// counted says that its campaign exists. Anyone can make an id up.
	counted bool
	// unstored is what the roll adds to its point's visits and draws, beyond what SQL shows. It is zero without Redis.
	unstored activity.Rolls
}

func (c *call) claim() bool { return c.claimed.CompareAndSwap(false, true) }

// Start starts committing draws, until Close.
func Start(ctx context.Context, options Options) *Engine {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	e := &Engine{
		Options: options, queue: make(chan *call, queueLength), stop: stop, stopped: make(chan struct{}),
		config: configCache{nodes: options.Nodes, redis: options.Redis, campaigns: map[string]*publication{}},
	}
	if e.Source = (cryptoSource{}); options.Source != nil {
		e.Source = &sharedSource{source: options.Source}
	}
	lanes := maxLanes
	if options.DB.HasOneWriter() {
		lanes = 1
	}
	go func() {
		defer close(e.stopped)
		newDispatcher(e, lanes).run(running)
	}()
	return e
}

// Close finishes the draws that are being committed and fails those that wait.
func (e *Engine) Close() {
	e.stop()
	<-e.stopped
}

// Draw rolls for a player, or repeats the answer that the key already has. It
// returns once the outcome is durable.
func (e *Engine) Draw(ctx context.Context, request Request) (Result, error) {
	c, err := e.enqueue(request)
	if err != nil {
		return Result{}, err
	}
	return e.await(ctx, c)
}

// Grant is Draw for the operator. It also says whether the key had its answer already.
func (e *Engine) Grant(ctx context.Context, request Request) (result Result, replayed bool, err error) {
	if tables.IsAlias(request.Player) {
		return Result{}, false, rules.Refuse(rules.NotEligible, "this id stands for an erased player, so nobody would get the prize")
	}
	request.Grant, request.NoFix = true, true
	c, err := e.enqueue(request)
	if err == nil {
		result, err = e.await(ctx, c)
	}
	return result, err == nil && c.answer.replayed, err
}

func (e *Engine) enqueue(request Request) (*call, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	c := &call{Request: request.stored(), arrived: time.Now(), answered: make(chan struct{})}
	select {
	case e.queue <- c:
		return c, nil
	default:
		return nil, ErrOverloaded
	}
}

// DrawTogether commits the requests as one batch, which tests need. No other draw may run meanwhile.
func (e *Engine) DrawTogether(ctx context.Context, requests []Request) (results []Result, errs []error) {
	var calls []*call
	for _, request := range requests {
		calls = append(calls, &call{Request: request.stored(), answered: make(chan struct{})})
	}
	e.commit(ctx, 0, calls)
	for _, c := range calls {
		results, errs = append(results, c.answer.result), append(errs, c.answer.err)
	}
	return results, errs
}

// Queued counts the draws that wait for a batch. It is cheap enough to ask before each is even read.
func (e *Engine) Queued() (draws int, full bool) { return len(e.queue), len(e.queue) == cap(e.queue) }

// QueueTime returns the longest that any draw now in the queue can have waited.
func (e *Engine) QueueTime() time.Duration {
	if since := e.lastTaken.Load(); since != nil && len(e.queue) > 0 {
		return time.Since(*since)
	}
	return 0
}

// check keeps out what the database would reject, which would fail the other
// draws of the batch too.
func (r Request) check() error {
	if !ids.Valid(r.Player) || !ids.Valid(r.Key) || r.OpenID != "" && !ids.Valid(r.OpenID) || r.AppID != "" && !ids.Valid(r.AppID) {
		return errors.New("a draw's player and key must each be text of 1 to 128 bytes")
	}
	if r.Place != nil && max(len(r.POI), len(r.Place.District)) > ids.MaxBytes {
		return errors.New("the ids of a POI and its district must each be at most 128 bytes")
	}
	return r.Fix.Point.Check()
}

// stored returns the request with the key under which the ledger keeps it. A grant's has
// a space, which no key of the client API can have, and is a hash, so that it fits.
func (r Request) stored() Request {
	if r.Grant {
		r.Key = fmt.Sprintf("grant %x", sha256.Sum256([]byte(r.Key)))
	}
	return r
}

// await gives a draw up only if no batch has taken it.
func (e *Engine) await(ctx context.Context, c *call) (Result, error) {
	var tooLate <-chan time.Time
	if e.MaxWait > 0 {
		timer := time.NewTimer(e.MaxWait)
		defer timer.Stop()
		tooLate = timer.C
	}
	for {
		select {
		case <-c.answered:
			return c.answer.result, c.answer.err
		case <-tooLate:
			if c.claim() {
				return Result{}, ErrOverloaded
			}
		case <-e.stopped:
			return Result{}, errClosed
		case <-ctx.Done():
			c.claim()
			return Result{}, ctx.Err()
		}
	}
}

// answer ends a draw, unless it has its answer already.
func (e *Engine) answer(c *call, o outcome) {
	if c.done {
		return
	}
	c.answer, c.done = o, true
	e.count(c)
	close(c.answered)
}

func (e *Engine) nextID(at rules.Millis) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.ids.Next(at)
}

// Failures says when draws last failed here. It names no player, since it is stored where no erasure reaches.
type Failures struct {
	// CommitAt is when the database or Redis last failed a whole batch.
	CommitAt time.Time
	// DamageAt is when a damaged row last failed a draw, which was one of Campaign.
	DamageAt time.Time
	Campaign string
}

// Failures returns the zero value if no draw has failed.
func (e *Engine) Failures() Failures {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.failures
}

func (e *Engine) noteFailure(ofRows bool, campaign string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if ofRows {
		e.failures.DamageAt, e.failures.Campaign = e.Now(), campaign
	} else {
		e.failures.CommitAt = e.Now()
	}
}

// count notes an answered draw for the dashboard.
func (e *Engine) count(c *call) {
	o, now := &c.answer, e.Now()
	if o.unstored != (activity.Rolls{}) {
		e.Tally.CountAt(c.pointKey(), o.unstored)
	}
	refusal, refused := errors.AsType[*rules.Refusal](o.err)
	switch {
	case !o.counted:
	case refused:
		e.Tally.Count(c.Campaign, now, string(refusal.Code), 0)
	case o.err != nil || o.replayed:
	case o.result.Award == nil:
		e.Tally.Count(c.Campaign, now, activity.Missed, 0)
	default:
		e.Tally.Count(c.Campaign, now, activity.Won, o.result.Award.AmountMinor)
	}
}
