package audit

import (
	"context"

	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// checkCoupons holds awards against the table whose key makes a code unique.
func (a *auditor) checkCoupons(ctx context.Context) error {
	return each(ctx, a, `
		SELECT code, award FROM (
			SELECT code, award, 1 AS c, 0 AS n FROM coupons
			UNION ALL SELECT code, id, 0, 1 FROM awards WHERE kind = 'coupon' OR code <> ''
		) AS sides GROUP BY code, award HAVING SUM(c) <> SUM(n)`,
		func(c tables.Coupon) {
			a.fault("code", "award %s and the register of coupons disagree on who holds the code %q", c.Award, c.Code)
		})
}

// checkSupplies sees that imported codes are all there, and that those in
// players' hands are exactly the first ones, as many as were taken.
func (a *auditor) checkSupplies(ctx context.Context) error {
	type recount struct {
		tables.SupplyKey
		rules.Supply
		Codes    int64 `db:"codes"`
		Held     int64 `db:"held"`
		LastHeld int64 `db:"last_held"`
	}
	return each(ctx, a, `
		SELECT campaign, prize, SUM(a) AS codes_added, SUM(t) AS codes_taken, SUM(n) AS codes, SUM(h) AS held, MAX(h * p) AS last_held FROM (
			SELECT campaign, prize, codes_added AS a, codes_taken AS t, 0 AS n, 0 AS h, 0 AS p FROM supplies
			UNION ALL SELECT campaign, prize, 0, 0, 1, award IS NOT NULL, position FROM codes LEFT JOIN coupons USING (code)
		) AS sides GROUP BY campaign, prize`,
		func(r recount) {
			if r.CodesAdded != r.Codes || r.CodesTaken != r.Held || r.LastHeld != r.Held {
				a.fault("supply", "%s/%s counts %d codes added and %d taken, but has %d, and players hold %d, up to number %d",
					r.Campaign, r.Prize, r.CodesAdded, r.CodesTaken, r.Codes, r.Held, r.LastHeld)
			}
		})
}
