package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// ExportOptions say which awards to write, and how.
type ExportOptions struct {
	Campaign string
	Format   string // "csv", which is the default, "xlsx" or "json"
	// Only narrows the awards as it does the list of orders. With an empty Campaign, it alone selects them.
	Only orders.Filter
}

// StatementOptions say which awards to write for a finance person, and how.
type StatementOptions struct {
	ExportOptions
	// WithCodes fills the column of coupons' codes, which are worth money.
	WithCodes bool
}

var exportColumns = []string{
	"id", "user", "task", "poi", "district", "prize", "amount", "code", "status", "won_at",
	"kind", "name", "currency", "payout", "merchant", "expires_at", "changed_at", "changed_by", "detail", "test", "store", "blocked",
}

// ExportAwards streams a campaign's awards from one snapshot, oldest first.
// Amounts are in minor units, and times in the campaign's zone.
func (s *Service) ExportAwards(ctx context.Context, out io.Writer, options ExportOptions) error {
	return s.exportAwards(ctx, out, options, exportColumns, ExportedAward.write)
}

var statementColumns = []string{
	"id", "user", "won_at", "task", "poi", "district", "merchant", "prize", "name", "kind", "amount_major", "currency", "payout",
	"code", "status", "expires_at", "changed_at", "changed_by", "detail", "test", "store", "blocked", "campaign",
}

// ExportStatement is [Service.ExportAwards] for people: amounts are in major
// units, and codes are left out unless they are asked for.
func (s *Service) ExportStatement(ctx context.Context, out io.Writer, options StatementOptions) error {
	return s.exportAwards(ctx, out, options.ExportOptions, statementColumns, func(a ExportedAward, rows *table.Writer) error {
		if !options.WithCodes {
			a.Code = ""
		}
		return a.writeStatement(rows)
	})
}

var bookColumns = []string{
	"line", "day", "merchant", "currency", "budget", "unissued", "waiting", "in_flight", "paid", "failed", "expired", "cancelled",
	"unaccounted", "paid_that_day", "cash_awards", "coupons", "coupons_redeemed", "coupons_expired", "items", "test_cash",
}

// ExportBooks writes a campaign's books in major units: a line for the total, for each day and for each merchant.
func (s *Service) ExportBooks(ctx context.Context, out io.Writer, options ExportOptions) (err error) {
	b, err := s.Books(ctx, options.Campaign)
	if err != nil {
		return err
	}
	rows, err := table.NewWriter(out, options.Format, "books", bookColumns)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	write := func(kind, day, merchant string, line Line, paidOut int64) {
		if err != nil {
			return
		}
		rows.Text(kind, day, merchant, b.Currency)
		for _, minor := range []int64{line.Budget, line.Unissued, line.Waiting, line.InFlight, line.Paid, line.Failed, line.Expired, line.Cancelled, line.Gap()} {
			rows.Float(majorUnits(minor, b.Decimals))
		}
		if day == "" {
			rows.Text("")
		} else {
			rows.Float(majorUnits(paidOut, b.Decimals))
		}
		for _, count := range []int64{line.CashAwards, line.Coupons, line.CouponsRedeemed, line.CouponsExpired, line.Items} {
			rows.Int(count)
		}
		rows.Float(majorUnits(line.TestCash, b.Decimals))
		err = rows.EndRow()
	}
	write("total", "", "", b.Total, 0)
	if b.PaidTwice != 0 {
		write("paid_twice", "", "", Line{Paid: b.PaidTwice}, 0) // no budget accounts for it
	}
	for _, day := range b.Days {
		write("day", day.Date, "", day.Line, day.PaidOut)
	}
	for _, merchant := range b.Merchants {
		write("merchant", "", merchant.ID, merchant.Line, 0)
	}
	if err != nil {
		return err
	}
	return rows.Finish()
}

// ExportedAward is an award with its last event.
type ExportedAward struct {
	tables.Award
	ChangedAt rules.Millis `db:"changed_at"`
	ChangedBy string       `db:"changed_by"`
	Detail    string       `db:"detail"`
	// Store is where a coupon stands redeemed.
	Store string `db:"store"`
	// Blocked says that its player is.
	Blocked bool `db:"blocked"`
	// Terms are those of its campaign, as they are in force.
	Terms *config.Campaign `db:"-"`
}

// Local returns one of the award's times in its campaign's zone, or the zero time for none.
func (a ExportedAward) Local(at rules.Millis) time.Time { return at.Time().In(a.Terms.Zone) }

// EachAward streams all that a filter selects from one snapshot, oldest first.
func (s *Service) EachAward(ctx context.Context, filter orders.Filter, visit func(ExportedAward) error) error {
	return s.db.Read(ctx, func(tx *sqldb.Tx) error {
		terms, err := readTerms(ctx, tx, filter.Campaign)
		if err != nil {
			return err
		}
		now := s.now()
		where, args, err := orders.Where(ctx, tx, s.terms, filter, now)
		if err != nil {
			return err
		}
		return sqldb.Each(ctx, tx, func(row ExportedAward) error {
			if row.Award, row.Terms = row.AsOf(now), terms[row.Campaign]; row.Terms == nil {
				return fmt.Errorf("award %s is of no published campaign: %w", row.ID, tables.ErrDamaged)
			}
			return visit(row)
		}, `SELECT `+tables.Awards.Columns()+`, `+lastEvent("happened_at", "0")+` AS changed_at,
			`+lastEvent("actor", "''")+` AS changed_by, `+lastEvent("detail", "''")+` AS detail,
			CASE WHEN status = ? THEN `+lastEvent("store", "''")+` ELSE '' END AS store, `+orders.Blocked+` AS blocked
			FROM awards WHERE `+where+` ORDER BY id`, append([]any{tables.Redeemed}, args...)...)
	})
}

// readTerms returns one campaign, or with "" all, by id.
func readTerms(ctx context.Context, tx *sqldb.Tx, only string) (terms map[string]*config.Campaign, err error) {
	campaigns := []string{only}
	if only == "" {
		if campaigns, err = tables.CampaignIDs(ctx, tx); err != nil {
			return nil, err
		}
	}
	terms = map[string]*config.Campaign{}
	for _, id := range campaigns {
		revision, err := tables.CurrentRevision(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		terms[id] = revision.Campaign
	}
	return terms, nil
}

func (s *Service) exportAwards(ctx context.Context, out io.Writer, options ExportOptions,
	columns []string, write func(ExportedAward, *table.Writer) error,
) (err error) {
	rows, err := table.NewWriter(out, options.Format, "awards", columns)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	options.Only.Campaign = cmp.Or(options.Campaign, options.Only.Campaign)
	if err := s.EachAward(ctx, options.Only, func(a ExportedAward) error { return write(a, rows) }); err != nil {
		return err
	}
	return rows.Finish()
}

func lastEvent(column, fallback string) string {
	return "COALESCE((SELECT " + column + " FROM events WHERE award = id ORDER BY seq DESC LIMIT 1), " + fallback + ")"
}

// text writes a time as programs read it, in every format, or "" for none.
func (a ExportedAward) text(at rules.Millis) string {
	if at == 0 {
		return ""
	}
	return a.Local(at).Format(time.RFC3339)
}

func (a ExportedAward) write(rows *table.Writer) error {
	rows.Text(a.ID, a.Player, a.Task, a.POI, a.District, a.Prize)
	rows.Int(a.AmountMinor)
	rows.Text(a.Code, string(a.Status), a.text(a.WonAt), string(a.Kind), a.Name, a.Currency, string(a.Payout), a.Merchant)
	a.writeLastChange(rows)
	return rows.EndRow()
}

func (a ExportedAward) writeStatement(rows *table.Writer) error {
	rows.Text(a.ID, a.Player, a.text(a.WonAt), a.Task, a.POI, a.District, a.Merchant, a.Prize, a.Name, string(a.Kind))
	rows.Float(majorUnits(a.AmountMinor, a.Terms.Currency.Decimals))
	rows.Text(a.Currency, string(a.Payout), a.Code, string(a.Status))
	a.writeLastChange(rows)
	rows.Text(a.Campaign)
	return rows.EndRow()
}

// writeLastChange adds the columns from expires_at to blocked.
func (a ExportedAward) writeLastChange(rows *table.Writer) {
	rows.Text(a.text(a.ExpiresAt), a.text(a.ChangedAt), a.ChangedBy, a.Detail, strconv.FormatBool(a.Test), a.Store, strconv.FormatBool(a.Blocked))
}

// majorUnits is written back exactly for up to 15 digits, which is all that a spreadsheet keeps.
func majorUnits(minor int64, decimals int) float64 { return float64(minor) / math.Pow10(decimals) }
