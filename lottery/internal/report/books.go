package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/counting"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Books account for a campaign's budget to the minor unit. What is unissued comes from the
// revision and the pools' counters, and the rest from the awards, so the two sides check each other.
type Books struct {
	Campaign string `json:"campaign"`
	Currency string `json:"currency"`
	Decimals int    `json:"currency_decimals"`
	TimeZone string `json:"time_zone"`
	Total    Line   `json:"total"`
	// Balanced says that Total's budget is the sum of its parts.
	Balanced  bool       `json:"balanced"`
	Days      []Day      `json:"days"`
	Merchants []Merchant `json:"merchants"`
	// PaidTwice is what WeChat Pay has paid for orders that were paid already. It lies outside the budget.
	PaidTwice int64 `json:"paid_twice"`
	// Test marks the books of a trial.
	Test bool `json:"test,omitempty"`
	// Owed is Total's [Line.Owed].
	Owed int64 `json:"owed"`
	// Expiring is nil unless hand-paid cash expires soon.
	Expiring *Expiring `json:"expiring,omitempty"`
}

// Day holds the awards that were won on one local day, as they stand now. Its
// budget is what was unissued in the morning, and Unissued what was at night.
type Day struct {
	Date string `json:"date"`
	Line
	// PaidOut is what was paid on this day, whenever it was won.
	PaidOut int64 `json:"paid_out"`
}

// Merchant holds one merchant's prizes, and with an empty ID the operator's own.
type Merchant struct {
	ID string `json:"merchant"`
	Line
}

// Line says where a budget is, in minor units, and counts the other prizes.
type Line struct {
	Budget    int64 `json:"budget"`
	Unissued  int64 `json:"unissued"`
	Waiting   int64 `json:"waiting"`
	InFlight  int64 `json:"in_flight"`
	Paid      int64 `json:"paid"`
	Failed    int64 `json:"failed"`
	Expired   int64 `json:"expired"`
	Cancelled int64 `json:"cancelled"`

	CashAwards      int64 `json:"cash_awards"`
	Coupons         int64 `json:"coupons"`
	CouponsRedeemed int64 `json:"coupons_redeemed"`
	CouponsExpired  int64 `json:"coupons_expired"`
	Items           int64 `json:"items"`

	// TestCash is the part of the budget that a trial has issued. It is owed to nobody, and so is in no other part.
	TestCash int64 `json:"test_cash,omitempty"`
}

// Gap returns how much of the budget its parts do not account for.
func (l Line) Gap() int64 { return l.Budget - l.Unissued - l.issued() }

// Owed returns what players have won and not received. Cash that failed or expired
// is part of it, since a retry can still pay it; only cancelled cash is not.
func (l Line) Owed() int64 { return l.Waiting + l.InFlight + l.Failed + l.Expired }

// A count of the books sorts a campaign's awards in the database, which takes memory.
var bookLimits = counting.Limits{AtOnce: 2, Kept: 16, Timeout: 30 * time.Minute}

// Books draws up a campaign's books from one snapshot, which is taken after the
// call. Those who ask at the same time share it. A [counting.Reader] may get an earlier one.
func (s *Service) Books(ctx context.Context, campaign string) (Books, error) {
	b, err := s.books.Get(ctx, campaign, counting.Exact(ctx, time.Hour), func(ctx context.Context, _ Books) (Books, error) {
		return s.countBooks(ctx, campaign)
	})
	if b.Days, b.Merchants = slices.Clone(b.Days), slices.Clone(b.Merchants); b.Expiring != nil {
		b.Expiring = new(*b.Expiring)
	}
	return b, err
}

func (s *Service) countBooks(ctx context.Context, campaign string) (b Books, err error) {
	err = s.db.Read(ctx, func(tx *sqldb.Tx) error {
		revision, err := tables.CurrentRevision(ctx, tx, campaign)
		if err != nil {
			return err
		}
		if b, err = ReadBooks(ctx, tx, revision, s.now()); err != nil {
			return err
		}
		soon, err := s.readExpiring(ctx, tx, campaign)
		if len(soon) > 0 {
			b.Expiring = &soon[0]
		}
		return err
	})
	return b, err
}

// everyKindAndStatus leads the database to the index awards_by_shelf, so that no other campaign's awards are read.
var everyKindAndStatus = fmt.Sprintf("kind IN ('%s', '%s', '%s') AND status IN ('%s', '%s', '%s', '%s', '%s', '%s', '%s')", config.Cash, config.Coupon, config.Item,
	tables.Won, tables.Paying, tables.Paid, tables.Redeemed, tables.Failed, tables.Expired, tables.Cancelled)

// ReadBooks draws up the books of the revision in force from tx, which must be a snapshot.
func ReadBooks(ctx context.Context, tx *sqldb.Tx, revision *config.Revision, now time.Time) (Books, error) {
	r := &bookkeeper{revision: revision, days: map[string]*Day{}, merchants: map[string]*Merchant{}}
	campaign := revision.Campaign
	r.addBudgets()
	if err := eachPool(ctx, tx, r.addPool, "campaign = ? AND spent <> 0", campaign.ID); err != nil {
		return Books{}, err
	}
	err := tables.Each(ctx, tx, r.addAwards, `
		SELECT quarter, merchant, kind, test, status, COUNT(*) AS n, SUM(amount) AS amount FROM (
			SELECT won_at - won_at % `+quarterHour+` AS quarter, merchant, kind, test, amount,
				CASE WHEN kind = ? AND status = ? AND expires_at BETWEEN 1 AND ? THEN ? ELSE status END AS status
			FROM awards WHERE `+everyKindAndStatus+` AND campaign = ?
		) AS won GROUP BY quarter, merchant, kind, test, status`, config.Coupon, tables.Won, rules.MillisOf(now), tables.Expired, campaign.ID)
	if err != nil {
		return Books{}, err
	}
	err = tables.Each(ctx, tx, r.addPayments, `
		SELECT happened_at - happened_at % `+quarterHour+` AS quarter, SUM(amount) AS amount FROM awards JOIN events ON award = id
		WHERE kind = ? AND awards.campaign = ? AND awards.status = ? AND type = ? GROUP BY quarter`, config.Cash, campaign.ID, tables.Paid, tables.AwardPaid)
	if err != nil {
		return Books{}, err
	}
	books := r.close()
	// A subquery for each bill keeps the campaign's other awards from being read.
	err = tx.GetContext(ctx, &books.PaidTwice,
		"SELECT COALESCE(SUM((SELECT amount FROM awards WHERE id = award AND campaign = ?)), 0) FROM bills WHERE flag = ?", campaign.ID, tables.PaidTwice)
	return books, err
}

// quarterHour buckets fit into the days of every time zone, so that the
// database can sum without knowing any.
const quarterHour = "900000"

// sum is the awards of one quarter of an hour that are alike.
type sum struct {
	At       rules.Millis  `db:"quarter"`
	Merchant string        `db:"merchant"`
	Kind     config.Kind   `db:"kind"`
	Test     bool          `db:"test"`
	Status   tables.Status `db:"status"`
	Count    int64         `db:"n"`
	Amount   int64         `db:"amount"`
}

type bookkeeper struct {
	revision  *config.Revision
	total     Line
	days      map[string]*Day
	merchants map[string]*Merchant
}

func (r *bookkeeper) addBudgets() {
	campaign := r.revision.Campaign
	for i := range campaign.Tasks {
		task := &campaign.Tasks[i]
		for _, drop := range task.Drops {
			budget := r.revision.Shares(task) * drop.BudgetMinor
			r.total.Budget += budget
			r.addUnissued(task, drop.Prize, budget)
		}
	}
}

func (r *bookkeeper) addPool(pool poolCount) {
	if task, _ := r.revision.Campaign.Task(pool.Task); r.revision.HasPool(pool.Pool) {
		r.addUnissued(task, pool.Prize, -pool.SpentMinor)
	} else {
		r.total.Budget += pool.SpentMinor // an edit has closed it, so it cost what it spent
	}
}

func (r *bookkeeper) addUnissued(task *config.Task, prizeID string, minor int64) {
	prize, _ := r.revision.Campaign.Prize(prizeID)
	r.total.Unissued += minor
	r.merchant(cmp.Or(prize.Merchant, task.Merchant)).Unissued += minor
}

func (r *bookkeeper) addAwards(s sum) {
	for _, line := range []*Line{&r.total, &r.day(s.At).Line, &r.merchant(s.Merchant).Line} {
		line.add(s)
	}
}

func (r *bookkeeper) addPayments(s sum) {
	r.day(s.At).PaidOut += s.Amount
}

func (r *bookkeeper) day(at rules.Millis) *Day {
	date := at.Time().In(r.revision.Campaign.Zone).Format(time.DateOnly)
	if r.days[date] == nil {
		r.days[date] = &Day{Date: date}
	}
	return r.days[date]
}

func (r *bookkeeper) merchant(id string) *Merchant {
	if r.merchants[id] == nil {
		r.merchants[id] = &Merchant{ID: id}
	}
	return r.merchants[id]
}

func (r *bookkeeper) close() Books {
	c := r.revision.Campaign
	books := Books{c.ID, c.Currency.Code, c.Currency.Decimals, c.Zone.String(), r.total, r.total.Gap() == 0, []Day{}, []Merchant{}, 0, c.Test, r.total.Owed(), nil}
	left := r.total.Budget
	for _, date := range slices.Sorted(maps.Keys(r.days)) {
		day := *r.days[date]
		day.Budget, day.Unissued = left, left-day.issued()
		books.Days, left = append(books.Days, day), day.Unissued
	}
	for _, id := range slices.Sorted(maps.Keys(r.merchants)) {
		merchant := *r.merchants[id]
		merchant.Budget = merchant.Unissued + merchant.issued()
		books.Merchants = append(books.Merchants, merchant)
	}
	return books
}

func (l Line) issued() int64 {
	return l.Paid + l.Owed() + l.Cancelled + l.TestCash
}

func (l *Line) add(s sum) {
	switch s.Kind {
	case config.Cash:
		l.addCash(s)
	case config.Coupon:
		l.addCoupons(s)
	case config.Item:
		l.Items += s.Count
	}
}

// addCash leaves out a status that cash cannot have, which so shows as a gap.
func (l *Line) addCash(s sum) {
	l.CashAwards += s.Count
	if s.Test {
		l.TestCash += s.Amount
		return
	}
	columns := map[tables.Status]*int64{
		tables.Won: &l.Waiting, tables.Paying: &l.InFlight, tables.Paid: &l.Paid,
		tables.Failed: &l.Failed, tables.Expired: &l.Expired, tables.Cancelled: &l.Cancelled,
	}
	if column := columns[s.Status]; column != nil {
		*column += s.Amount
	}
}

func (l *Line) addCoupons(s sum) {
	l.Coupons += s.Count
	switch s.Status {
	case tables.Redeemed:
		l.CouponsRedeemed += s.Count
	case tables.Expired:
		l.CouponsExpired += s.Count
	}
}
