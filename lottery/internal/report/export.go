package report

import (
	"context"
	"errors"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// ExportOptions say which awards to write, and how.
type ExportOptions struct {
	Campaign string
	Format   string // "csv", which is the default, "xlsx" or "json"
}

// StatementOptions say which awards to write for a finance person, and how.
type StatementOptions struct {
	ExportOptions
	// WithCodes fills the column of coupons' codes, which are worth money.
	WithCodes bool
}

var exportColumns = []string{
	"id", "user", "task", "poi", "district", "prize", "amount", "code", "status", "won_at",
	"kind", "name", "currency", "payout", "merchant", "expires_at", "changed_at", "changed_by", "detail", "test", "store",
}

// ExportAwards streams a campaign's awards from one snapshot, oldest first.
// Amounts are in minor units, and times in the campaign's zone.
func (s *Service) ExportAwards(ctx context.Context, out io.Writer, options ExportOptions) error {
	return s.exportAwards(ctx, out, options, exportColumns, exportedAward.write)
}

var statementColumns = []string{
	"id", "user", "won_at", "task", "poi", "district", "merchant", "prize", "name", "kind", "amount_major", "currency", "payout",
	"code", "status", "expires_at", "changed_at", "changed_by", "detail", "test", "store",
}

// ExportStatement is [Service.ExportAwards] for people: amounts are in major
// units, and codes are left out unless they are asked for.
func (s *Service) ExportStatement(ctx context.Context, out io.Writer, options StatementOptions) error {
	return s.exportAwards(ctx, out, options.ExportOptions, statementColumns, func(a exportedAward, rows *table.Writer, campaign *config.Campaign) error {
		if !options.WithCodes {
			a.Code = ""
		}
		return a.writeStatement(rows, campaign)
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

// exportedAward is an award with its last event.
type exportedAward struct {
	tables.Award
	ChangedAt rules.Millis `db:"changed_at"`
	ChangedBy string       `db:"changed_by"`
	Detail    string       `db:"detail"`
	// Store is where a coupon stands redeemed.
	Store string `db:"store"`
}

func (s *Service) exportAwards(ctx context.Context, out io.Writer, options ExportOptions,
	columns []string, write func(exportedAward, *table.Writer, *config.Campaign) error,
) error {
	return s.db.Read(ctx, func(tx *sqldb.Tx) (err error) {
		revision, err := tables.CurrentRevision(ctx, tx, options.Campaign)
		if err != nil {
			return err
		}
		rows, err := table.NewWriter(out, options.Format, "awards", columns)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, rows.Close()) }()
		now := s.now()
		err = sqldb.Each(ctx, tx, func(row exportedAward) error {
			row.Award = row.AsOf(now)
			return write(row, rows, revision.Campaign)
		}, `SELECT `+tables.Awards.Columns()+`, `+lastEvent("happened_at", "0")+` AS changed_at,
			`+lastEvent("actor", "''")+` AS changed_by, `+lastEvent("detail", "''")+` AS detail,
			CASE WHEN status = ? THEN `+lastEvent("store", "''")+` ELSE '' END AS store
			FROM awards WHERE campaign = ? ORDER BY id`, tables.Redeemed, options.Campaign)
		if err != nil {
			return err
		}
		return rows.Finish()
	})
}

func lastEvent(column, fallback string) string {
	return "COALESCE((SELECT " + column + " FROM events WHERE award = id ORDER BY seq DESC LIMIT 1), " + fallback + ")"
}

// inZone returns a function that writes a time in the campaign's zone, or "" for none.
func inZone(campaign *config.Campaign) func(rules.Millis) string {
	return func(at rules.Millis) string {
		if at == 0 {
			return ""
		}
		return at.Time().In(campaign.Zone).Format(time.RFC3339)
	}
}

func (a exportedAward) write(rows *table.Writer, campaign *config.Campaign) error {
	local := inZone(campaign)
	rows.Text(a.ID, a.Player, a.Task, a.POI, a.District, a.Prize)
	rows.Int(a.AmountMinor)
	rows.Text(a.Code, string(a.Status), local(a.WonAt), string(a.Kind), a.Name, a.Currency, string(a.Payout), a.Merchant)
	rows.Text(local(a.ExpiresAt), local(a.ChangedAt), a.ChangedBy, a.Detail, strconv.FormatBool(a.Test), a.Store)
	return rows.EndRow()
}

func (a exportedAward) writeStatement(rows *table.Writer, campaign *config.Campaign) error {
	local := inZone(campaign)
	rows.Text(a.ID, a.Player, local(a.WonAt), a.Task, a.POI, a.District, a.Merchant, a.Prize, a.Name, string(a.Kind))
	rows.Float(majorUnits(a.AmountMinor, campaign.Currency.Decimals))
	rows.Text(a.Currency, string(a.Payout), a.Code, string(a.Status), local(a.ExpiresAt), local(a.ChangedAt), a.ChangedBy, a.Detail, strconv.FormatBool(a.Test), a.Store)
	return rows.EndRow()
}

// majorUnits is written back exactly for up to 15 digits, which is all that a spreadsheet keeps.
func majorUnits(minor int64, decimals int) float64 { return float64(minor) / math.Pow10(decimals) }
