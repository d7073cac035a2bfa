package lottery

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const (
	afterAllIDs = "~"
	// A plus before a column keeps SQLite from choosing an index for its sake.
	lapsedCoupon = "(+kind = 'coupon' AND status = 'won' AND expires_at > 0 AND expires_at <= ?)"
)

// OrderFilter selects orders. An empty field selects all.
type OrderFilter struct {
	Campaign, Player, Kind string
	// Status is the one shown, so a coupon is expired from its time on, recorded or not.
	Status string
	// Parked keeps only those whose WeChat bill waits for a person.
	Parked bool
	// InDoubt keeps only those that may have been paid without a record.
	InDoubt bool
	// Flag keeps only those with a WeChat bill that has this flag, and is not acknowledged.
	Flag string
	Page
}

// Orders returns a page of orders, newest first, without their events. Its
// cost does not grow with the number of orders that the filter passes over,
// but for a player's own.
func (l *Ledger) Orders(ctx context.Context, filter OrderFilter) (awards []Award, err error) {
	now := l.now()
	if filter.Player != "" || filter.Parked || filter.InDoubt || filter.Flag != "" || filter.Campaign+filter.Kind+filter.Status == "" {
		where, args := filter.where(now)
		err = l.db.SelectContext(ctx, &awards, tables.Awards.Select()+where+" ORDER BY id DESC LIMIT ?", append(args, filter.Limit)...)
	} else {
		err = l.db.Read(ctx, func(tx *sqldb.Tx) error {
			awards, err = filter.readShelves(ctx, tx, now)
			return err
		})
	}
	for i := range awards {
		awards[i] = awards[i].AsOf(now)
	}
	return awards, err
}

// where returns the filter's conditions in SQL.
func (f OrderFilter) where(now time.Time) (query string, args []any) {
	query, args = " WHERE id < ?", []any{cmp.Or(f.Before, afterAllIDs)}
	for _, c := range [][2]string{{"campaign", f.Campaign}, {"+kind", f.Kind}} {
		if c[1] != "" {
			query, args = query+" AND "+c[0]+" = ?", append(args, strings.ToValidUTF8(c[1], "?"))
		}
	}
	if f.Player != "" {
		query += " AND id IN (SELECT id FROM draws WHERE player = ? AND won)"
		args = append(args, strings.ToValidUTF8(f.Player, "?"))
	}
	if f.Parked {
		query += " AND id IN (SELECT award FROM bills WHERE due_at > 0 AND parked <> '')"
	}
	if f.Flag != "" {
		query += " AND id IN (SELECT award FROM bills WHERE flag = ? AND acknowledged_by = '')"
		args = append(args, strings.ToValidUTF8(f.Flag, "?"))
	}
	if f.InDoubt {
		query += " AND id IN (SELECT award FROM doubts)"
	}
	switch tables.Status(f.Status) {
	case "":
		return query, args
	case tables.Won:
		return query + " AND +status = 'won' AND NOT " + lapsedCoupon, append(args, rules.MillisOf(now))
	case tables.Expired:
		return query + " AND (+status = 'expired' OR " + lapsedCoupon + ")", append(args, rules.MillisOf(now))
	default:
		return query + " AND +status = ?", append(args, strings.ToValidUTF8(f.Status, "?"))
	}
}

// shelf is a condition whose orders an index finds without reading others.
type shelf struct {
	where string
	args  []any
}

// shelves lists those of one campaign that together hold what the filter selects.
func (f OrderFilter) shelves(campaign string, now time.Time) (shelves []shelf) {
	for kind, statuses := range map[config.Kind][]tables.Status{
		config.Cash:   {tables.Won, tables.Paying, tables.Paid, tables.Failed, tables.Expired, tables.Cancelled},
		config.Coupon: {tables.Won, tables.Redeemed, tables.Expired, tables.Cancelled},
		config.Item:   {tables.Won},
	} {
		for _, status := range statuses {
			if f.Kind != "" && f.Kind != string(kind) || f.Status != "" && f.Status != string(status) {
				continue
			}
			s := shelf{"kind = ? AND status = ? AND campaign = ?", []any{kind, status, campaign}}
			if kind == config.Coupon && f.Status == string(tables.Won) {
				s = shelf{s.where + " AND NOT " + lapsedCoupon, append(s.args, rules.MillisOf(now))}
			}
			if shelves = append(shelves, s); kind == config.Coupon && f.Status == string(tables.Expired) {
				shelves = append(shelves, shelf{lapsedCoupon + " AND campaign = ?", []any{rules.MillisOf(now), campaign}})
			}
		}
	}
	return shelves
}

// readShelves merges the newest of each shelf.
func (f OrderFilter) readShelves(ctx context.Context, tx *sqldb.Tx, now time.Time) ([]Award, error) {
	var campaigns []string
	err := tx.SelectContext(ctx, &campaigns, "SELECT DISTINCT campaign FROM publications WHERE ? IN ('', campaign)", strings.ToValidUTF8(f.Campaign, "?"))
	if err != nil {
		return nil, err
	}
	var newest []Award
	for _, campaign := range campaigns {
		for _, s := range f.shelves(campaign, now) {
			var found []Award
			query := "SELECT id FROM awards WHERE " + s.where + " AND id < ? ORDER BY id DESC LIMIT ?"
			if err := tx.SelectContext(ctx, &found, query, append(s.args, cmp.Or(f.Before, afterAllIDs), f.Limit)...); err != nil {
				return nil, err
			}
			newest = newestFirst(append(newest, found...))
			newest = newest[:min(len(newest), max(f.Limit, 0))]
		}
	}
	awards, err := tables.Awards.Find(ctx, tx, newest...)
	return newestFirst(awards), err
}

func newestFirst(awards []Award) []Award {
	slices.SortFunc(awards, func(a, b Award) int { return strings.Compare(b.ID, a.ID) })
	return awards
}
