package lottery

import (
	"context"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Usage is what one prize has given away so far.
type Usage struct {
	Issued, SpentMinor int64
	// RetiredIssued and RetiredSpentMinor are the part of that from pools which
	// a revision no longer has. It comes on top of its own stock and budget.
	RetiredIssued, RetiredSpentMinor int64
	// CodesLeft counts imported codes that no player has.
	CodesLeft int64
}

// Usage sums a campaign's pools by prize, as a revision of it would see them.
func (l *Ledger) Usage(ctx context.Context, revision *config.Revision) (map[string]Usage, error) {
	usage := map[string]Usage{}
	return usage, l.db.Read(ctx, func(tx *sqldb.Tx) error {
		err := sqldb.Each(ctx, tx, func(pool tables.Pool) error {
			usage[pool.Prize] = usage[pool.Prize].plus(pool.Stock, !revision.HasPool(pool.Pool))
			return nil
		}, tables.Pools.Select()+" WHERE campaign = ?", revision.Campaign.ID)
		if err != nil {
			return err
		}
		return readCodesLeft(ctx, tx, revision.Campaign.ID, usage)
	})
}

// readCodesLeft sets CodesLeft for each prize that has a supply.
func readCodesLeft(ctx context.Context, tx *sqldb.Tx, campaign string, usage map[string]Usage) error {
	return sqldb.Each(ctx, tx, func(supply tables.Supply) error {
		u := usage[supply.Prize]
		u.CodesLeft = supply.CodesLeft()
		usage[supply.Prize] = u
		return nil
	}, tables.Supplies.Select()+" WHERE campaign = ?", campaign)
}

func (u Usage) plus(stock rules.Stock, retired bool) Usage {
	u.Issued, u.SpentMinor = u.Issued+stock.Issued, u.SpentMinor+stock.SpentMinor
	if retired {
		u.RetiredIssued, u.RetiredSpentMinor = u.RetiredIssued+stock.Issued, u.RetiredSpentMinor+stock.SpentMinor
	}
	return u
}

// Issued counts a campaign's awards from its pools, without reading them.
func (l *Ledger) Issued(ctx context.Context, campaign string) (count int64, err error) {
	err = l.db.GetContext(ctx, &count, "SELECT COALESCE(SUM(issued), 0) FROM pools WHERE campaign = ?", campaign)
	return count, err
}
