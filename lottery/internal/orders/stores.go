package orders

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// OpenCouponsAt counts, by campaign, the coupons that players can still redeem only at the stores
// of a set. It leaves out those of tests, and reads only those of campaigns that have ever named the set.
func (s *Service) OpenCouponsAt(ctx context.Context, set string) (map[string]int64, error) {
	counts := map[string]int64{}
	return counts, s.db.Read(ctx, func(tx *sqldb.Tx) error {
		terms, err := s.terms.OfCampaignsWith(ctx, tx, config.Coupon, tables.Won, "")
		if err != nil {
			return err
		}
		maps.DeleteFunc(terms, func(_ string, h CampaignTerms) bool { return h.Current.Test || !slices.Contains(h.storeSets, set) })
		parts, err := SumOldest[Part](ctx, tx, slices.Collect(maps.Keys(terms)), math.MaxInt64, `
			SELECT campaign, COUNT(*) AS orders FROM (
				SELECT campaign FROM awards`+UseStatusIndex+`WHERE kind = ? AND status = ? AND redeem_at = ? AND (expires_at = 0 OR +expires_at > ?) AND %s
			) AS unused GROUP BY campaign`, config.Coupon, tables.Won, set, s.now().UnixMilli())
		for _, part := range parts {
			counts[part.Campaign] = part.Orders
		}
		return err
	})
}
