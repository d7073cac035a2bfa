package draw

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// quarantinePeriod weighs the cost of finding a fault again against the wait after its repair.
const quarantinePeriod = 5 * time.Second

// owner is whose rows a step of a batch works on. Fields that do not apply are empty.
type owner struct {
	tables.DrawKey
	tables.PoolKey
}

// ownerOf names one of the owners whose rows a draw needs.
type ownerOf func(*entry) owner

func ofPlayer(a *entry) owner   { return owner{DrawKey: tables.DrawKey{Player: a.Player}} }
func ofKey(a *entry) owner      { return owner{DrawKey: a.drawKey()} }
func ofCampaign(a *entry) owner { return a.inCampaign(config.Pool{}) }
func ofTask(a *entry) owner     { return a.inCampaign(config.Pool{Task: a.Task}) }
func ofPools(a *entry) owner    { return owner{PoolKey: a.poolKey("")} }
func ofPrizeWon(a *entry) owner { return a.inCampaign(config.Pool{Prize: a.prizeWon}) }

func ofPlayerInCampaign(a *entry) owner { return owner{ofPlayer(a).DrawKey, ofCampaign(a).PoolKey} }

func (a *entry) inCampaign(part config.Pool) owner {
	return owner{PoolKey: tables.PoolKey{Campaign: a.Campaign, Pool: part}}
}

// rowFault is a failure that comes from the rows of some draws, so that the
// other draws can succeed without them. Nothing of its batch was committed.
type rowFault struct {
	error
	// owner is known only if the batch had one draw.
	owner owner
}

func (f *rowFault) Unwrap() error { return f.error }

// onRows makes one step of several that work on one kind of owner's rows, and
// tells their faults from an outage.
func (b *batch) onRows(of ownerOf, steps ...tables.Step) tables.Step {
	return func(ctx context.Context, tx *sqldb.Tx) error {
		err := tables.InOrder(ctx, tx, steps...)
		if err == nil || !errors.Is(err, tables.ErrDamaged) && !sqldb.IsRowFault(err) {
			return err
		}
		fault := &rowFault{error: err}
		if len(b.entries) == 1 {
			fault.owner = of(&b.entries[0])
		}
		return fault
	}
}

// quarantine holds the owners whose rows have lately failed a draw. Later draws
// that need those rows get the same error at once, and spoil no batch.
type quarantine map[owner]quarantined

type quarantined struct {
	cause error
	since time.Time
}

// check returns why a draw must fail, or nil.
func (q quarantine) check(a *entry, owners ...ownerOf) error {
	if len(q) == 0 {
		return nil
	}
	for _, of := range owners {
		if found, ok := q[of(a)]; ok {
			return found.cause
		}
	}
	return nil
}

// expire also releases owners after the clock has stepped back.
func (q quarantine) expire(now time.Time) {
	maps.DeleteFunc(q, func(_ owner, found quarantined) bool { return now.Sub(found.since).Abs() >= quarantinePeriod })
}
