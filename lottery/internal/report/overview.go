package report

import (
	"context"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// This file answers for all campaigns at once, so that no list needs a statement for each.

// AllPauses lists every pause, in order. That of a whole task has no POI, and that of a whole campaign no task either.
func (s *Service) AllPauses(ctx context.Context) ([]tables.PointKey, error) {
	return tables.Select[tables.PointKey](ctx, s.db, `SELECT campaign, task, '' AS poi FROM pauses
		UNION ALL SELECT campaign, task, poi FROM point_settings WHERE paused_at > 0 ORDER BY campaign, task, poi`)
}

// Spent sums the cash that some campaigns have given away, in minor units. It reads all their pools.
func (s *Service) Spent(ctx context.Context, campaigns []string) (map[string]int64, error) {
	type row struct {
		Campaign string `db:"campaign"`
		Spent    int64  `db:"spent"`
	}
	spent := map[string]int64{}
	for some := range slices.Chunk(campaigns, tables.CampaignsAtOnce) {
		among, args := tables.Among(some)
		err := tables.Each(ctx, s.db, func(r row) { spent[r.Campaign] = r.Spent },
			"SELECT campaign, SUM(spent) AS spent FROM pools WHERE "+among+" GROUP BY campaign", args...)
		if err != nil {
			return nil, err
		}
	}
	return spent, nil
}

// OldestPaying says, for each campaign that has cash being paid, when the oldest of it was won.
func (s *Service) OldestPaying(ctx context.Context) (map[string]time.Time, error) {
	type row struct {
		Campaign string       `db:"campaign"`
		WonAt    rules.Millis `db:"won_at"`
	}
	oldest := map[string]time.Time{}
	return oldest, tables.Each(ctx, s.db, func(r row) { oldest[r.Campaign] = r.WonAt.Time() }, `
		SELECT campaign, won_at FROM awards
		JOIN (SELECT MIN(id) AS oldest FROM awards`+orders.UseStatusIndex+`WHERE kind = ? AND status = ? GROUP BY campaign) AS paying ON id = oldest`, config.Cash, tables.Paying)
}
