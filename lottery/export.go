package lottery

import (
	"context"
	"errors"
	"io"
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

// exportedAward is an award with its last event.
type exportedAward struct {
	Award
	ChangedAt rules.Millis `db:"changed_at"`
	ChangedBy string       `db:"changed_by"`
	Detail    string       `db:"detail"`
}

var exportColumns = []string{
	"id", "user", "task", "poi", "district", "prize", "amount", "code", "status", "won_at",
	"kind", "name", "currency", "payout", "merchant", "expires_at", "changed_at", "changed_by", "detail",
}

// ExportAwards streams a campaign's awards from one snapshot, oldest first.
// Amounts are in minor units, and times in the campaign's zone.
func (l *Ledger) ExportAwards(ctx context.Context, out io.Writer, options ExportOptions) error {
	return l.exportAwards(ctx, out, options, exportColumns, exportedAward.write)
}

func (l *Ledger) exportAwards(ctx context.Context, out io.Writer, options ExportOptions,
	columns []string, write func(exportedAward, *table.Writer, *config.Campaign) error,
) error {
	return l.db.Read(ctx, func(tx *sqldb.Tx) (err error) {
		terms, err := publishedTerms(ctx, tx, options.Campaign)
		if err != nil {
			return err
		}
		rows, err := table.NewWriter(out, options.Format, "awards", columns)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, rows.Close()) }()
		now := l.now()
		err = sqldb.Each(ctx, tx, func(row exportedAward) error {
			row.Award = row.AsOf(now)
			return write(row, rows, terms.Campaign)
		}, `SELECT `+tables.Awards.Columns()+`, `+lastEvent("happened_at", "0")+` AS changed_at,
			`+lastEvent("actor", "''")+` AS changed_by, `+lastEvent("detail", "''")+` AS detail
			FROM awards WHERE campaign = ? ORDER BY id`, options.Campaign)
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
	rows.Text(local(a.ExpiresAt), local(a.ChangedAt), a.ChangedBy, a.Detail)
	return rows.EndRow()
}
