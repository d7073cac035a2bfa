package draw

import (
	"context"
	"fmt"
	"slices"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// This file reads what a batch needs.

// resolve finds each draw's campaign and task.
func (b *batch) resolve(ctx context.Context) error {
	var ids []string
	for i := range b.entries {
		a := &b.entries[i]
		a.obstacle = b.known.check(a, ofPlayer, ofKey)
		if a.unreadable = a.obstacle != nil; !a.unreadable {
			a.obstacle = b.known.check(a, ofCampaign, ofTask, ofPlayerInCampaign)
		}
		if a.obstacle == nil && !slices.Contains(ids, a.Campaign) {
			ids = append(ids, a.Campaign)
		}
	}
	campaigns, err := b.engine.config.get(ctx, b.session, ids, b.now)
	for i := 0; err == nil && i < len(b.entries); i++ {
		a := &b.entries[i]
		if a.obstacle == nil {
			a.obstacle = a.resolve(campaigns[a.Campaign], b.now)
		}
		if a.obstacle == nil {
			a.obstacle = b.known.check(a, ofPools)
		}
	}
	return err
}

// readable yields the draws whose player and key may be read.
func (b *batch) readable(yield func(*entry) bool) {
	for i := range b.entries {
		if a := &b.entries[i]; !a.unreadable && !yield(a) {
			return
		}
	}
}

func (b *batch) readRedis(ctx context.Context) (err error) {
	if b.engine.Redis == nil {
		return nil
	}
	var keys []tables.DrawKey
	var tries []tables.TryKey
	for a := range b.readable {
		if keys = append(keys, a.drawKey()); a.obstacle == nil {
			tries = a.appendTryKeys(tries)
		}
	}
	b.redis, err = b.engine.Redis.Read(ctx, keys, tries)
	return err
}

// expects reports whether to read all of a player's rows at once. Otherwise their row in players
// comes first, since one who lacks it has no others. That saves most of the reading, or costs a round trip.
func (b *batch) expects(player string) bool {
	return !b.session.Alone() && (b.engine.Redis == nil || b.locks.any() || b.redis.HasRow(player))
}

// readSQL reads no snapshot, so the order matters. A player's version comes before the rows that it guards.
// Keys, and the rows of players who seem new, come last: no draw may be refused because of what its
// own key has just won on another node. Locks follow the order of commit.
func (b *batch) readSQL(ctx context.Context) error {
	for a := range b.readable {
		if b.wantShared(a); b.expects(a.Player) {
			b.wantOwn(a)
		}
	}
	script, own, yieldRequest := b.session.Script(), tables.ConfigStripe{Stripe: b.stripe}, tables.ConfigStripe{Stripe: tables.YieldStripe}
	if b.locks.any() {
		tables.ConfigLocks.Locking(script, b.noteStripe, own)
		b.prizeCounters.lock(b.locks.prizes...)
		b.players.lock(b.locks.players...)
		b.pools.lock(b.locks.pools...)
	}
	tables.ConfigLocks.Finding(script, b.noteStripe, own, yieldRequest)
	b.prizeCounters.reading(script)
	b.players.reading(script)
	b.pools.reading(script)
	b.readingCodes(script)
	b.readingOwn(script)
	for a := range b.readable {
		b.players.want(a.Player)
	}
	b.players.reading(script)
	return b.session.Read(ctx, script)
}

func (b *batch) noteStripe(row tables.ConfigStripe) {
	if row.Stripe == tables.YieldStripe {
		b.yieldRequest = row
	} else {
		b.config = row
	}
}

// checkConfig makes sure that the campaigns were resolved under the version that the commit will ask for.
func (b *batch) checkConfig(context.Context) error {
	if b.config.Version == 0 {
		return fmt.Errorf("a row of the table config_locks is missing: %w", tables.ErrDamaged)
	}
	for a := range b.readable {
		if a.published != nil && a.published.version != b.config.Version {
			b.engine.config.sawVersion(b.config.Version)
			return errConfigChanged
		}
	}
	if b.yieldRequest.Passes != 0 && b.engine.config.quietFor(b.yieldRequest.Passes) > 0 {
		return errYield
	}
	return nil
}

// readUnexpected takes a round trip only if a player has turned out to have rows.
func (b *batch) readUnexpected(ctx context.Context) error {
	for a := range b.readable {
		if b.players.want(a.Player).stored && !b.expects(a.Player) {
			b.wantOwn(a)
		}
	}
	script := b.session.Script()
	b.readingOwn(script)
	return b.session.Read(ctx, script)
}

// readReplayedAwards takes a round trip only if a key has won before.
func (b *batch) readReplayedAwards(ctx context.Context) error {
	var wanted []tables.Award
	for _, draw := range b.draws.rows(func(s *slot[tables.Draw]) bool { return s.row.Won }) {
		wanted = append(wanted, tables.Award{ID: draw.ID})
	}
	script := b.session.Script()
	tables.Awards.Finding(script, func(award tables.Award) { b.awards[award.ID] = new(award.AsWon()) }, wanted...)
	return faultOf(ofKey, b.session.Read(ctx, script))
}

// wantOwn asks for the player's rows. A draw with an obstacle can only be a replay.
func (b *batch) wantOwn(a *entry) {
	b.players.want(a.Player)
	b.draws.want(a.drawKey())
	if a.obstacle != nil {
		return
	}
	for _, key := range a.appendTryKeys(make([]tables.TryKey, 0, 3)) {
		b.tries.want(key)
	}
	for _, need := range a.draw.Task.Needs() {
		b.winCounts.want(a.winCountKey(need.Prize))
		b.spentItems.want(a.winCountKey(need.Prize))
	}
	b.winCounts.want(a.winCountKey(""))
	for _, drop := range a.draw.Task.Drops {
		b.winCounts.want(a.winCountKey(drop.Prize))
	}
}

// readingOwn puts spent items before wins, so that no holding looks too low.
func (b *batch) readingOwn(script *sqldb.Script) {
	b.spentItems.reading(script)
	b.winCounts.reading(script)
	b.tries.reading(script)
	b.draws.reading(script)
}

func (b *batch) wantShared(a *entry) {
	if a.obstacle != nil {
		return
	}
	for _, drop := range a.draw.Task.Drops {
		b.pools.want(a.poolKey(drop.Prize))
		prize, _ := a.draw.Revision.Campaign.Prize(drop.Prize)
		if hasCounter(prize) {
			b.prizeCounters.want(a.prizeKey(drop.Prize))
		}
		if prize.ImportedCodes {
			b.codesWanted[a.prizeKey(drop.Prize)]++
		}
	}
}

// hasCounter spares other prizes a row that all their pools would share.
func hasCounter(prize *config.Prize) bool { return prize.ImportedCodes || prize.Rate.Count > 0 }

// readingCodes leaves out the prizes whose counters are not locked, since their wins cannot be committed.
func (b *batch) readingCodes(script *sqldb.Script) {
	for prize, count := range b.codesWanted {
		if b.session.Alone() || b.prizeCounters.want(prize).locked {
			tables.Codes.Selecting(script, func(row tables.Code) { b.codes[tables.Code{PrizeKey: prize, Position: row.Position}] = row.Code },
				tables.Codes.Select()+` WHERE campaign = ? AND prize = ? AND position > (SELECT codes_taken FROM supplies WHERE campaign = ? AND prize = ?)
				ORDER BY position LIMIT ?`, prize.Campaign, prize.Prize, prize.Campaign, prize.Prize, count)
		}
	}
}
