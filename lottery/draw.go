package lottery

import (
	"cmp"
	"context"
	"errors"
	"time"
	"unicode/utf8"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

type (
	// Award is one prize in one player's hands.
	Award = tables.Award
	// Fix is a position as a player's phone reports it.
	Fix = rules.Fix
	// Refusal is a definite no, with a code that clients know.
	Refusal = rules.Refusal
)

const maxIDBytes = 128

var (
	// ErrOverloaded says that the queue was full, or too slow. The draw was not made.
	ErrOverloaded = errors.New("too many draws are waiting")
	// ErrBehind says that the caller's catalog is too old to draw from.
	ErrBehind = errors.New("this node's catalog is behind the published campaign")

	errClosed = errors.New("the ledger is closed")
)

// Request is one player's attempt to open one point.
type Request struct {
	Player, Key         string
	Campaign, Task, POI string
	Fix                 Fix
	// OpenID is the player's id at WeChat, if their token holds one.
	OpenID string

	// Revision is the campaign's in the caller's catalog, or 0 if it has none.
	Revision int64
	// Set is where the caller looked for the POI, or "" if it could not.
	Set string
	// Place is what it found. If that is nil, the key can only be replayed.
	Place *Place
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
	Award *Award
}

// Draw rolls for a player, or repeats the answer that the key already has. It
// returns once the outcome is durable. An error other than a *Refusal or
// [ErrOverloaded] leaves the outcome unknown.
func (l *Ledger) Draw(ctx context.Context, request Request) (Result, error) {
	if err := request.check(); err != nil {
		return Result{}, err
	}
	t := &ticket{Request: request, arrived: time.Now(), answered: make(chan struct{})}
	select {
	case l.queue <- t:
	default:
		return Result{}, ErrOverloaded
	}
	return l.await(ctx, t)
}

// await gives a draw up only if no batch has taken it.
func (l *Ledger) await(ctx context.Context, t *ticket) (Result, error) {
	var tooLate <-chan time.Time
	if l.maxWait > 0 {
		timer := time.NewTimer(l.maxWait)
		defer timer.Stop()
		tooLate = timer.C
	}
	for {
		select {
		case <-t.answered:
			return t.result, t.err
		case <-tooLate:
			if t.claim() {
				return Result{}, ErrOverloaded
			}
		case <-l.stopped:
			return Result{}, errClosed
		case <-ctx.Done():
			t.claim()
			return Result{}, ctx.Err()
		}
	}
}

// check keeps out what the database would reject, which would fail the other
// draws of the batch too.
func (r Request) check() error {
	if !ValidID(r.Player) || !ValidID(r.Key) || r.OpenID != "" && !ValidID(r.OpenID) {
		return errors.New("a draw's player and key must each be text of 1 to 128 bytes")
	}
	if r.Place != nil && max(len(r.POI), len(r.Place.District)) > maxIDBytes {
		return errors.New("the ids of a POI and its district must each be at most 128 bytes")
	}
	return r.Fix.Point.Check()
}

// ValidID reports whether the ledger can hold id as a key or a player's id.
func ValidID(id string) bool { return id != "" && len(id) <= maxIDBytes && utf8.ValidString(id) }
