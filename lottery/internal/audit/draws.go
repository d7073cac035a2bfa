package audit

import (
	"context"

	"github.com/redrain/redrain/lottery/internal/tables"
)

// checkKeys pairs each key that was answered with a win with exactly one award.
func (a *auditor) checkKeys(ctx context.Context) error {
	type pairing struct {
		ID     string `db:"id"`
		Player string `db:"player"`
		Keys   int64  `db:"answers"`
		Awards int64  `db:"awards"`
	}
	return each(ctx, a, `
		SELECT id, player, SUM(k) AS answers, SUM(n) AS awards FROM (
			SELECT id, player, campaign, task, poi, 1 AS k, 0 AS n FROM draws WHERE won
			UNION ALL SELECT id, player, campaign, task, poi, 0, 1 FROM awards
		) AS sides GROUP BY id, player, campaign, task, poi HAVING SUM(k) <> 1 OR SUM(n) <> 1`,
		func(p pairing) {
			if p.Awards == 0 {
				a.fault("lost", "player %q was told of award %s, which the ledger does not hold", p.Player, p.ID)
			} else {
				a.fault("key", "award %s of player %q answers %d keys instead of one", p.ID, p.Player, p.Keys)
			}
		})
}

func (a *auditor) checkTries(ctx context.Context) error {
	type recount struct {
		tables.Try
		Rolls int64 `db:"rolls"`
	}
	// Every task allows one try, so single rolls that add up need no look.
	return each(ctx, a, `
		SELECT player, campaign, round, task, poi, SUM(u) AS used, SUM(n) AS rolls FROM (
			SELECT player, campaign, round, task, poi, used AS u, 0 AS n FROM tries
			UNION ALL SELECT player, campaign, round, task, poi, 0, 1 FROM draws
		) AS sides GROUP BY player, campaign, round, task, poi HAVING SUM(u) <> 1 OR SUM(n) <> 1`,
		func(r recount) {
			if allowed := a.mostTries[taskID{r.Campaign, r.Task}]; r.Used != r.Rolls || r.Rolls > allowed {
				a.fault("tries", "player %q rolled %d times at %s/%s/%q in one round; %d are counted, and %d allowed",
					r.Player, r.Rolls, r.Campaign, r.Task, r.POI, r.Used, allowed)
			}
		})
}
