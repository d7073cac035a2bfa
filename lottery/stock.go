package lottery

import (
	"context"
	"maps"
	"math"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// settleTime outlasts a round's last transaction and the skew between nodes' clocks.
const settleTime = time.Minute

// Stock is how a campaign stood at one moment, exactly.
type Stock struct {
	AsOf time.Time
	// Revision is the one in force.
	Revision *config.Revision
	// Usage is by prize, over all rounds.
	Usage map[string]Usage
	// Round is the last that has begun, or else the first.
	Round config.Round
	// Issued holds at least the pools that Round draws from. What is absent is zero.
	Issued map[config.Pool]int64
	// Redeemed counts the coupons that stand redeemed.
	Redeemed int64

	// settled sums the rounds before the key liveFrom, which can no longer change.
	settled  map[string]Usage
	liveFrom int64
}

// Stock reads a campaign's pools, those of past rounds only once for each
// revision. The answer may be a second old, is shared, and must not be changed.
func (l *Ledger) Stock(ctx context.Context, campaign string) (Stock, error) {
	return l.gauges.stocks.Get(campaign, func(last Stock) (s Stock, err error) {
		err = l.db.Read(ctx, func(tx *sqldb.Tx) error {
			s = last
			s.AsOf = l.now()
			if s.Revision, err = publishedTerms(ctx, tx, campaign); err != nil {
				return err
			}
			if last.Revision == nil || last.Revision.Number != s.Revision.Number || s.AsOf.Before(last.AsOf) {
				s.settled, s.liveFrom = map[string]Usage{}, 1
			}
			return inOrder(ctx, tx, s.settle, s.readLivePools, s.readCodes, s.countRedeemed)
		})
		return s, err
	})
}

func (s *Stock) settle(ctx context.Context, tx *sqldb.Tx) error {
	from := s.liveFrom
	for i, round := range s.Revision.Campaign.RoundsOf(nil) {
		if i == 0 || !round.Start.After(s.AsOf) {
			s.Round = round
		}
		if round.Start.Add(settleTime).Before(s.AsOf) {
			s.liveFrom = max(s.liveFrom, round.Key)
		}
	}
	s.settled = maps.Clone(s.settled)
	return s.eachPool(ctx, tx, from, s.liveFrom, func(pool tables.Pool) { s.add(s.settled, pool) })
}

func (s *Stock) readLivePools(ctx context.Context, tx *sqldb.Tx) error {
	s.Usage, s.Issued = maps.Clone(s.settled), map[config.Pool]int64{}
	note := func(pool tables.Pool) {
		s.add(s.Usage, pool)
		s.Issued[pool.Pool] = pool.Issued
	}
	if err := s.eachPool(ctx, tx, 0, 1, note); err != nil { // those that all rounds share
		return err
	}
	return s.eachPool(ctx, tx, s.liveFrom, math.MaxInt64, note)
}

func (s *Stock) eachPool(ctx context.Context, tx *sqldb.Tx, fromRound, beforeRound int64, note func(tables.Pool)) error {
	return sqldb.Each(ctx, tx, func(pool tables.Pool) error {
		note(pool)
		return nil
	}, "SELECT round, task, district, prize, issued, spent FROM pools WHERE campaign = ? AND round >= ? AND round < ?",
		s.Revision.Campaign.ID, fromRound, beforeRound)
}

func (s *Stock) add(usage map[string]Usage, pool tables.Pool) {
	usage[pool.Prize] = usage[pool.Prize].plus(pool.Stock, !s.Revision.HasPool(pool.Pool))
}

func (s *Stock) readCodes(ctx context.Context, tx *sqldb.Tx) error {
	return readCodesLeft(ctx, tx, s.Revision.Campaign.ID, s.Usage)
}

// countRedeemed reads one run of the index awards_by_shelf, and no award.
func (s *Stock) countRedeemed(ctx context.Context, tx *sqldb.Tx) error {
	return tx.GetContext(ctx, &s.Redeemed, "SELECT COUNT(*) FROM awards WHERE kind = ? AND status = ? AND campaign = ?",
		config.Coupon, tables.Redeemed, s.Revision.Campaign.ID)
}
