package lottery

import (
	"context"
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
		return a.writeStatement(rows, campaign)
	})
}

func (a exportedAward) writeStatement(rows *table.Writer, campaign *config.Campaign) error {
	local := inZone(campaign)
	rows.Text(a.ID, a.Player, local(a.WonAt), a.Task, a.POI, a.District, a.Merchant, a.Prize, a.Name, string(a.Kind))
	rows.Float(majorUnits(a.AmountMinor, campaign.Currency.Decimals))
	rows.Text(a.Currency, string(a.Payout), a.Code, string(a.Status), local(a.ExpiresAt), local(a.ChangedAt), a.ChangedBy, a.Detail)
	return rows.EndRow()
}

// majorUnits is written back exactly for up to 15 digits, which is all that a spreadsheet keeps.
func majorUnits(minor int64, decimals int) float64 { return float64(minor) / math.Pow10(decimals) }
