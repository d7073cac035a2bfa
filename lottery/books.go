package lottery

import (
	"context"
	"errors"
	"io"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery/internal/books"
)

type (
	// Books account for a campaign's budget.
	Books = books.Books
	// BookLine says where a budget is.
	BookLine = books.Line
)

// Books draws up a campaign's books from one snapshot.
func (l *Ledger) Books(ctx context.Context, campaign string) (b Books, err error) {
	err = l.db.Read(ctx, func(tx *sqldb.Tx) error {
		terms, err := publishedTerms(ctx, tx, campaign)
		if err == nil {
			b, err = books.Read(ctx, tx, terms, l.now())
		}
		return err
	})
	return b, err
}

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
	if b.PaidTwice != 0 {
		write("paid_twice", "", "", BookLine{Paid: b.PaidTwice}, 0) // no budget accounts for it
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
