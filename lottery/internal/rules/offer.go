package rules

import (
	"time"

	"github.com/redrain/redrain/config"
)

// offer is one drop as it stands for one player.
type offer struct {
	drop  *config.Drop
	prize *config.Prize
	DropState
}

func (d Draw) offer(s State, index int) offer {
	drop := &d.Task.Drops[index]
	prize, _ := d.Revision.Campaign.Prize(drop.Prize) // config refuses a dangling one
	return offer{drop, prize, s.Drops[index]}
}

// openDrops marks the drops that the player can win now, or says why there is none.
func (d Draw) openDrops(s State, round config.Round, at Millis) ([]bool, *Refusal) {
	open, anyOpen := make([]bool, len(d.Task.Drops)), false
	var limited, held *Refusal
	var restock time.Time
	for i := range open {
		o := d.offer(s, i)
		quota := PrizeQuota(d.Revision.Campaign, o.prize).Check(o.Standing, at)
		if o.empty(d.Now) {
			restock = earliest(restock, d.restock(o, quota))
		} else if quota != nil {
			limited = sooner(limited, quota)
		} else if release := d.release(o, round); release.After(d.Now) {
			held = sooner(held, Refuse(HeldBack, "more prizes are released later").until(release))
		} else {
			open[i], anyOpen = true, true
		}
	}
	switch {
	case anyOpen:
		return open, nil
	case held != nil:
		return nil, held.until(earliest(restock, sooner(held, limited).RetryAt))
	case limited != nil:
		return nil, limited.until(earliest(restock, limited.RetryAt))
	}
	return nil, Refuse(SoldOut, "all prizes at this point are gone").until(restock)
}

// restock returns when the next round's pool opens an empty drop to the player
// again, or zero if it will not.
func (d Draw) restock(o offer, quota *Refusal) time.Time {
	next := d.nextRound()
	o.Stock = Stock{}
	switch {
	case !d.Task.PerRound, next.IsZero(), o.empty(next), quota != nil && quota.RetryAt.IsZero():
		return time.Time{}
	case quota != nil:
		return latest(next, quota.RetryAt)
	}
	return next
}

// earliest takes zero for never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func (o offer) empty(now time.Time) bool {
	return o.Stock.Issued >= o.drop.Stock ||
		o.prize.ImportedCodes && o.Supply.CodesLeft() <= 0 ||
		!o.prize.Expires.IsZero() && !now.Before(o.prize.Expires) ||
		// Only a clock that steps back into a round from before an edit meets this.
		o.prize.Kind == config.Cash && !o.purse().payable()
}

func (o offer) purse() purse { return purseOf(o.drop, o.prize, o.Stock) }
