package lottery

import (
	"context"
	"io"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// ExportOptions say which awards to write, and how.
type ExportOptions struct {
	Campaign string
	Format   string // "csv", which is the default, or "json"
}

// exportedAward is an award with its standing redemption, if it has one.
type exportedAward struct {
	Award
	RedeemedBy string       `db:"redeemed_by"`
	RedeemedAt rules.Millis `db:"redeemed_at"`
}

var exportColumns = []string{
	"id", "user", "task", "poi", "district", "prize", "amount", "code", "status", "won_at",
	"kind", "name", "currency", "payout", "merchant", "expires_at", "redeemed_by", "redeemed_at",
}

// ExportAwards streams a campaign's awards from one snapshot, oldest first.
// Amounts are in minor units, and times in the campaign's zone.
func (l *Ledger) ExportAwards(ctx context.Context, out io.Writer, options ExportOptions) error {
	return l.db.Read(ctx, func(tx *sqldb.Tx) error {
		terms, err := publishedTerms(ctx, tx, options.Campaign)
		if err != nil {
			return err
		}
		rows, err := table.NewWriter(out, options.Format, "awards", exportColumns)
		if err != nil {
			return err
		}
		now := l.now()
		err = sqldb.Each(ctx, tx, func(row exportedAward) error {
			row.Award = row.AsOf(now)
			return row.write(rows, terms.Campaign.Zone)
		}, `SELECT `+tables.Awards.Columns()+`, COALESCE(actor, '') AS redeemed_by, COALESCE(done_at, 0) AS redeemed_at
			FROM awards LEFT JOIN redemptions AS r ON status = 'redeemed' AND r.award = id
				AND r.step = (SELECT MAX(step) FROM redemptions WHERE award = id)
			WHERE campaign = ? ORDER BY id`, options.Campaign)
		if err != nil {
			return err
		}
		return rows.Finish()
	})
}

func (a exportedAward) write(rows *table.Writer, zone *time.Location) error {
	local := func(at rules.Millis) string {
		if at == 0 {
			return ""
		}
		return at.Time().In(zone).Format(time.RFC3339)
	}
	rows.Text(a.ID, a.Player, a.Task, a.POI, a.District, a.Prize)
	rows.Int(a.AmountMinor)
	rows.Text(a.Code, string(a.Status), local(a.WonAt), string(a.Kind), a.Name, a.Currency, string(a.Payout), a.Merchant)
	rows.Text(local(a.ExpiresAt), a.RedeemedBy, local(a.RedeemedAt))
	return rows.EndRow()
}
