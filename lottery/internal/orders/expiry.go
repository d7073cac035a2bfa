package orders

import (
	"context"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// System is the actor of automatic changes.
const System = "redrain"

const expiriesAtOnce = 250

// Overdue reports whether an award's time to be collected or redeemed is over.
func Overdue(award *tables.Award, holds Holds, now time.Time) bool {
	return award.ExpiresAt != 0 && rules.MillisOf(now) >= award.ExpiresAt &&
		(award.Kind != config.Cash || !holds.DefersExpiry(award.Campaign, now))
}

// Extend gives the winner of a locked award until some time at least.
func Extend(ctx context.Context, tx *sqldb.Tx, award *tables.Award, until time.Time) error {
	if award.ExpiresAt >= rules.MillisOf(until) {
		return nil
	}
	award.ExpiresAt = rules.MillisOf(until)
	return tables.Awards.Upsert(ctx, tx, *award)
}

// Expire ends the overdue awards that are still waiting. Money in flight never
// expires here: only its payer knows whether it has moved. Any number of nodes
// may do this at once, and a server does it every few seconds.
func (s *Service) Expire(ctx context.Context) error {
	for db, now := s.db, s.now(); ; {
		// Anew for each batch, so that a hold also stops a long backlog.
		holds, err := ReadHolds(ctx, db)
		if err != nil {
			return err
		}
		query, args := overdueQuery(holds, now)
		var due []tables.Award
		if err := db.SelectContext(ctx, &due, query, args...); err != nil || len(due) == 0 {
			return err
		}
		if err := db.Write(ctx, func(tx *sqldb.Tx) error { return expire(ctx, tx, due, now) }); err != nil || len(due) < expiriesAtOnce {
			return err
		}
	}
}

func overdueQuery(holds Holds, now time.Time) (query string, args []any) {
	query, args = "SELECT id FROM awards WHERE status = ? AND expires_at > 0 AND expires_at <= ?", []any{tables.Won, rules.MillisOf(now)}
	query += " AND NOT EXISTS (SELECT 1 FROM doubts WHERE award = id)"
	for campaign := range holds {
		if holds.DefersExpiry(campaign, now) {
			query, args = query+" AND NOT (kind = ? AND ? IN ('', campaign))", append(args, config.Cash, campaign)
		}
	}
	return query + " LIMIT ?", append(args, expiriesAtOnce)
}

// expire looks again under the lock, since a player or a hold may have come meanwhile.
func expire(ctx context.Context, tx *sqldb.Tx, due []tables.Award, now time.Time) error {
	locked, err := tables.Awards.Lock(ctx, tx, due...)
	if err != nil {
		return err
	}
	holds, err := LockHolds(ctx, tx, due[0].ID)
	if err != nil {
		return err
	}
	var overdue []*tables.Award
	for i, award := range locked {
		if award.Status == tables.Won && Overdue(&award, holds, now) {
			overdue = append(overdue, &locked[i])
		}
	}
	return Move(ctx, tx, tables.AwardExpired, Change{Actor: System, At: now}, overdue...)
}
