package orders

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Page selects awards, newest first.
type Page struct {
	// Before is the id of the last award of the previous page, or empty.
	Before string
	Limit  int
}

// Filter selects orders. An empty field selects all.
type Filter struct {
	Campaign, Player, Kind string
	// Status is the one shown, so a coupon is expired from its time on, recorded or not.
	// Won leaves out a test campaign's cash, since that list is what people pay from.
	Status string
	// Parked keeps only those whose WeChat bill waits for a person.
	Parked bool
	// InDoubt keeps only those that may have been paid without a record.
	InDoubt bool
	// Flag keeps only those with a WeChat bill that has this flag, and is not acknowledged.
	Flag string
	// Open keeps only a player's coupons that can be used, and their cash that is still to be paid. It needs Player.
	Open bool
	// ID keeps only the order that has it.
	ID string
	// From and To are the first and the last day of winning, as 2027-02-01, in each campaign's own zone.
	From, To string
	// Expiring keeps only the cash that [Expiring] selects.
	Expiring bool
	Page
}

// Orders returns a page of orders, newest first, without their events. Its
// cost does not grow with the number of orders that the filter passes over,
// but for a player's own.
func (s *Service) Orders(ctx context.Context, filter Filter) (awards []tables.Award, err error) {
	now := s.now()
	switch {
	case filter.isWallet():
		awards, err = s.readWallet(ctx, filter, now)
	case !filter.needsRanges() && !filter.hasDates():
		awards, err = s.selectNewest(ctx, filter.where(now), filter.Limit)
	default:
		err = s.db.Read(ctx, func(tx *sqldb.Tx) error {
			awards, err = filter.mergeRanges(ctx, tx, s.terms, now)
			return err
		})
	}
	for i := range awards {
		awards[i] = awards[i].AsOf(now)
	}
	return awards, err
}

func (s *Service) selectNewest(ctx context.Context, where condition, limit int) ([]tables.Award, error) {
	return tables.Select[tables.Award](ctx, s.db, tables.Awards.Select()+" WHERE "+where.sql+" ORDER BY id DESC LIMIT ?", append(where.args, limit)...)
}

// Awards returns a page of a player's awards.
func (s *Service) Awards(ctx context.Context, player string, page Page) ([]tables.Award, error) {
	if player == "" {
		return nil, nil
	}
	return s.Orders(ctx, Filter{Player: player, Page: page})
}

// Award returns one of a player's awards. Another player's is not found.
func (s *Service) Award(ctx context.Context, player, id string) (tables.Award, error) {
	award, found, err := OfPlayer(ctx, s.db, player, id)
	if !found {
		return award, cmp.Or[error](err, rules.Refuse(rules.NotFound, "the player has no award %q", id))
	}
	return award.AsOf(s.now()), nil
}

// OfPlayer looks up an award as it is stored, if it is the player's.
func OfPlayer(ctx context.Context, db *sqldb.DB, player, id string) (award tables.Award, found bool, err error) {
	return tables.First(tables.Select[tables.Award](ctx, db, tables.Awards.Select()+" WHERE id = ? AND player = ?", id, player))
}

// OldestCash returns when a campaign's oldest cash in a status was won, or the
// zero time if there is none. That of a test campaign does not count.
func (s *Service) OldestCash(ctx context.Context, campaign, status string) (time.Time, error) {
	wonAt, _, err := tables.First(tables.Select[rules.Millis](ctx, s.db,
		"SELECT won_at FROM awards WHERE NOT test AND id = (SELECT MIN(id) FROM awards WHERE kind = ? AND status = ? AND campaign = ?)", config.Cash, status, campaign))
	return wonAt.Time(), err
}

// ExpiryWarning is how long before its end hand-paid cash counts as expiring: enough for a weekend.
const ExpiryWarning = 72 * time.Hour

// Blocked is SQL that is true of a blocked player's award.
const Blocked = "player IN (SELECT player FROM players WHERE blocked_at > 0)"

// Expiring returns the condition under which waiting cash needs a person soon: it is paid by
// hand, and ends within [ExpiryWarning]. A blocked player's is left out, since nobody should pay it.
func Expiring(now time.Time) (sql string, args []any) {
	return "payout = ? AND +expires_at BETWEEN 1 AND ? AND NOT " + Blocked, []any{config.PayoutManual, rules.MillisOf(now.Add(ExpiryWarning))}
}

// condition is SQL with its arguments. A plus before a column keeps SQLite from choosing an index for its sake.
type condition struct {
	sql  string
	args []any
}

func (c condition) and(sql string, args ...any) condition {
	return condition{c.sql + " AND " + sql, slices.Concat(c.args, args)}
}

// lapsed selects the coupons whose time is over, but whose expiry is not yet recorded.
func lapsed(now time.Time) condition {
	return condition{"(+kind = ? AND status = ? AND expires_at > 0 AND expires_at <= ?)", []any{config.Coupon, tables.Won, rules.MillisOf(now)}}
}

func (f Filter) where(now time.Time) condition {
	c := condition{"id < ?", []any{cmp.Or(f.Before, ids.AfterAll)}}
	for _, field := range [][2]string{
		{f.ID, "id = ?"},
		{f.Campaign, "campaign = ?"},
		{f.Kind, "+kind = ?"},
		{f.Player, "id IN (SELECT id FROM draws WHERE player = ? AND won)"},
		{f.Flag, "id IN (SELECT award FROM bills WHERE flag = ? AND acknowledged_by = '')"},
	} {
		if field[0] != "" {
			c = c.and(field[1], strings.ToValidUTF8(field[0], "?"))
		}
	}
	if f.Parked {
		c = c.and("id IN (SELECT award FROM bills WHERE due_at > 0 AND parked <> '')")
	}
	if f.InDoubt {
		c = c.and("id IN (SELECT award FROM doubts)")
	}
	if f.Expiring {
		sql, args := Expiring(now)
		c = c.and("+kind = ? AND +status = ?", config.Cash, tables.Won).and(sql, args...)
	}
	if lapsed := lapsed(now); f.Open {
		c = c.and("+kind <> ? AND +status IN (?, ?) AND +payout <> ?", config.Item, tables.Won, tables.Paying, config.PayoutNone).and("NOT "+lapsed.sql, lapsed.args...)
	}
	switch lapsed := lapsed(now); tables.Status(f.Status) {
	case "":
		return c
	case tables.Won:
		return c.and("+status = ?", tables.Won).and("NOT "+lapsed.sql, lapsed.args...).and("+payout <> ?", config.PayoutNone)
	case tables.Expired:
		return c.and("("+lapsed.sql+" OR +status = ?)", append(lapsed.args, tables.Expired)...)
	}
	return c.and("+status = ?", strings.ToValidUTF8(f.Status, "?"))
}

// statuses are those that each kind of prize can have.
var statuses = map[config.Kind][]tables.Status{
	config.Cash:   {tables.Won, tables.Paying, tables.Paid, tables.Failed, tables.Expired, tables.Cancelled},
	config.Coupon: {tables.Won, tables.Redeemed, tables.Expired, tables.Cancelled},
	config.Item:   {tables.Won},
}

// indexRange is a condition that an index answers without reading other orders.
type indexRange struct {
	// condition leaves the campaigns to the span.
	condition
	span span
	// kind and status are those that it reads through awards_by_shelf, if it does.
	kind   config.Kind
	status tables.Status
}

// inSpan is the condition for all of the span's campaigns.
func (r indexRange) inSpan() condition {
	if r.span.campaigns == nil {
		return r.condition
	}
	among, args := tables.Among(r.span.campaigns)
	return r.and(among, args...)
}

// indexRanges splits the filter for one span.
func (f Filter) indexRanges(s span, withoutCash bool, now time.Time) (ranges []indexRange) {
	add := func(c condition, kind config.Kind, status tables.Status) {
		if f.From != "" {
			c = c.and("id >= ?", s.from)
		}
		ranges = append(ranges, indexRange{c.and("id < ?", min(s.before, cmp.Or(f.Before, ids.AfterAll))), s, kind, status})
	}
	lapsed := lapsed(now)
	for kind, possible := range statuses {
		for _, status := range possible {
			if f.Kind != "" && f.Kind != string(kind) || f.Status != "" && f.Status != string(status) || withoutCash && kind == config.Cash {
				continue
			}
			if f.Expiring && (kind != config.Cash || status != tables.Won) {
				continue
			}
			c := condition{"kind = ? AND status = ?", []any{kind, status}}
			if f.Expiring {
				sql, args := Expiring(now)
				c = c.and(sql, args...)
			}
			if kind == config.Coupon && f.Status == string(tables.Won) {
				c = c.and("NOT "+lapsed.sql, lapsed.args...)
			}
			if kind == config.Cash && f.Status == string(tables.Won) && f.Campaign == "" {
				c = c.and("+payout <> ?", config.PayoutNone)
			}
			if add(c, kind, status); kind == config.Coupon && f.Status == string(tables.Expired) {
				add(lapsed, "", "")
			}
		}
	}
	return ranges
}

// needsRanges is false where the filter keeps every order, or leads to a few by a key of their own.
func (f Filter) needsRanges() bool {
	if f.ID != "" || f.Player != "" || f.Parked || f.InDoubt || f.Flag != "" {
		return false
	}
	return f.Campaign+f.Kind+f.Status != "" || f.Expiring || f.hasDates()
}

// ranges splits the filter into conditions that share no order, and that each have an index.
func (f Filter) ranges(ctx context.Context, tx *sqldb.Tx, terms *Terms, now time.Time) (ranges []indexRange, err error) {
	if !f.needsRanges() {
		where, err := f.whole(ctx, tx, terms, now)
		return []indexRange{{condition: where}}, err
	}
	spans, err := f.spans(ctx, tx, terms)
	if err != nil {
		return nil, err
	}
	var waiting []campaignWithOrders
	if f.Campaign != "" && f.Status == string(tables.Won) {
		waiting, err = campaignsWith(ctx, tx, config.Cash, tables.Won, f.Campaign)
	}
	for _, span := range spans {
		ranges = append(ranges, f.indexRanges(span, len(waiting) > 0 && waiting[0].Test, now)...)
	}
	return ranges, err
}

// whole is the filter as one condition, with its dates.
func (f Filter) whole(ctx context.Context, tx *sqldb.Tx, terms *Terms, now time.Time) (condition, error) {
	if !f.hasDates() {
		return f.where(now), nil
	}
	spans, err := f.spans(ctx, tx, terms)
	from, before := ids.AfterAll, ""
	for _, s := range spans {
		from, before = min(from, s.from), max(before, s.before)
	}
	f.Before = min(before, cmp.Or(f.Before, ids.AfterAll))
	c := f.where(now).and("id >= ?", from)
	if len(spans) > 1 {
		cases, args := "", []any{}
		for _, s := range spans {
			among, campaigns := tables.Among(s.campaigns)
			cases, args = cases+" WHEN "+among+" THEN id >= ? AND id < ?", slices.Concat(args, campaigns, []any{s.from, s.before})
		}
		c = c.and("CASE"+cases+" END", args...)
	}
	return c, err
}

// Where returns a filter as SQL on the table awards, for reading all that it selects in one pass.
func Where(ctx context.Context, tx *sqldb.Tx, terms *Terms, f Filter, now time.Time) (sql string, args []any, err error) {
	where, err := f.whole(ctx, tx, terms, now)
	return where.sql, where.args, err
}

// runsAtOnce stays under SQLite's limit of 500 parts in a union.
const runsAtOnce = 250

// mergeRanges merges the newest of each range.
func (f Filter) mergeRanges(ctx context.Context, tx *sqldb.Tx, terms *Terms, now time.Time) ([]tables.Award, error) {
	ranges, err := f.ranges(ctx, tx, terms, now)
	if err != nil {
		return nil, err
	}
	runs, err := f.runsOf(ctx, tx, ranges)
	if err != nil {
		return nil, err
	}
	var newest []tables.Award
	for some := range slices.Chunk(runs, runsAtOnce) {
		parts, args := make([]string, len(some)), []any{}
		for i, run := range some {
			parts[i] = "SELECT id FROM (SELECT id FROM awards WHERE " + run.sql + " ORDER BY id DESC LIMIT ?) AS newest"
			args = append(append(args, run.args...), f.Limit)
		}
		found, err := tables.Select[tables.Award](ctx, tx, strings.Join(parts, " UNION ALL ")+" ORDER BY id DESC LIMIT ?", append(args, f.Limit)...)
		if err != nil {
			return nil, err
		}
		newest = newestFirst(append(newest, found...))
		newest = newest[:min(len(newest), max(f.Limit, 0))]
	}
	awards, err := tables.Awards.Find(ctx, tx, newest...)
	return newestFirst(awards), err
}

// runsOf splits ranges by campaign, since only within one is that index in the order of ids. It leaves out those with no such orders.
func (f Filter) runsOf(ctx context.Context, tx *sqldb.Tx, ranges []indexRange) (runs []condition, _ error) {
	for _, r := range ranges {
		if r.kind == "" || len(r.span.campaigns) == 1 {
			runs = append(runs, r.inSpan())
			continue
		}
		campaigns, err := campaignsWith(ctx, tx, r.kind, r.status, "")
		if err != nil {
			return nil, err
		}
		for _, c := range campaigns {
			if hidden := c.Test && r.kind == config.Cash && f.Status == string(tables.Won); !hidden && r.span.covers(c.Campaign) {
				runs = append(runs, r.and("campaign = ?", c.Campaign))
			}
		}
	}
	return runs, nil
}

func newestFirst(awards []tables.Award) []tables.Award {
	slices.SortFunc(awards, func(a, b tables.Award) int { return strings.Compare(b.ID, a.ID) })
	return awards
}
