package lottery

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/redisdb"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/bulk"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// keptAfterEnd is more than the day that keys are promised, since a campaign's end may be put off.
const keptAfterEnd = 7 * 24 * time.Hour

func openBulk(ctx context.Context, db *sqldb.DB, address string, state tables.State) (*bulk.Store, error) {
	redis, err := redisdb.Open(address)
	if err != nil {
		return nil, err
	}
	store := &bulk.Store{DB: redis, Ledger: state.Name}
	store.Enter(state.Epoch)
	return store, seed(ctx, db, tables.Seats, bulk.Seats, func(i int) tables.Seat { return tables.Seat{Seat: i} })
}

// lockSeats takes the place of the lock on the rows that players who only miss do not have.
func (b *batch) lockSeats(ctx context.Context, tx *sqldb.Tx) error {
	if b.ledger.bulk == nil {
		return nil
	}
	wanted := map[tables.Seat]bool{}
	for _, player := range b.players.keys() {
		wanted[tables.Seat{Seat: bulk.Seat(player)}] = true
	}
	locked, err := tables.Seats.Lock(ctx, tx, slices.Collect(maps.Keys(wanted))...)
	if err == nil && len(locked) != len(wanted) {
		return fmt.Errorf("a row of the table seats is missing: %w", errDamaged)
	}
	return err
}

func (b *batch) readBulk(ctx context.Context, _ *sqldb.Tx) (err error) {
	if b.ledger.bulk != nil {
		b.bulk, err = b.ledger.bulk.Read(ctx, b.draws.keys(), b.tries.keys())
	}
	return err
}

// saveBulk comes last, while the seats are held. If the commit then fails, the
// misses stand and are replayed; if this fails, no win of the batch is committed.
//
// A fault of one player's keys must not run the batch again: the others' misses
// would stand while their wins were rolled anew, which lowers their odds.
func (b *batch) saveBulk(ctx context.Context, _ *sqldb.Tx) error {
	err := b.bulk.Save(ctx)
	for _, t := range b.tickets {
		if fault := b.bulk.Faults[t.Player]; fault != nil && t.result.Award == nil {
			t.result, t.err = Result{}, fault
		}
	}
	return err
}

// firstAnswer returns a key's draw, without an id if it has none. A win outranks a miss.
func (b *batch) firstAnswer(key tables.DrawKey) tables.Draw {
	if draw := b.draws.get(key); draw.ID != "" {
		return draw
	}
	return b.bulk.Misses[key]
}

// lastSeen falls back on the last win when Redis is new or has forgotten.
func (b *batch) lastSeen(player string) rules.Sighting {
	if stored := b.players.get(player).Sighting; stored.SeenAt > b.bulk.Seen[player].SeenAt {
		return stored
	}
	return b.bulk.Seen[player]
}

func (a *attempt) keep() time.Duration {
	return a.draw.Revision.Campaign.End.Sub(a.draw.Now) + keptAfterEnd
}

// prolongMisses is for the campaigns that end later than one of their earlier revisions did.
func (l *Ledger) prolongMisses(ctx context.Context) error {
	if l.bulk == nil {
		return nil
	}
	earliest, last, movedBy := map[string]time.Time{}, map[string]time.Time{}, map[string]int64{}
	var unreadable error
	err := sqldb.Each(ctx, l.db, func(row tables.Publication) error {
		terms, err := config.DecodeRevision(row.Terms)
		if err != nil {
			unreadable = errors.Join(unreadable, fmt.Errorf("read revision %d of campaign %q: %w", row.Revision, row.Campaign, err))
			return nil
		}
		end := terms.Campaign.End
		if first, ok := earliest[row.Campaign]; !ok || end.Before(first) {
			earliest[row.Campaign] = end
		}
		if !end.Equal(last[row.Campaign]) {
			last[row.Campaign], movedBy[row.Campaign] = end, row.Revision
		}
		return nil
	}, tables.Publications.Select()+" ORDER BY campaign, revision")
	for campaign, end := range last {
		if keep := end.Sub(l.now()) + keptAfterEnd; err == nil && keep > time.Second && end.After(earliest[campaign]) {
			err = l.bulk.Prolong(ctx, campaign, movedBy[campaign], keep)
		}
	}
	return errors.Join(err, unreadable)
}
