package players

import (
	"context"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// longestDay is longer than a day on which the clocks go back.
const longestDay = 48 * time.Hour

// DayTries holds a player's rolls of today against a campaign's tries_per_day.
type DayTries struct {
	Campaign string    `json:"campaign"`
	Name     string    `json:"name"`
	Used     int64     `json:"used"`
	Limit    int64     `json:"limit"`
	ResetsAt time.Time `json:"resets_at" doc:"The campaign's next midnight."`
}

// readTriesToday needs the recent misses, since nothing else leads to a campaign whose count is in Redis alone.
func (s *Service) readTriesToday(ctx context.Context, tx *sqldb.Tx, player string, misses []Miss) (all []DayTries, _ error) {
	now := s.now()
	since := now.Add(-longestDay)
	campaigns, err := tables.Select[string](ctx, tx, "SELECT DISTINCT campaign FROM tries WHERE player = ? AND task = '' AND round > ?", player, since.Unix())
	if err != nil {
		return nil, err
	}
	for _, miss := range misses {
		if miss.At.After(since) {
			campaigns = append(campaigns, miss.Campaign)
		}
	}
	slices.Sort(campaigns)
	for _, id := range slices.Compact(campaigns) {
		revision, err := tables.CurrentRevision(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		tries, err := s.readDay(ctx, tx, player, revision.Campaign, now)
		if err != nil {
			return nil, err
		}
		if tries.Used > 0 {
			all = append(all, tries)
		}
	}
	return all, nil
}

func (s *Service) readDay(ctx context.Context, tx *sqldb.Tx, player string, c *config.Campaign, now time.Time) (DayTries, error) {
	if c.Limits.TriesPerDay == 0 {
		return DayTries{}, nil
	}
	today, tomorrow := c.Day(now)
	key := tables.DayKey(player, c.ID, today)
	stored, _, err := tables.First(tables.Tries.Find(ctx, tx, tables.Try{TryKey: key}))
	var missed []tables.Try
	if err == nil && s.redis != nil {
		missed, err = s.redis.Tries(ctx, key)
	}
	tries := DayTries{c.ID, c.Name, stored.Used, c.Limits.TriesPerDay, tomorrow.UTC()}
	for _, try := range missed {
		if try.TryKey == key { // a round that starts at midnight shares the hash
			tries.Used += try.Used
		}
	}
	return tries, err
}
