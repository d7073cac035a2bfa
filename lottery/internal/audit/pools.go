package audit

import (
	"context"
	"fmt"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// checkCounters groups both sides together, and so also finds a pool or
// awards that are missing altogether.
func (a *auditor) checkCounters(ctx context.Context) error {
	type recount struct {
		tables.PoolKey
		rules.Stock
		Awards int64 `db:"awards"`
		Amount int64 `db:"amount"`
	}
	return each(ctx, a, `
		SELECT campaign, round, task, district, prize, SUM(i) AS issued, SUM(s) AS spent, SUM(n) AS awards, SUM(m) AS amount FROM (
			SELECT campaign, round, task, district, prize, issued AS i, spent AS s, 0 AS n, 0 AS m FROM pools
			UNION ALL SELECT campaign, pool_round, task, pool_district, prize, 0, 0, 1, amount FROM awards
		) AS sides GROUP BY campaign, round, task, district, prize HAVING SUM(i) <> SUM(n) OR SUM(s) <> SUM(m)`,
		func(r recount) {
			a.fault("counter", "%s counts %d issued and %d spent, but has %d awards worth %d", a.name(r.PoolKey), r.Issued, r.SpentMinor, r.Awards, r.Amount)
		})
}

func (a *auditor) checkCeilings(ctx context.Context) error {
	return each(ctx, a, tables.Pools.Select(), func(pool tables.Pool) {
		a.Pools++
		stock, budget := pool.Ceiling, pool.BudgetMinor
		if pool.Issued == stock && pool.SpentMinor < budget {
			a.fault("budget", "%s is empty, but has paid only %d of its budget of %d", a.name(pool.PoolKey), pool.SpentMinor, budget)
		}
		if drop, ok := dropOf(a.current[pool.Campaign], pool.Task, pool.Prize); ok {
			stock, budget = min(stock, drop.Stock), min(budget, drop.BudgetMinor)
		}
		if pool.Issued > stock {
			a.fault("stock", "%s has issued %d, over its stock of %d", a.name(pool.PoolKey), pool.Issued, stock)
		}
		if pool.SpentMinor > budget {
			a.fault("budget", "%s has spent %d, over its budget of %d", a.name(pool.PoolKey), pool.SpentMinor, budget)
		}
	})
}

func dropOf(revision *config.Revision, taskID, prize string) (*config.Drop, bool) {
	if revision == nil {
		return nil, false
	}
	task, ok := revision.Campaign.Task(taskID)
	if !ok {
		return nil, false
	}
	return task.Drop(prize)
}

func (a *auditor) name(pool tables.PoolKey) string {
	name := fmt.Sprintf("the pool of %s/%s/%s", pool.Campaign, pool.Task, pool.Prize)
	if current := a.current[pool.Campaign]; current != nil {
		name += rules.Where(current.Campaign, pool.Pool)
	}
	return name
}
