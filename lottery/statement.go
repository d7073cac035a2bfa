package lottery

import (
	"context"
	"errors"
	"io"
	"math"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/table"
)

// StatementOptions say which awards to write for a finance person, and how.
type StatementOptions struct {
	ExportOptions
	// WithCodes fills the column of coupons' codes, which are worth money.
	WithCodes bool
}

var statementColumns = []string{
	"id", "user", "won_at", "task", "poi", "district", "merchant", "prize", "name", "kind", "amount_major", "currency", "payout",
	"code", "status", "expires_at", "changed_at", "changed_by", "detail",
}

// ExportStatement is [Ledger.ExportAwards] for people: amounts are in major
// units, and codes are left out unless they are asked for.
func (l *Ledger) ExportStatement(ctx context.Context, out io.Writer, options StatementOptions) error {
	return l.exportAwards(ctx, out, options.ExportOptions, statementColumns, func(a exportedAward, rows *table.Writer, campaign *config.Campaign) error {
		if !options.WithCodes {
			a.Code = ""
		}
		return a.state(rows, campaign)
	})
}

func (a exportedAward) state(rows *table.Writer, campaign *config.Campaign) error {
	local := inZone(campaign)
	rows.Text(a.ID, a.Player, local(a.WonAt), a.Task, a.POI, a.District, a.Merchant, a.Prize, a.Name, string(a.Kind))
	rows.Float(majorUnits(a.AmountMinor, campaign.Currency.Decimals))
	rows.Text(a.Currency, string(a.Payout), a.Code, string(a.Status), local(a.ExpiresAt), local(a.ChangedAt), a.ChangedBy, a.Detail)
	return rows.EndRow()
}

// majorUnits is written back exactly for up to 15 digits, which is all that a spreadsheet keeps.
func majorUnits(minor int64, decimals int) float64 { return float64(minor) / math.Pow10(decimals) }

var bookColumns = []string{
	"line", "day", "merchant", "currency", "budget", "unissued", "waiting", "in_flight", "paid", "failed", "expired", "cancelled",
	"unaccounted", "paid_that_day", "cash_awards", "coupons", "coupons_redeemed", "coupons_expired", "items",
}

// ExportBooks writes a campaign's books in major units: a line for the total, for each day and for each merchant.
func (l *Ledger) ExportBooks(ctx context.Context, out io.Writer, options ExportOptions) (err error) {
	b, err := l.Books(ctx, options.Campaign)
	if err != nil {
		return err
	}
	rows, err := table.NewWriter(out, options.Format, "books", bookColumns)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	write := func(kind, day, merchant string, line BookLine, paidOut int64) {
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
		err = rows.EndRow()
	}
	write("total", "", "", b.Total, 0)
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

// Issued counts a campaign's awards from its pools, without reading them.
func (l *Ledger) Issued(ctx context.Context, campaign string) (count int64, err error) {
	err = l.db.GetContext(ctx, &count, "SELECT COALESCE(SUM(issued), 0) FROM pools WHERE campaign = ?", campaign)
	return count, err
}
