package orders

import (
	"context"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// graceAfterHold gives winners time for cash whose deadline passed during a hold.
const graceAfterHold = 24 * time.Hour

// Holds are the last hold of each campaign, and under "" that of all.
type Holds map[string]tables.Hold

// ReadHolds returns standing and released holds alike. To act on them, use LockHolds.
func ReadHolds(ctx context.Context, q sqlx.QueryerContext) (Holds, error) {
	holds := Holds{}
	return holds, sqldb.Each(ctx, q, func(hold tables.Hold) error {
		holds[hold.Campaign] = hold
		return nil
	}, tables.Holds.Select())
}

// Held reports whether no payout of a campaign may start.
func (h Holds) Held(campaign string) bool { return h.stands("") || h.stands(campaign) }

func (h Holds) stands(campaign string) bool {
	hold, ok := h[campaign]
	return ok && hold.ReleasedAt == 0
}

// Shields reports whether a hold keeps a campaign's cash from expiring now.
func (h Holds) Shields(campaign string, now time.Time) bool {
	released := max(h[""].ReleasedAt, h[campaign].ReleasedAt)
	return h.Held(campaign) || released != 0 && now.Before(released.Time().Add(graceAfterHold))
}

// SetHold places or releases the hold of a campaign, or with "" that of all.
func SetHold(ctx context.Context, tx *sqldb.Tx, campaign string, held bool, change Change) (changed bool, err error) {
	if err := change.Check(); err != nil {
		return false, err
	}
	if err := LockGates(ctx, tx); err != nil {
		return false, err
	}
	hold := tables.Hold{Campaign: campaign, Actor: change.Actor, Reason: change.Detail, HeldAt: rules.MillisOf(change.At)}
	last, err := tables.Holds.Lock(ctx, tx, hold)
	if err != nil || held == (len(last) > 0 && last[0].ReleasedAt == 0) {
		return false, err
	}
	if !held {
		hold = last[0]
		hold.ReleasedAt = rules.MillisOf(change.At)
	}
	return true, tables.Holds.Upsert(ctx, tx, hold)
}
