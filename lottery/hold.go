package lottery

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat/payer"
)

// Hold stops the payouts of a campaign, or with an empty Campaign of all.
type Hold = tables.Hold

// HoldPayouts keeps new payouts from starting, while draws go on. Once it has
// returned, no node starts one. Those in flight run to their end, and no cash
// expires until a day after the release.
func (l *Ledger) HoldPayouts(ctx context.Context, campaign, actor, reason string) (changed bool, err error) {
	return l.setHold(ctx, campaign, true, orders.Change{Actor: actor, Detail: reason, At: l.now()})
}

// ReleasePayouts lifts one hold. That of all campaigns and each campaign's own are apart.
func (l *Ledger) ReleasePayouts(ctx context.Context, campaign, actor string) (changed bool, err error) {
	return l.setHold(ctx, campaign, false, orders.Change{Actor: actor, At: l.now()})
}

func (l *Ledger) setHold(ctx context.Context, campaign string, held bool, change orders.Change) (changed bool, err error) {
	err = l.db.Write(ctx, func(tx *sqldb.Tx) error {
		if campaign != "" {
			if _, err := publishedTerms(ctx, tx, campaign); err != nil {
				return err
			}
		}
		if changed, err = orders.SetHold(ctx, tx, campaign, held, change); err != nil || !changed || held {
			return err
		}
		return payer.Resume(ctx, tx, change.At)
	})
	return changed, err
}

// Holds lists the holds that stand, by campaign.
func (l *Ledger) Holds(ctx context.Context) ([]Hold, error) {
	var holds []Hold
	err := l.db.SelectContext(ctx, &holds, tables.Holds.Select()+" WHERE released_at = 0 ORDER BY campaign")
	return holds, err
}
